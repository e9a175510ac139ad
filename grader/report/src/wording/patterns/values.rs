//! Patterns that say how the values are wrong: their channels, neighbours, rounding, scale or range.

use super::{Wording, signed};
use crate::{
    catalogue::{Message, message},
    text,
    words::{number, percent, rounded, value},
};
use grader_model::{
    Shape,
    finding::pattern::{Brightness, Change, ChannelFault, Overflow, RoundingFault, Untouched, Window, WindowSize},
};

/// A gain below this is also given as a fraction, whose divisor may be the mistaken one.
const SMALL_GAIN: f64 = 0.6;

fn name(channel: usize) -> String {
    text!("channel", channel)
}

fn names(channels: &[usize]) -> Vec<String> {
    channels.iter().copied().map(name).collect()
}

fn about_channels(id: &str, channels: &[usize]) -> Message {
    message!(id, channels = names(channels), count = channels.len())
}

pub fn untouched_channels(channels: &[usize], untouched: Untouched) -> Message {
    about_channels("channels-untouched", channels).with("untouched", untouched)
}

pub fn channel(fault: &ChannelFault) -> Message {
    match fault {
        ChannelFault::Zero(channels) => about_channels("channels-zero", channels),
        ChannelFault::AsInput(channels) => untouched_channels(channels, Untouched::Input),
        ChannelFault::Swapped(channels) => about_channels("channels-swapped", channels),
        ChannelFault::Copied { channels, from } => {
            about_channels("channels-copied", channels).with("from", name(*from))
        }
        ChannelFault::Moved(moves) => {
            let moved = |&(channel, from): &_| text!("channel-moved", channel = name(channel), from = name(from));
            message!("channels-moved", moves = moves.iter().map(moved).collect::<Vec<_>>())
        }
        ChannelFault::Misaligned { bytes } => message!("channels-misaligned", bytes = signed(*bytes)),
        ChannelFault::SomeWrong { right, wrong } => {
            about_channels("channels-wrong", wrong).with("right", names(right)).with("right_count", right.len())
        }
        ChannelFault::ByteSteps => message!("channels-byte-steps"),
        ChannelFault::Grey => message!("channels-grey"),
        ChannelFault::Crossed => message!("channels-crossed"),
        ChannelFault::Scaled(gains) => {
            let [red, green, blue] = gains.map(|gain| format!("{gain:.2}"));
            message!("channels-scaled", red, green, blue)
        }
    }
}

pub fn window(window: &Window, shape: Shape) -> Wording {
    let size = |WindowSize { across, down, taps }| message!("window-size", across, down, taps).about(shape).text();
    let (used, right) = (size(window.used), size(window.right));
    let message =
        message!("window", fault = window.fault, smooths = window.smooths, same_size = used == right, used, right);
    let mut wording = Wording::from(message);
    if window.off_centre {
        let [[left, right], [top, bottom]] = window.reach.map(|(first, last)| [signed(first), signed(last)]);
        wording.add_clause(message!("window-off-centre", left, right, top, bottom).about(shape).text());
    }
    if let Some(gain) = window.gain {
        wording.add_clause(text!("window-scaled", gain = format!("{gain:.2}")));
    }
    wording
}

pub fn rounding(fault: RoundingFault, fraction: f64) -> Wording {
    let how = Wording::from(Message::of_variant("rounding", &fault));
    Wording { message: text!("rounded-values", fraction, all_wrong = fraction >= 1.0, how = how.message), ..how }
}

pub fn brightness(brightness: Brightness) -> Message {
    let short = |number: f64| value(rounded(number, 3));
    match brightness {
        Brightness::AllZero => message!("brightness-zero"),
        Brightness::WashedOut => message!("brightness-washed-out"),
        Brightness::Linear { slope, offset, noisy, darker, mainly } => {
            let message = match mainly {
                Some(Change::Factor(gain)) => {
                    let inverse = (gain < SMALL_GAIN).then(|| short(1.0 / gain));
                    message!("brightness-factor", gain = short(gain), inverse)
                }
                Some(Change::Difference(change)) => message!("brightness-difference", difference = short(change.abs())),
                None => {
                    let is_negative = offset < 0.0;
                    message!("brightness-linear", slope = short(slope), offset = short(offset.abs()), is_negative)
                }
            };
            message.with("noisy", noisy).with("darker", darker)
        }
    }
}

pub fn overflow(overflow: Overflow) -> Message {
    let message = Message::of_variant("overflow", &overflow);
    match overflow {
        Overflow::NarrowTerms { bits, .. } => message.with("range", 1u64 << bits),
        Overflow::TooLarge { gain } => message.with("gain", format!("{gain:.1}")),
        _ => message,
    }
}

pub fn low_total(found: f64, wanted: f64, wrong: usize, shape: Shape) -> Message {
    let shown = |total: f64| if total.fract() == 0.0 && total < 1e15 { number(total) } else { value(total) };
    let share = percent(found / wanted);
    message!("low-total", totals = shape.values(), wrong, found = shown(found), wanted = shown(wanted), share)
}
