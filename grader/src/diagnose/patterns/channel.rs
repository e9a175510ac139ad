//! Colour channels that are missing, swapped, copied or mixed.

use super::{
    fit::fit,
    view::{View, at, mean, share, signed, spread},
};
use crate::{
    diagnose::{Finding, Kind},
    words::list,
};

const NAMES: [&str; 3] = ["red", "green", "blue"];
const INDEX_ADVICE: &str = "A pixel's bytes are red, green and blue, at offsets 0, 1 and 2. Check the `+ c` of every read and store, and lines that were copied from one channel to the next.";
const MIXING_ADVICE: &str = "Each channel needs a sum of its own, started afresh. Look for a total or a count that carries over from one channel to the next, or a step of one byte where a pixel is three.";

fn names(channels: &[usize]) -> String {
    list(&channels.iter().map(|&channel| NAMES[channel]).collect::<Vec<_>>())
}

fn is(channels: &[usize]) -> String {
    format!("{} {}", names(channels), if channels.len() == 1 { "is" } else { "are" })
}

fn finding(fault: &str, message: impl Into<String>, advice: &str) -> Finding {
    Finding::new(Kind::Channel, message).advise(advice).measure("fault", fault)
}

pub fn missing(channels: &[usize], how: &str) -> Finding {
    finding(
        "missing",
        format!("{} {how}; the rest is right", is(channels)),
        "The loop over the channels must run for 0, 1 and 2, and store each one.",
    )
}

pub fn misaligned(bytes: i64) -> Finding {
    finding(
        "misaligned",
        format!(
            "every byte is moved by {}, which is no whole pixel, so each channel holds another's values",
            signed(bytes)
        ),
        INDEX_ADVICE,
    )
}

pub fn find(view: &View) -> Option<Finding> {
    if view.shape.channels != 3 || view.suspects().is_empty() {
        return None;
    }
    let of = |channel: usize| view.central().iter().copied().filter(move |index| index % 3 == channel);
    let source = |channel: usize| {
        [channel, (channel + 1) % 3, (channel + 2) % 3]
            .into_iter()
            .find(|&from| share(of(channel), |index| view.equals(index, view.expected[index - channel + from])) > 0.97)
    };
    let sources = [0, 1, 2].map(source);
    let (right, wrong): (Vec<_>, Vec<_>) = (0..3)
        .filter(|&channel| of(channel).next().is_some())
        .partition(|&channel| share(of(channel), |index| view.wrong[index]) < 0.002);
    let moved: Vec<_> =
        wrong.iter().copied().filter(|&channel| sources[channel].is_some_and(|from| from != channel)).collect();
    if !wrong.is_empty() && moved == wrong {
        return Some(match moved[..] {
            [a, b] if sources[a] == Some(b) && sources[b] == Some(a) => {
                finding("swapped", format!("{} swapped", is(&moved)), INDEX_ADVICE)
            }
            [a, b] if sources[a] == sources[b] => {
                finding("copied", format!("{} copies of {}", is(&moved), NAMES[sources[a]?]), INDEX_ADVICE)
            }
            _ => {
                let parts: Vec<_> = moved
                    .iter()
                    .filter_map(|&channel| {
                        Some(format!("{} holds the values of {}", NAMES[channel], NAMES[sources[channel]?]))
                    })
                    .collect();
                finding(if moved.len() == 3 { "swapped" } else { "copied" }, list(&parts), INDEX_ADVICE)
            }
        });
    }
    if let Some(bytes) =
        [-2, -1, 1, 2].into_iter().find(|bytes| view.holds(|index| at(&view.expected, index as i64 - bytes)))
    {
        return Some(misaligned(bytes));
    }
    if !right.is_empty()
        && !wrong.is_empty()
        && wrong.iter().all(|&channel| share(of(channel), |index| view.wrong[index]) > 0.1)
    {
        let all = |test: &dyn Fn(usize) -> bool| wrong.iter().flat_map(|&channel| of(channel)).all(test);
        return Some(match () {
            () if all(&|index| view.actual[index] == 0.0) => missing(&wrong, "0 everywhere"),
            () if all(&|index| view.input.get(index) == Some(&view.actual[index])) => {
                missing(&wrong, "left as in the input")
            }
            () => finding(
                "mixed",
                format!("{} right, but {} wrong", is(&right), is(&wrong)),
                &format!("{MIXING_ADVICE} Then compare the channels' lines with each other."),
            ),
        });
    }
    let in_bytes = |row: i64| {
        view.expected_filter()
            .is_some_and(|filter| filter.explains(view, |index, dx, dy| at(&view.input, index as i64 + dx + dy * row)))
    };
    let stepped = || [3 * view.extents().0, view.extents().0].into_iter().any(in_bytes);
    mixture(view).or_else(|| {
        stepped().then(|| {
            finding(
                "mixed",
                "the channels are mixed: neighbours are taken one byte apart in place of one pixel",
                MIXING_ADVICE,
            )
        })
    })
}

/// Each channel as a weighted sum of the three that were expected.
fn mixture(view: &View) -> Option<Finding> {
    let usable = |channel: usize| {
        view.central().iter().copied().filter(move |&index| index % 3 == channel && view.actual[index] != 255.0)
    };
    let row = |index: usize| (view.expected[index / 3 * 3..][..3].to_vec(), view.actual[index]);
    let fits: Vec<_> = (0..3).map(|channel| fit(usable(channel).map(row).collect())).collect::<Option<_>>()?;
    let variety = mean((0..3).map(|channel| spread(usable(channel).map(|index| view.actual[index]))));
    if variety < 4.0 || fits.iter().any(|fit| fit.residual > 1.0) {
        return None;
    }
    let gains = [0, 1, 2].map(|channel| fits[channel].weights[channel]);
    let largest = fits.iter().flat_map(|fit| &fit.weights).fold(0.0, |most, weight| weight.abs().max(most));
    let crosses =
        (0..3).any(|channel| (0..3).any(|from| from != channel && fits[channel].weights[from].abs() > 0.1 * largest));
    let grey = share(view.central(), |&index| view.actual[index] == view.actual[index / 3 * 3]) > 0.99;
    let uneven = gains.iter().any(|gain| (gain - gains[0]).abs() > 0.15 * largest);
    let message = match () {
        () if grey => "the output is grey: all three channels hold the same mixture of the right ones".into(),
        () if crosses => "the channels are mixed: each holds parts of the others".into(),
        () if uneven => format!(
            "the channels are scaled differently: red by {:.2}, green by {:.2} and blue by {:.2}",
            gains[0], gains[1], gains[2]
        ),
        () => return None,
    };
    Some(finding("mixed", message, MIXING_ADVICE))
}
