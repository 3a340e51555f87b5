//! Tests through the real binary. Those that need more than Rust and a C compiler are `#[ignore]`d.

mod course;
mod isolation;
mod shipped;
