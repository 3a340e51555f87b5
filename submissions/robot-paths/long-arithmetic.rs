// C(r+c-2, r-1) by multiplying and dividing a number held in base 10^9.
const BASE: u64 = 1_000_000_000;

fn main() {
    let line = std::io::read_to_string(std::io::stdin()).unwrap();
    let sides: Vec<u64> = line.trim().split(',').map(|field| field.parse().unwrap()).collect();
    let mut limbs = vec![1u64];
    for step in 1..sides[0] {
        limbs.push(0);
        let mut carry = 0;
        for limb in limbs.iter_mut() {
            carry += *limb * (sides[1] - 1 + step);
            (*limb, carry) = (carry % BASE, carry / BASE);
        }
        for limb in limbs.iter_mut().rev() {
            carry = carry * BASE + *limb;
            (*limb, carry) = (carry / step, carry % step);
        }
    }
    let digits: String = limbs.iter().rev().map(|limb| format!("{limb:09}")).collect();
    println!("{}", digits.trim_start_matches('0'));
}
