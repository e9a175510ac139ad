//! A command in a real terminal.

use crate::bad_input::wait_until;
use std::{
    fs::File,
    io::{Read, Write},
    os::{
        fd::{AsRawFd, FromRawFd},
        unix::process::CommandExt,
    },
    process::{Child, Command},
    ptr::{null, null_mut},
    sync::{Arc, Mutex},
    thread::JoinHandle,
};

pub struct Terminal {
    keyboard: File,
    child: Child,
    shown: Arc<Mutex<Vec<u8>>>,
    reader: Option<JoinHandle<()>>,
}

impl Terminal {
    pub fn run(mut command: Command, columns: u16) -> Self {
        let (mut ours, mut theirs) = (0, 0);
        let size = libc::winsize { ws_row: 40, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: the pointers lead to locals, and the two descriptors are new.
        let [keyboard, theirs] = unsafe {
            assert_eq!(libc::openpty(&mut ours, &mut theirs, null_mut(), null(), &size), 0);
            // Copies are closed on exec, so other tests' children do not keep them open.
            [ours, theirs].map(|descriptor| File::from_raw_fd(descriptor).try_clone().unwrap())
        };
        command.env("TERM", "xterm").stdin(theirs.try_clone().unwrap()).stdout(theirs.try_clone().unwrap());
        // SAFETY: these calls are async-signal-safe. They make this the child's own terminal, so that Ctrl-C works.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY, 0);
                Ok(())
            })
        };
        let child = command.stderr(theirs).spawn().unwrap();
        let (shown, mut screen) = (Arc::<Mutex<Vec<u8>>>::default(), keyboard.try_clone().unwrap());
        let seen = shown.clone();
        let reader = std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(len @ 1..) = screen.read(&mut buffer) {
                seen.lock().unwrap().extend(&buffer[..len]);
            }
        });
        Self { keyboard, child, shown, reader: Some(reader) }
    }

    /// Waits for the text, and forgets everything up to its end.
    pub fn expect(&mut self, text: &str) -> &mut Self {
        wait_until(text, || {
            let mut shown = self.shown.lock().unwrap();
            let found = shown.windows(text.len()).position(|window| window == text.as_bytes());
            found.inspect(|at| drop(shown.drain(..at + text.len()))).is_some()
        });
        self
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Whether typing is echoed and edited by the line, as at a shell.
    pub fn is_as_found(&self) -> bool {
        // SAFETY: an all-zero `termios` is valid, and the descriptor is open.
        let flags = unsafe {
            let mut settings: libc::termios = std::mem::zeroed();
            assert_eq!(libc::tcgetattr(self.keyboard.as_raw_fd(), &mut settings), 0);
            settings.c_lflag
        };
        flags & libc::ICANON != 0 && flags & libc::ECHO != 0
    }

    pub fn signal(&mut self, signal: i32) -> &mut Self {
        // SAFETY: the process is this test's own child.
        unsafe { libc::kill(self.child.id() as i32, signal) };
        self
    }

    /// What it has shown since the last `expect`, once it has ended.
    pub fn finish(&mut self) -> String {
        wait_until("the end", || self.child.try_wait().unwrap().is_some());
        self.reader.take().unwrap().join().unwrap();
        String::from_utf8_lossy(&self.shown.lock().unwrap()).replace("\r\n", "\n")
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The terminal showed:\n{}", String::from_utf8_lossy(&self.shown.lock().unwrap()));
        }
        let _ = self.child.kill();
    }
}
