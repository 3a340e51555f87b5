//! Numbers keys 1, 2, 3... in order of first appearance, in half the memory of a `HashMap`.

/// Stands for no key.
pub const NONE: u32 = 0;

#[derive(Default)]
pub struct Numbering {
    keys: Vec<u64>,
    /// A hash table of numbers, probed linearly and at most half full.
    table: Vec<u32>,
}

impl Numbering {
    /// In the order of their numbers.
    pub fn keys(&self) -> &[u64] {
        &self.keys
    }

    pub fn number(&mut self, key: u64) -> u32 {
        if 2 * self.keys.len() >= self.table.len() {
            self.grow();
        }
        let mut place = self.home(key);
        loop {
            match self.table[place] {
                NONE => break,
                number if self.keys[number as usize - 1] == key => return number,
                _ => place = (place + 1) & (self.table.len() - 1),
            }
        }
        self.keys.push(key);
        self.table[place] = u32::try_from(self.keys.len()).expect("a group is far smaller than this");
        self.table[place]
    }

    fn grow(&mut self) {
        self.table = vec![NONE; (2 * self.table.len()).max(16)];
        for (number, &key) in (1..).zip(&self.keys) {
            let mut place = self.home(key);
            while self.table[place] != NONE {
                place = (place + 1) & (self.table.len() - 1);
            }
            self.table[place] = number;
        }
    }

    fn home(&self, key: u64) -> usize {
        ((key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.table.len().trailing_zeros())) as usize
    }
}
