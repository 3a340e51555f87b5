//! The factors of the binomial coefficient C(n, k) = n (n-1) … (n-k+1) / k!.
//!
//! Only primes up to k divide k!. Each is struck out of the k terms above the line, and put back as
//! often as it survives, which Legendre's formula tells. What is left of a term is made of larger
//! primes, and stays whole. So the work depends on k alone, however large n is.

/// Numbers whose product is C(n, k), several primes to each.
pub fn of_binomial(n: u64, k: u64) -> Vec<u64> {
    let first = n - k + 1;
    let mut terms: Vec<u64> = (first..=n).collect();
    let mut survivors = Vec::new();
    for prime in primes_up_to(k as usize) {
        let first_multiple = (first.next_multiple_of(prime) - first) as usize;
        for term in terms.iter_mut().skip(first_multiple).step_by(prime as usize) {
            while term.is_multiple_of(prime) {
                *term /= prime;
            }
        }
        let times = times_in_factorial(prime, n) - times_in_factorial(prime, k) - times_in_factorial(prime, n - k);
        survivors.extend(std::iter::repeat_n(prime, times as usize));
    }
    packed(survivors.into_iter().chain(terms))
}

/// Legendre's formula: n/p + n/p² + …
fn times_in_factorial(prime: u64, n: u64) -> u64 {
    std::iter::successors(Some(n / prime), |quotient| (*quotient > 0).then(|| quotient / prime)).sum()
}

/// The sieve of Eratosthenes.
fn primes_up_to(limit: usize) -> impl Iterator<Item = u64> {
    let mut is_composite = vec![false; limit + 1];
    for factor in 2..=limit.isqrt() {
        if !is_composite[factor] {
            is_composite[factor * factor..].iter_mut().step_by(factor).for_each(|mark| *mark = true);
        }
    }
    (2..=limit).filter(move |&number| !is_composite[number]).map(|prime| prime as u64)
}

/// Multiplies neighbours for as long as they fit one machine word.
fn packed(factors: impl Iterator<Item = u64>) -> Vec<u64> {
    let (mut words, mut word) = (Vec::new(), 1u64);
    for factor in factors {
        word = word.checked_mul(factor).unwrap_or_else(|| {
            words.push(word);
            factor
        });
    }
    words.push(word);
    words
}
