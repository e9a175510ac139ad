//! The pointers that callers of the API pass. Each is null or valid.

use super::{Error, Status, status};
use std::ffi::{CStr, c_char};

/// Where a call puts a result.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    /// # Safety
    /// The place must outlive the result.
    pub unsafe fn to(place: &mut T) -> Self {
        Self(place)
    }

    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub fn put(&self, value: T) -> Result<(), Error> {
        if self.0.is_null() {
            return Err(Error::InvalidValue);
        }
        // SAFETY: the API asks the caller for a place of this type.
        unsafe { self.0.write(value) };
        Ok(())
    }

    /// Puts the result of a call that works even after a kernel has faulted.
    pub fn answer(&self, value: T) -> Status {
        status(self.put(value))
    }
}

/// A C string that lasts as long as the call.
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn get(&self) -> Result<&CStr, Error> {
        if self.0.is_null() {
            return Err(Error::InvalidValue);
        }
        // SAFETY: the API asks the caller for a C string.
        Ok(unsafe { CStr::from_ptr(self.0) })
    }
}
