//! Says now and then how far a long run has come. The lines are whole, as a program's own output may come among them.

use grader_backend::Standing;
use grader_report::text;
use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

const INTERVAL: Duration = Duration::from_secs(5);

pub fn show() {
    grader_backend::show_long_runs(say);
}

fn say(standing: Standing) {
    static LAST: Mutex<Option<Instant>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if last.is_some_and(|last| last.elapsed() < INTERVAL) {
        return;
    }
    *last = Some(Instant::now());
    let line = match standing {
        Standing::InLongLaunch(it) => {
            text!("progress-launch", launch = it.launch + 1, share = it.share, seconds = it.seconds_left().ceil())
        }
        Standing::AtLaunch { launch, elapsed } => {
            text!("progress-launches", launch = launch + 1, seconds = elapsed.as_secs())
        }
    };
    eprintln!("{line}");
}
