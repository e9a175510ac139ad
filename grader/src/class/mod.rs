//! Submissions in, grades out. `docs/grading.md` describes it for instructors.
//!
//! `intake` finds each student's files. `plan` adds fresh cases. Each distinct submission is a `job`, which a
//! process of its own runs, here (`pool`) or in a Slurm `array`. `judging` gives it a verdict and `credit` a mark, which
//! are kept in the `store`.
//! `grades` then writes every file of the output from those results.

pub mod array;
mod conditionals;
mod confinement;
mod copies;
pub mod credit;
pub mod export;
mod fresh;
pub mod grades;
pub mod intake;
pub mod job;
mod judging;
mod late;
mod mistakes;
pub mod overrides;
pub mod page;
pub mod plan;
pub mod pool;
pub mod progress;
pub mod store;
pub mod upgrade;
pub mod worksheet;
