//! `grader watch`.
//!
//! Files are polled by content, as a home on NFS sends no events and its times may lag. Each check is a
//! child process, so that a save can cut it short.

use super::{Passed, Place, print, say};
use anyhow::Result;
use grader_lab::{Lab, read_sources};
use grader_model::{Sources, manifest};
use grader_report::text;
use grader_sys::process::{Attached, keyboard, keyboard::Keyboard};
use std::{
    collections::VecDeque,
    io::IsTerminal,
    process::Stdio,
    time::{Duration, Instant},
};

const TICK: Duration = Duration::from_millis(25);
const POLL: Duration = Duration::from_millis(200);
const CTRL_D: u8 = 4;

/// Check an exercise again on every save. Plain `grader` in a lab does the same
#[derive(Default, clap::Args)]
pub struct Args {
    /// [default: the current one]
    exercise: Option<String>,
}

struct Watch<'a> {
    place: &'a Place,
    lab: Lab,
    name: String,
}

impl Watch<'_> {
    /// Everything that a save can change. A file that cannot be read just now counts as a state too.
    fn snapshot(&self) -> (Option<Sources>, Option<Vec<u8>>) {
        let folder = self.lab.root.join("exercises").join(&self.name);
        (read_sources(&folder).ok(), std::fs::read(folder.join(manifest::FILE)).ok())
    }

    fn start(&self, words: &[&str]) -> Result<Attached> {
        Attached::start(self.place.child(&self.lab.root, words).stdin(Stdio::null()))
    }

    fn check(&self) -> Result<Attached> {
        let clear = std::io::stdout().is_terminal() && std::env::var("TERM").is_ok_and(|term| term != "dumb");
        print(if clear { "\x1b[H\x1b[2J" } else { "\n" });
        say(text!("watch-checking", exercise = self.name));
        self.start(&["check", "--again", &self.name])
    }

    fn prompt(&self) {
        say(format_args!("\n{}", text!("watch-prompt", exercise = self.name)));
    }
}

pub fn run(args: Args, place: &Place) -> Passed {
    let lab = place.lab()?;
    let mut watch = Watch { place, name: lab.name_or_current(args.exercise.as_deref())?, lab };
    let (mut keyboard, mut keys) = (Keyboard::open(), VecDeque::new());
    // A snapshot is taken before its check starts, so a save during the check differs from it.
    let (mut checked, mut polled) = (watch.snapshot(), Instant::now());
    let mut running = Some(watch.check()?);
    loop {
        match keyboard.key(if running.is_some() { TICK } else { POLL }) {
            Some(b'q' | b'Q' | CTRL_D) => return Ok(true),
            key => keys.extend(key.map(|key| key.to_ascii_lowercase())),
        }
        if running.take_if(Attached::has_ended).is_some() {
            watch.prompt();
        }
        let mut again = false;
        match running.is_none().then(|| keys.pop_front()).flatten() {
            Some(b'h') => running = Some(watch.start(&["hint", &watch.name])?),
            Some(b'l') => running = Some(watch.start(&["list"])?),
            Some(b'd') => {
                keyboard::restore();
                Attached::start(&mut place.child(&watch.lab.root, &["debug", &watch.name]))?.wait()?;
                watch.prompt();
            }
            Some(b'n') => {
                let names = watch.lab.names()?;
                match names.iter().skip_while(|name| **name != watch.name).nth(1) {
                    Some(next) => (watch.name, again) = (next.clone(), true),
                    None => say(text!("watch-last")),
                }
            }
            key => again = matches!(key, Some(b'r' | b'\n')),
        }
        if again || polled.elapsed() >= POLL {
            let now = watch.snapshot();
            polled = Instant::now();
            if again || now != checked {
                drop(running.take());
                (checked, running) = (now, Some(watch.check()?));
            }
        }
    }
}
