//! The course that travels inside the binary, so that it works with the checkout gone.

/// Paths with their contents.
pub type Files = &'static [(&'static str, &'static [u8])];

include!(concat!(env!("OUT_DIR"), "/bundle.rs"));
