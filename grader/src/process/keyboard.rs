//! Single keys from the terminal, which is put back as it was however the grader ends.

use std::{
    sync::{Mutex, PoisonError},
    time::Duration,
};

static ORIGINAL: Mutex<Option<libc::termios>> = Mutex::new(None);

pub struct Keyboard {
    ended: bool,
}

/// Puts the terminal back, if it was changed.
pub fn restore() {
    if let Some(original) = ORIGINAL.lock().unwrap_or_else(PoisonError::into_inner).take() {
        // SAFETY: these are settings that `tcgetattr` gave.
        unsafe { libc::tcsetattr(0, libc::TCSANOW, &original) };
    }
}

/// Turns off line editing and echo, but not Ctrl-C. A shell undoes this at Ctrl-Z, so it is done often.
fn take_over() {
    let mut original = ORIGINAL.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: an all-zero `termios` is valid, and both calls get a pointer to that local.
    unsafe {
        let mut settings: libc::termios = std::mem::zeroed();
        if libc::tcgetattr(0, &mut settings) == 0 && settings.c_lflag & libc::ICANON != 0 {
            original.get_or_insert(settings);
            settings.c_lflag &= !(libc::ICANON | libc::ECHO);
            (settings.c_cc[libc::VMIN], settings.c_cc[libc::VTIME]) = (1, 0);
            libc::tcsetattr(0, libc::TCSANOW, &settings);
        }
    }
}

impl Keyboard {
    pub fn open() -> Self {
        take_over();
        Self { ended: false }
    }

    fn byte(&mut self, patience: Duration) -> Option<u8> {
        let mut input = libc::pollfd { fd: if self.ended { -1 } else { 0 }, events: libc::POLLIN, revents: 0 };
        let mut byte = 0u8;
        // SAFETY: the pointers and lengths are those of locals.
        unsafe {
            if libc::poll(&mut input, 1, patience.as_millis() as i32) < 1 {
                return None;
            }
            self.ended = libc::read(0, (&raw mut byte).cast(), 1) < 1;
        }
        (!self.ended).then_some(byte)
    }

    /// The next key, if one comes in time. An escape sequence, as an arrow key sends, is none.
    pub fn key(&mut self, patience: Duration) -> Option<u8> {
        take_over();
        let key = self.byte(patience)?;
        if key == 0x1b {
            let rest = std::iter::from_fn(|| self.byte(Duration::from_millis(10)));
            rest.skip(1).find(|&byte| byte >= b'@');
        }
        (key != 0x1b).then_some(key)
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        restore();
    }
}
