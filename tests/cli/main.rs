//! Tests through the real binary. Those that need more than Rust and a C compiler are `#[ignore]`d.

mod bless;
mod board;
mod browse;
mod challenge_files;
mod check;
mod course;
mod course_languages;
mod isolation;
mod limits;
mod runtimes;
mod scaffold;
mod shipped;
mod solver_view;
mod submissions;
#[cfg(target_os = "linux")]
mod survivors;
mod verdicts;
