//! Limits how many things one address or one player holds at once.

use crate::sync::lock;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

pub struct Seats<K> {
    each: usize,
    taken: Mutex<HashMap<K, usize>>,
}

/// It is given back when dropped.
pub struct Seat<K: Hash + Eq>(Arc<Seats<K>>, K);

impl<K: Hash + Eq + Copy> Seats<K> {
    pub fn new(each: usize) -> Arc<Self> {
        Arc::new(Self { each, taken: Mutex::default() })
    }

    pub fn take(self: &Arc<Self>, key: K) -> Option<Seat<K>> {
        let mut taken = lock(&self.taken);
        let count = Some(taken.entry(key).or_default()).filter(|count| **count < self.each)?;
        *count += 1;
        Some(Seat(self.clone(), key))
    }
}

impl<K: Hash + Eq> Drop for Seat<K> {
    fn drop(&mut self) {
        let mut taken = lock(&self.0.taken);
        match taken.get_mut(&self.1) {
            Some(count @ 2..) => *count -= 1,
            _ => drop(taken.remove(&self.1)),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_key_has_its_own_seats_and_gets_them_back() {
        let seats = super::Seats::new(2);
        let (first, _second) = (seats.take('a').unwrap(), seats.take('a').unwrap());
        assert!(seats.take('a').is_none() && seats.take('b').is_some());
        drop(first);
        assert!(seats.take('a').is_some());
    }
}
