//! The environment as it was when the device was loaded, which is before any of the student's code runs.

use grader_protocol::{IDLE_VARIABLE, MEASURE_VARIABLE, SEAL_VARIABLE, TURN_VARIABLE, seal};
use std::{collections::BTreeMap, ffi::CString, sync::LazyLock};

static VARIABLES: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let texts = std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    texts.filter(|(name, _)| name.starts_with("GRADER_")).collect()
});

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = on_load;

pub fn get(name: &str) -> Option<&'static str> {
    VARIABLES.get(name).map(String::as_str)
}

extern "C" fn on_load() {
    let Some(key) = get(SEAL_VARIABLE).and_then(|key| key.parse().ok()) else { return };
    seal::start_signing(key);
    // SAFETY: with a key, the device is loaded before `main`, so no other thread uses the environment.
    unsafe {
        [SEAL_VARIABLE, IDLE_VARIABLE, MEASURE_VARIABLE].into_iter().for_each(|name| wipe(name, true));
        // `cuda/fence.cpp` asks whether this one is there.
        wipe(TURN_VARIABLE, false);
    }
}

/// Overwrites a variable's value, and with `removes` its name, so that `/proc/self/environ` has lost them too.
///
/// # Safety
/// No other thread may use the environment.
unsafe fn wipe(name: &str, removes: bool) {
    let Ok(c_name) = CString::new(name) else { return };
    // SAFETY: the C library's pointer leads to the value in a writable `NAME=value`, which `unsetenv` does not free.
    unsafe {
        let value = libc::getenv(c_name.as_ptr());
        if value.is_null() {
            return;
        }
        let before = if removes && libc::unsetenv(c_name.as_ptr()) == 0 { name.len() + 1 } else { 0 };
        value.sub(before).write_bytes(0, before + libc::strlen(value));
    }
}
