//! Adds up the work that the threads have done.

use std::sync::Mutex;

pub struct Progress<'a> {
    done: Mutex<f64>,
    total: f64,
    report: &'a (dyn Fn(f64) + Sync),
}

impl<'a> Progress<'a> {
    pub fn new(total: f64, report: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self { done: Mutex::new(0.0), total, report }
    }

    pub fn advance(&self, work: f64) {
        // Reporting under the lock keeps the fractions in order.
        if let Ok(mut done) = self.done.lock() {
            *done += work;
            (self.report)((*done / self.total).min(1.0));
        }
    }
}
