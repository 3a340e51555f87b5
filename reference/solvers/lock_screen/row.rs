//! A grid of one row, or one column, in closed form.
//!
//! No stroke may pass over an unused dot, so the used dots always form one unbroken run. Read a pattern
//! backwards: choose where the finished run lies, then take a dot off either end until one is left.

use dashu_int::UBig;

pub fn count(length: usize, dots: usize) -> UBig {
    UBig::from(length - dots + 1) << (dots - 1)
}
