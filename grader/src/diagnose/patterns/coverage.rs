//! Part of the output is right, and the rest untouched.

use super::{
    border, channel,
    layout::{self, Axis, Layout, span},
    view::{View, share},
};
use crate::{
    diagnose::{Finding, Kind},
    words::{self, count, number, ordinal},
};

/// A sign that a value was left alone.
#[derive(Clone, Copy, PartialEq)]
enum Untouched {
    Unwritten,
    Zero,
    Input,
}

pub fn find(view: &View) -> Option<Finding> {
    let looks = |sign, index: usize| match sign {
        Untouched::Unwritten => view.unwritten[index],
        Untouched::Zero => view.zero_is_unsure && view.actual[index] == 0.0,
        Untouched::Input => !view.unwritten[index] && view.input.get(index) == Some(&view.actual[index]),
    };
    let wrong = || (0..view.wrong.len()).filter(|&index| view.wrong[index]);
    let sign = [Untouched::Unwritten, Untouched::Zero, Untouched::Input]
        .into_iter()
        .find(|&sign| wrong().all(|index| looks(sign, index)))?;
    // A right value that also looks untouched may be either.
    let done =
        (0..view.wrong.len()).map(|index| (view.wrong[index] || !looks(sign, index)).then_some(!view.wrong[index]));
    describe(view, done.collect(), sign, "right")
}

/// What was written, right or not.
pub fn of_unwritten(view: &View) -> Option<Finding> {
    describe(view, view.unwritten.iter().map(|unwritten| Some(!unwritten)).collect(), Untouched::Unwritten, "written")
}

fn describe(view: &View, mut done: Vec<Option<bool>>, sign: Untouched, state: &str) -> Option<Finding> {
    let (rest, word) = match sign {
        Untouched::Unwritten => ("never written", "unwritten"),
        Untouched::Zero => (if view.is_picture() { "black or never written" } else { "zero or never written" }, "zero"),
        Untouched::Input => ("left as in the input", "input"),
    };
    let channels = view.shape.channels;
    let is_all =
        |channel: usize, state: bool| done.iter().skip(channel).step_by(channels).all(|&done| done != Some(!state));
    let missing: Vec<_> = (0..channels).filter(|&channel| is_all(channel, false)).collect();
    if missing.len() == channels {
        return None;
    } else if !missing.is_empty()
        && (0..channels).all(|channel| missing.contains(&channel) || is_all(channel, true))
        && view.shape.pixels() > 1
    {
        return Some(channel::missing(&missing, rest).measure("untouched", word));
    }
    let fraction = share(done.iter().flatten(), |&done| done);
    let split =
        done.chunks(channels).filter(|pixel| pixel.contains(&Some(true)) && pixel.contains(&Some(false))).count();
    let (noun, width) =
        if split <= 2 { (view.noun(), view.shape.width) } else { ("byte", view.shape.width * channels) };
    if split <= 2 {
        done = done.chunks(channels).map(|pixel| pixel.iter().flatten().copied().reduce(|a, b| a && b)).collect();
    }
    let coverage = Coverage { view, noun, width, total: done.len(), rest, state, fraction };
    let layout = layout::of(&done, width);
    // Values that equal the input or zero here and there are no sign of anything.
    if layout == Layout::Scattered && sign != Untouched::Unwritten {
        return None;
    }
    Some(coverage.finding(layout).measure("untouched", word))
}

struct Coverage<'a> {
    view: &'a View,
    noun: &'a str,
    width: usize,
    total: usize,
    /// What became of the rest.
    rest: &'a str,
    /// `right`, or merely `written`.
    state: &'a str,
    fraction: f64,
}

