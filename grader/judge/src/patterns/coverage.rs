//! Part of the output is right, and the rest untouched.

use super::{
    border,
    layout::{self, BLOCK_SIZES},
    view::{View, share},
};
use grader_model::finding::pattern::{Coverage, Layout, Pattern, Untouched};

pub fn find(view: &View) -> Option<Pattern> {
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
    describe(view, done.collect(), sign, true)
}

/// What was written, right or not.
pub fn of_unwritten(view: &View) -> Option<Pattern> {
    describe(view, view.unwritten.iter().map(|unwritten| Some(!unwritten)).collect(), Untouched::Unwritten, false)
}

fn describe(view: &View, mut done: Vec<Option<bool>>, sign: Untouched, is_right: bool) -> Option<Pattern> {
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
        return Some(Pattern::UntouchedChannels { channels: missing, untouched: sign });
    }
    let done_share = share(done.iter().flatten(), |&done| done);
    let split_pixels =
        done.chunks(channels).filter(|pixel| pixel.contains(&Some(true)) && pixel.contains(&Some(false)));
    let in_bytes = split_pixels.count() > 2;
    let per_pixel = if in_bytes { channels } else { 1 };
    if !in_bytes {
        done = done.chunks(channels).map(|pixel| pixel.iter().flatten().copied().reduce(|a, b| a && b)).collect();
    }
    let (width, total) = (view.shape.width * per_pixel, done.len());
    let layout = layout::of(&done, width);
    let margins = match &layout {
        Layout::Run(run) if view.is_flat() => Some([run.start, total - run.end, 0, 0]),
        Layout::Rectangle { columns, rows } => {
            Some([columns.start / per_pixel, (width - columns.end) / per_pixel, rows.start, total / width - rows.end])
        }
        // Values that equal the input or zero here and there are no sign of anything.
        Layout::Scattered if sign != Untouched::Unwritten => return None,
        _ => None,
    };
    if let Some(frame) = margins.and_then(|margins| border::left_out(view, margins, sign)) {
        return Some(frame);
    }
    let fraction = match &layout {
        Layout::Prefix(len) => *len as f64 / total as f64,
        Layout::Run(run) => run.len() as f64 / total as f64,
        Layout::Rectangle { columns, rows } => (columns.len() * rows.len()) as f64 / total as f64,
        Layout::Periodic { .. } | Layout::Scattered => done_share,
    };
    let block = match layout {
        Layout::Prefix(len) => {
            BLOCK_SIZES.into_iter().find(|&block| len.is_multiple_of(block) && total - len < block && len > block)
        }
        _ => None,
    };
    Some(Pattern::Coverage(Coverage { layout, untouched: sign, is_right, in_bytes, width, total, fraction, block }))
}
