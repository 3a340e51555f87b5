//! Limits how many things one address or one player holds at once.

use crate::sync::lock;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

pub struct Permits<K> {
    each: usize,
    taken: Mutex<HashMap<K, usize>>,
}

/// It is given back when dropped.
pub struct Permit<K: Hash + Eq>(Arc<Permits<K>>, K);

impl<K: Hash + Eq + Copy> Permits<K> {
    pub fn new(each: usize) -> Arc<Self> {
        Arc::new(Self { each, taken: Mutex::default() })
    }

    pub fn take(self: &Arc<Self>, key: K) -> Option<Permit<K>> {
        let mut taken = lock(&self.taken);
        let count = Some(taken.entry(key).or_default()).filter(|count| **count < self.each)?;
        *count += 1;
        Some(Permit(self.clone(), key))
    }
}

impl<K: Hash + Eq> Drop for Permit<K> {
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
        let permits = super::Permits::new(2);
        let first = permits.take('a').unwrap();
        let _second = permits.take('a').unwrap();
        assert!(permits.take('a').is_none() && permits.take('b').is_some());
        drop(first);
        assert!(permits.take('a').is_some());
    }
}
