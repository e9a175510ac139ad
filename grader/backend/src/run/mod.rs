//! Runs one process under limits, and turns its events into evidence.

mod events;
mod invocation;
mod job;
mod pace;
mod record;
mod recording;
mod resolve;
mod session;
mod standing;
mod stop;
mod symbols;

pub use resolve::Resolver;
pub use session::{Ran, Session, Trial};
pub use standing::{Standing, show_long_runs};
pub use stop::of_program as stop_of_program;
pub use symbols::{imports_environment, plain_name};
