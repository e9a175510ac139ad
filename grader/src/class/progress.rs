//! A bar with the time left, or a line now and then where there is no terminal.

use grader_report::text;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

pub struct Progress {
    bar: ProgressBar,
    /// Whether to print lines in place of the bar.
    plain: bool,
}

impl Progress {
    pub fn new(what: String, jobs: usize) -> Self {
        let standing = text!("grade-progress", done = "{pos}", all = "{len}", left = "{eta}");
        let style = ProgressStyle::with_template(&["{prefix} [{bar:24}] ", &standing, " {wide_msg}"].concat());
        let bar = ProgressBar::new(jobs as u64)
            .with_prefix(what)
            .with_style(style.unwrap_or(ProgressStyle::default_bar()).progress_chars("=> "));
        Self { plain: bar.is_hidden(), bar }
    }

    pub fn hidden() -> Self {
        Self { bar: ProgressBar::hidden(), plain: false }
    }

    pub fn advance(&self, jobs: usize) {
        let (before, all) = (self.bar.position(), self.bar.length().unwrap_or(0).max(1));
        self.bar.inc(jobs as u64);
        let done = before + jobs as u64;
        if self.plain && done < all && all >= 10 && done * 10 / all > before * 10 / all {
            let left = self.bar.elapsed().mul_f64((all - done) as f64 / done as f64);
            eprintln!(
                "{} {}",
                self.bar.prefix(),
                text!("grade-progress", done, all, left = HumanDuration(left).to_string())
            );
        }
    }

    /// What it is waiting for.
    pub fn explain(&self, reason: String) {
        self.bar.set_message(reason);
    }

    pub fn say(&self, line: &str) {
        self.bar.suspend(|| eprintln!("{line}"));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
