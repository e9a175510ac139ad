//! `grader lsp`.

use super::{Passed, Place};

/// Serve an editor over standard input and output: findings on each save, and hints as code actions
#[derive(clap::Args)]
pub struct Args {
    /// Some editors pass this, and there is no other way
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(_: Args, place: &Place) -> Passed {
    crate::lsp::serve(&|lab, words| place.child(lab, words))
}
