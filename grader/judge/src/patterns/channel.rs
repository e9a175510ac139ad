//! Colour channels that are missing, swapped, copied or mixed.

use super::{
    fit::fit,
    view::{View, at, mean, share, spread},
};
use grader_model::finding::pattern::{ChannelFault, Pattern};

pub fn find(view: &View) -> Option<Pattern> {
    fault(view).map(Pattern::Channel)
}

fn fault(view: &View) -> Option<ChannelFault> {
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
            [a, b] if sources[a] == Some(b) && sources[b] == Some(a) => ChannelFault::Swapped([a, b]),
            [a, b] if sources[a] == sources[b] => ChannelFault::Copied { channels: [a, b], from: sources[a]? },
            _ => ChannelFault::Moved(moved.iter().filter_map(|&channel| Some((channel, sources[channel]?))).collect()),
        });
    }
    if let Some(bytes) =
        [-2, -1, 1, 2].into_iter().find(|bytes| view.holds(|index| at(&view.expected, index as i64 - bytes)))
    {
        return Some(ChannelFault::Misaligned { bytes });
    }
    if !right.is_empty()
        && !wrong.is_empty()
        && wrong.iter().all(|&channel| share(of(channel), |index| view.wrong[index]) > 0.1)
    {
        let all = |test: &dyn Fn(usize) -> bool| wrong.iter().flat_map(|&channel| of(channel)).all(test);
        return Some(if all(&|index| view.actual[index] == 0.0) {
            ChannelFault::Zero(wrong)
        } else if all(&|index| view.input.get(index) == Some(&view.actual[index])) {
            ChannelFault::AsInput(wrong)
        } else {
            ChannelFault::SomeWrong { right, wrong }
        });
    }
    let in_bytes = |row: i64| {
        view.expected_filter()
            .is_some_and(|filter| filter.explains(view, |index, dx, dy| at(&view.input, index as i64 + dx + dy * row)))
    };
    let stepped = || [3 * view.extents().0, view.extents().0].into_iter().any(in_bytes);
    mixture(view).or_else(|| stepped().then_some(ChannelFault::ByteSteps))
}

/// Each channel as a weighted sum of the three that were expected.
fn mixture(view: &View) -> Option<ChannelFault> {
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
    if grey {
        Some(ChannelFault::Grey)
    } else if crosses {
        Some(ChannelFault::Crossed)
    } else {
        uneven.then_some(ChannelFault::Scaled(gains))
    }
}
