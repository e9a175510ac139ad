//! Tests of the checkers, from lists of accesses. Each fault stands beside correct look-alikes that must stay silent.

mod addresses;
mod control;
mod differential;
mod executor;
mod race;
mod read_only;
mod records;
mod screen;
mod signature;
mod timeline;
mod traffic;
mod uninitialized;