/// `1/3`, or a percentage when no plain fraction is near.
fn amount(share: f64) -> String {
    let fractions = [(1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (1, 6), (1, 8), (1, 9), (1, 16)];
    let near =
        fractions.iter().find(|&&(above, below)| (share * f64::from(below) / f64::from(above) - 1.0).abs() < 0.012);
    near.map_or_else(|| words::percent(share), |(above, below)| format!("{above}/{below}"))
}

impl Coverage<'_> {
    fn only(&self, fraction: f64, layout: &str, detail: String, advice: &str) -> Finding {
        let worked = if self.view.is_picture() { "filtered" } else { "computed" };
        let only = if fraction < 0.8 { "only " } else { "" };
        let message = format!("{only}{} of the {}s are {worked}: {detail}", amount(fraction), self.noun);
        Finding::new(Kind::PartialCoverage, message)
            .advise(advice)
            .measure("layout", layout)
            .measure("fraction", fraction)
    }

    fn finding(&self, layout: Layout) -> Finding {
        let Self { noun, width, total, rest, state, .. } = *self;
        let height = total / width;
        match layout {
            Layout::Prefix(len) => self.prefix(len),
            Layout::Run(run) => {
                let bands = [run.start, total - run.end, 0, 0];
                if let Some(ends) = border::left_out(self.view, bands, rest).filter(|_| self.view.is_flat()) {
                    return ends;
                }
                let detail = format!("{} of {} are {state}, and the rest are {rest}", span(noun, &run), number(total));
                self.only(run.len() as f64 / total as f64, "run", detail, "The index or the guard starts too late. Look for `>` in place of `>=`, a loop from 1, or an offset added to the thread's index.")
            }
            Layout::Rectangle(columns, rows) => {
                let per_pixel = width / self.view.shape.width;
                let margins =
                    [columns.start / per_pixel, (width - columns.end) / per_pixel, rows.start, height - rows.end];
                if let Some(frame) = border::left_out(self.view, margins, rest) {
                    return frame;
                }
                let across = (columns.len() < width).then(|| {
                    format!("{} of {}", span(if per_pixel > 1 { "byte" } else { "column" }, &columns), number(width))
                });
                let down = (rows.len() < height).then(|| format!("{} of {}", span("row", &rows), number(height)));
                let parts: Vec<_> = across.into_iter().chain(down).collect();
                let detail = format!(
                    "{} are {state}, and the rest are {rest}",
                    if height == 1 { span(noun, &columns) } else { parts.join(" in ") }
                );
                let advice = "The grid or the guard covers a smaller rectangle. Look for width and height swapped, a grid rounded down, or a row counted in pixels where bytes are meant.";
                self.only((columns.len() * rows.len()) as f64 / total as f64, "rectangle", detail, advice)
                    .measure("columns", columns.len())
                    .measure("rows", rows.len())
            }
            Layout::Periodic(axis, cycle) => self.periodic(axis, &cycle),
            Layout::Scattered => {
                let detail = format!("the others, in no simple layout, are {rest}");
                self.only(self.fraction, "scattered", detail, "Some places get no thread, or their thread skips the store. Check that the index gives every place once, and look for a store inside a condition.")
            }
        }
    }

    fn prefix(&self, len: usize) -> Finding {
        let Self { noun, width, total, rest, state, .. } = *self;
        let (height, fraction, left) = (total / width, len as f64 / total as f64, total - len);
        let rest = if rest == "never written" { "were never written".into() } else { format!("are {rest}") };
        let (first, rows) = (format!("the first {} of {}", number(len), number(total)), len / width);
        let detail = match rows {
            0 => format!("{first} {} {state}, the rest {rest}", if len == 1 { "is" } else { "are" }),
            _ => {
                let more = if len.is_multiple_of(width) {
                    String::new()
                } else {
                    format!(" and {} more", count(len % width, noun))
                };
                format!("{} of {}{more} are {state}, the rest {rest}", span("row", &(0..rows)), number(height))
            }
        };
        let advice = "The threads stop short. Compare the number of threads launched, and the limit in the guard, with the size of the output; and check that the index uses the block's number.";
        let mut finding = self
            .only(fraction, "prefix", detail.clone(), advice)
            .measure("count", len)
            .measure("rows", len as f64 / width as f64);
        let block = [256, 128, 512, 1024, 64, 32]
            .into_iter()
            .find(|&block| len.is_multiple_of(block) && left < block && len > block);
        if let Some(block) = block {
            finding.message = format!(
                "the last partial block is missing: {first} {noun}s, a multiple of {block}, are {state}, and the last {} {rest}",
                number(left)
            );
            finding = finding.advise("Integer division rounds the number of blocks down. Round it up, as in `(n + threads - 1) / threads`, and guard the extra threads.").measure("block", block);
        } else if rows == 0 && height > 1 {
            finding.message = format!(
                "less than one row is {}: {detail}",
                if self.view.is_picture() { "filtered" } else { "computed" }
            );
        } else if left == 1 {
            finding.message = format!("all but the last {noun} are {state}; it is {}", self.rest);
            finding =
                finding.advise("The guard is off by one: the last valid index is the size minus 1, and it must pass.");
        }
        finding
    }

    fn periodic(&self, axis: Axis, cycle: &[bool]) -> Finding {
        let unit = match axis {
            Axis::Flat => self.noun,
            Axis::Columns if self.noun == "byte" => "byte of a row",
            Axis::Columns => "column",
            Axis::Rows => "row",
        };
        let (period, done) = (cycle.len(), cycle.iter().filter(|&&done| done).count());
        let Self { rest, state, .. } = *self;
        let detail = match done {
            1 => format!("every {} {unit} is {state}, and the rest are {rest}", ordinal(period)),
            _ if done + 1 == period => format!("every {} {unit} is {rest}", ordinal(period)),
            _ => format!(
                "{}{} of every {} {unit}s are {state}, and the rest are {rest}",
                if cycle[..done].contains(&false) { "" } else { "the first " },
                number(done),
                number(period)
            ),
        };
        let advice = "The index skips places. Look for a step or a multiplier that is too large, a block size in the index that differs from the launch's, or threads of each block that do nothing.";
        self.only(self.fraction, "periodic", detail, advice).measure("period", period)
    }
}
