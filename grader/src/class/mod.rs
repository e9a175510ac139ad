//! Submissions in, grades out. `docs/grading.md` describes it for instructors.
//!
//! `intake` finds each student's files. `plan` adds fresh cases. Each distinct submission is a `job`, which a
//! process of its own runs, here (`pool`) or in a Slurm `array`, and whose result is kept in the `store`.
//! `grades` then writes every file of the output from those results.

pub mod array;
mod confinement;
pub mod export;
mod fresh;
pub mod grades;
pub mod intake;
pub mod job;
mod mistakes;
pub mod overrides;
pub mod page;
pub mod plan;
pub mod pool;
pub mod progress;
pub mod score;
pub mod store;
pub mod worksheet;
