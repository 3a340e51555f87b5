//! Work on a course's challenges: keeping their vectors true, and their submissions as expected.

pub mod check;
pub mod scaffold;
pub mod vectors;
