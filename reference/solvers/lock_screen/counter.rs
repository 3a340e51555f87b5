//! The narrowest number that is sure to hold a count, since memory is what limits [`super::subsets`].
//!
//! At most (k - 1)! patterns use a given k dots and end at a given one of them.

use dashu_int::UBig;

pub trait Counter: Clone + Default + Send + Sync + From<u8> + Into<UBig> {
    /// The largest k for which (k - 1)! fits.
    const MAX_DOTS: usize;
    type Wider: Counter + From<Self>;

    fn add_if(&mut self, condition: bool, other: &Self);
}

macro_rules! counter {
    ($type:ty, $dots:expr, $wider:ty) => {
        impl Counter for $type {
            const MAX_DOTS: usize = $dots;
            type Wider = $wider;

            fn add_if(&mut self, condition: bool, other: &Self) {
                *self += std::hint::select_unpredictable(condition, *other, 0);
            }
        }
    };
}

counter!(u32, 13, u64);
counter!(u64, 21, u128);
counter!(u128, 35, UBig);

impl Counter for UBig {
    const MAX_DOTS: usize = usize::MAX;
    type Wider = Self;

    fn add_if(&mut self, condition: bool, other: &Self) {
        if condition {
            *self += other;
        }
    }
}

/// The memory of one count for a set of this many dots.
pub fn bytes(dots: usize) -> f64 {
    let widths = [(u32::MAX_DOTS, 4), (u64::MAX_DOTS, 8), (u128::MAX_DOTS, 16)];
    widths.iter().find(|(most, _)| dots <= *most).map_or(48 + dots, |&(_, bytes)| bytes) as f64
}
