//! Single keys from the terminal, which is put back as it was however the grader ends.

use rustix::{
    event::{PollFd, PollFlags, poll},
    termios::{LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcsetattr},
};
use std::{
    io::stdin,
    sync::{Mutex, PoisonError},
    time::Duration,
};

const ESCAPE: u8 = 0x1b;

static ORIGINAL: Mutex<Option<Termios>> = Mutex::new(None);

pub struct Keyboard {
    ended: bool,
}

/// Puts the terminal back, if it was changed.
pub fn restore() {
    if let Some(original) = ORIGINAL.lock().unwrap_or_else(PoisonError::into_inner).take() {
        let _ = tcsetattr(stdin(), OptionalActions::Now, &original);
    }
}

/// Turns off line editing and echo, but not Ctrl-C. A shell undoes this at Ctrl-Z, so it is done before every key.
fn enter_cbreak_mode() {
    let mut original = ORIGINAL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Ok(mut settings) = tcgetattr(stdin())
        && settings.local_modes.contains(LocalModes::ICANON)
    {
        original.get_or_insert(settings.clone());
        settings.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
        settings.special_codes[SpecialCodeIndex::VMIN] = 1;
        settings.special_codes[SpecialCodeIndex::VTIME] = 0;
        let _ = tcsetattr(stdin(), OptionalActions::Now, &settings);
    }
}

impl Keyboard {
    pub fn open() -> Self {
        enter_cbreak_mode();
        Self { ended: false }
    }

    fn byte(&mut self, timeout: Duration) -> Option<u8> {
        let (input, mut byte) = (stdin(), [0]);
        if self.ended {
            std::thread::sleep(timeout);
        } else if poll(&mut [PollFd::new(&input, PollFlags::IN)], timeout.try_into().ok().as_ref()) == Ok(1) {
            self.ended = rustix::io::read(&input, &mut byte) != Ok(1);
            return (!self.ended).then_some(byte[0]);
        }
        None
    }

    /// The next key, if one comes in time. An escape sequence, such as an arrow key sends, is skipped.
    pub fn key(&mut self, timeout: Duration) -> Option<u8> {
        enter_cbreak_mode();
        let key = self.byte(timeout)?;
        if key == ESCAPE {
            let rest = std::iter::from_fn(|| self.byte(Duration::from_millis(10)));
            rest.skip(1).find(|&byte| byte >= b'@');
        }
        (key != ESCAPE).then_some(key)
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        restore();
    }
}
