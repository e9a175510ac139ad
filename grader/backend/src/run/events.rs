//! Reads the file of events while a process writes it, so that its length never matters.

use anyhow::Result;
use grader_model::protocol::{Event, seal};
use std::{
    collections::BTreeSet,
    fs::File,
    io::{BufRead, BufReader, Read},
    os::fd::AsRawFd,
    path::Path,
};

/// No event is this long, so a longer line is skipped.
const LONGEST_LINE: u64 = 16 << 20;
/// The disk space of what has been read is given back in steps of this size.
const RELEASE_STEP: u64 = 16 << 20;

pub struct Events {
    file: BufReader<File>,
    /// The start of a line whose end has not been written yet.
    line: Vec<u8>,
    position: u64,
    released: u64,
    /// With a key, the device's events count only if they are signed with it.
    key: Option<u64>,
    /// How many of the signed events have come without a gap, and the numbers of those after it.
    unbroken: u64,
    ahead: BTreeSet<u64>,
}

impl Events {
    pub fn create(path: &Path, key: Option<u64>) -> Result<Self> {
        let file = BufReader::new(File::options().read(true).write(true).create(true).truncate(true).open(path)?);
        Ok(Self { file, line: Vec::new(), position: 0, released: 0, key, unbroken: 0, ahead: BTreeSet::new() })
    }

    /// How many of the device's first events have all arrived. There is no count without a key.
    pub fn unbroken(&self) -> Option<u64> {
        self.key.map(|_| self.unbroken)
    }

    fn parse_line(&mut self) -> Option<Event> {
        let Some((number, json)) = self.key.and_then(|key| seal::verify(key, &self.line)) else {
            let event: Event = serde_json::from_slice(&self.line).ok()?;
            return (self.key.is_none() || !event.is_only_the_devices()).then_some(event);
        };
        // A line that is played again is no new event.
        if number < self.unbroken || !self.ahead.insert(number) {
            return None;
        }
        while self.ahead.remove(&self.unbroken) {
            self.unbroken += 1;
        }
        serde_json::from_slice(json).ok()
    }

    /// Hands over the events that have come since the last call.
    pub fn drain(&mut self, mut take: impl FnMut(Event)) {
        // What comes meanwhile is left for the next call, or a busy writer would never be held to its limits.
        let end = self.file.get_ref().metadata().map_or(0, |file| file.len());
        while self.position < end {
            let room = LONGEST_LINE - self.line.len() as u64;
            let Ok(len @ 1..) = self.file.by_ref().take(room).read_until(b'\n', &mut self.line) else { break };
            self.position += len as u64;
            if self.line.ends_with(b"\n") || len as u64 == room {
                self.parse_line().into_iter().for_each(&mut take);
                self.line.clear();
            }
        }
        if self.position - self.released >= RELEASE_STEP {
            self.released = self.position;
            let mode = libc::FALLOC_FL_PUNCH_HOLE | libc::FALLOC_FL_KEEP_SIZE;
            // SAFETY: the descriptor is that of a live file. A file system that cannot make holes keeps the bytes.
            unsafe { libc::fallocate(self.file.get_ref().as_raw_fd(), mode, 0, self.released as i64) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use grader_sys::files::Scratch;
    use std::io::Write;

    #[test]
    fn a_dropped_event_shows_and_a_forged_or_repeated_one_is_ignored() {
        let folder = Scratch::new().unwrap();
        let mut events = Events::create(&folder.join("events"), Some(7)).unwrap();
        let json = "\"Settled\"";
        let signed = |key, number| format!("{}{json}\n", seal::signature(key, number, json.as_bytes()));
        let lines = [signed(7, 1), signed(7, 0), signed(7, 0), format!("{json}\n"), signed(8, 2), signed(7, 3)];
        std::fs::write(folder.join("events"), lines.concat()).unwrap();
        let mut seen = 0;
        events.drain(|_| seen += 1);
        assert_eq!((seen, events.unbroken()), (3, Some(2)));
    }

    #[test]
    fn events_survive_a_split_line_and_an_endless_one() {
        let folder = Scratch::new().unwrap();
        let mut events = Events::create(&folder.join("events"), None).unwrap();
        let mut writer = File::options().append(true).open(folder.join("events")).unwrap();
        let endless = "x".repeat(LONGEST_LINE as usize + 100) + "\n\"Opening\"\n";
        for (written, expected) in
            [("\"Opening\"\n\"Open", 1), ("ing\"\n", 1), (&endless, 1), ("\"Opening\"\n", 1), ("", 0)]
        {
            writer.write_all(written.as_bytes()).unwrap();
            let mut seen = 0;
            events.drain(|_| seen += 1);
            assert_eq!(seen, expected);
        }
    }
}
