// Redelmeier's method with Burnside's lemma. The threads deal out the shapes of seven cells.
const WIDTH: i32 = 64;
const FIRST: i32 = WIDTH + WIDTH / 2;
const DEALT_AT: usize = 7;

struct Search {
    n: usize,
    threads: usize,
    turn: usize,
    seen: [bool; 4096],
    shape: Vec<i32>,
}

impl Search {
    fn symmetries(&self, cell_sum: i32) -> u64 {
        let n = self.n as i32;
        let keeps = |turn: &dyn Fn(i32) -> i32| self.shape.iter().all(|&cell| self.shape.contains(&turn(cell)));
        if 2 * cell_sum % n != 0 || !keeps(&|cell| 2 * cell_sum / n - cell) {
            return 1;
        }
        let x2 = self.shape.iter().map(|cell| 2 * (cell % WIDTH)).sum::<i32>() / n;
        let y2 = self.shape.iter().map(|cell| 2 * (cell / WIDTH)).sum::<i32>() / n;
        let quarter = |cell| ((y2 - x2) / 2 + cell % WIDTH) * WIDTH + (x2 + y2) / 2 - cell / WIDTH;
        if (x2 + y2) % 2 == 0 && keeps(&quarter) { 4 } else { 2 }
    }

    fn grow(&mut self, mut untried: [i16; 64], mut count: usize, cell_sum: i32) -> u64 {
        if self.shape.len() == DEALT_AT {
            self.turn += 1;
            if self.turn % self.threads != 0 {
                return 0;
            }
        }
        let mut total = 0;
        while count > 0 {
            count -= 1;
            let cell = untried[count] as i32;
            self.shape.push(cell);
            if self.shape.len() == self.n {
                total += self.symmetries(cell_sum + cell);
            } else {
                let mut more = count;
                for near in [cell + 1, cell - 1, cell + WIDTH, cell - WIDTH] {
                    if near > FIRST && !std::mem::replace(&mut self.seen[near as usize], true) {
                        untried[more] = near as i16;
                        more += 1;
                    }
                }
                total += self.grow(untried, more, cell_sum + cell);
                untried[count..more].iter().for_each(|&near| self.seen[near as usize] = false);
            }
            self.shape.pop();
        }
        total
    }
}

fn main() {
    let n: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let threads = if n > DEALT_AT + 2 { std::thread::available_parallelism().map_or(1, |cores| cores.get().min(16)) } else { 1 };
    let search = move |turn| Search { n, threads, turn, seen: [false; 4096], shape: vec![] }.grow([FIRST as i16; 64], 1, 0);
    let others: Vec<_> = (1..threads).map(|turn| std::thread::spawn(move || search(turn))).collect();
    println!("{}", (search(0) + others.into_iter().map(|thread| thread.join().unwrap()).sum::<u64>()) / 4);
}
