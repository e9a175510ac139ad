//! An error that remembers the line of the `?` that raised it.

use cudarc::driver::DriverError;
use grader_protocol::HostError;
use std::{fmt, panic::Location};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a host has failed, and on which of its lines.
#[derive(Debug)]
pub struct Error(pub(crate) HostError);

impl Error {
    /// An error of the host's own.
    #[track_caller]
    pub fn new(message: impl Into<String>) -> Self {
        let at = Location::caller();
        Self(HostError {
            driver: None,
            panicked: false,
            message: message.into(),
            file: at.file().into(),
            line: at.line(),
        })
    }
}

impl From<DriverError> for Error {
    #[track_caller]
    fn from(error: DriverError) -> Self {
        let description = error.error_string().map(|text| text.to_string_lossy()).unwrap_or_default();
        let mut converted = Self::new(description);
        converted.0.driver = Some(format!("{:?}", error.0));
        converted
    }
}

impl From<std::num::TryFromIntError> for Error {
    #[track_caller]
    fn from(error: std::num::TryFromIntError) -> Self {
        Self::new(error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.0.file, self.0.line, self.0.message)
    }
}

impl std::error::Error for Error {}
