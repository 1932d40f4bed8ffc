//! Searches over a three-valued probe. They decide what to try next, and run nothing themselves.

pub mod bisect;
#[cfg(test)]
mod bisect_tests;
pub mod shrink;
