//! A finding's measurements: the names and values that reports list and that stages' rules test.
//!
//! Released manifests depend on each of these names and words, so none may change. They are never translated.

use super::{Access, Cost, Finding, Located, Misuse, Racers, TextFault, WrongText, pattern::*};
use crate::{
    Limit, Shape,
    data::is_picture,
    protocol::{Action, Buffer, Operation, Reason, Remark, Slip, Work},
};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Measurement {
    Word(String),
    Number(f64),
}

type Measurements = Vec<(&'static str, Measurement)>;

fn word(name: &'static str, word: impl Into<String>) -> (&'static str, Measurement) {
    (name, Measurement::Word(word.into()))
}

fn number(name: &'static str, number: f64) -> (&'static str, Measurement) {
    (name, Measurement::Number(number))
}

fn count(name: &'static str, count: usize) -> (&'static str, Measurement) {
    number(name, count as f64)
}

impl Located {
    pub fn measurements(&self) -> BTreeMap<&'static str, Measurement> {
        let sanitizer = self.sanitizer.map(|tool| word("sanitizer", tool.to_string()));
        let output = self.output.as_ref().map(|name| word("output", name));
        let cause = self.cause.map(|cause| word("cause", cause.name()));
        let between = self.racers().map(|racers| match racers {
            Racers::Lanes => word("between", "lanes"),
            Racers::Warps => word("between", "warps"),
            Racers::Blocks => word("between", "blocks"),
        });
        of_finding(&self.finding).into_iter().chain([sanitizer, output, cause, between].into_iter().flatten()).collect()
    }
}

fn of_finding(finding: &Finding) -> Measurements {
    match finding {
        Finding::OutOfBounds(access) => {
            let side = word("side", if access.touch.offset < 0 { "before" } else { "after" });
            let pointer = match access.touch.buffer {
                Buffer::Freed => Some(word("pointer", "freed")),
                Buffer::Null => Some(word("pointer", "null")),
                Buffer::Foreign { .. } => Some(word("pointer", "foreign")),
                _ => None,
            };
            of_access(access).into_iter().chain([side]).chain(pointer).collect()
        }
        &Finding::Unordered { work, earlier, .. } => {
            vec![word("work", name_of(work)), word("earlier", name_of(earlier))]
        }
        Finding::Race { access, earlier_action, .. } => {
            let atomics = [access.touch.action, *earlier_action].into_iter().filter(|&action| action == Action::Atomic);
            [of_access(access), vec![count("atomics", atomics.count())]].concat()
        }
        Finding::Misaligned { access, .. }
        | Finding::UninitializedRead { access, .. }
        | Finding::InputModified(access) => of_access(access),
        &Finding::OverBudget { cost, operation, ratio, .. } => {
            let loads = matches!(operation, Operation::GlobalLoad | Operation::SharedLoad);
            let access = word("access", if loads { "read" } else { "write" });
            let counted = match operation {
                Operation::GlobalLoad => "loads",
                Operation::SharedLoad => "shared-loads",
                _ => "atomics",
            };
            match cost {
                Cost::Sectors => vec![access, number("sectors_per_request", ratio)],
                Cost::BankConflicts => vec![access, number("conflicts_per_request", ratio)],
                Cost::Accesses => vec![word("count", counted), number("per_output", ratio)],
            }
        }
        Finding::Shortcut(shortcut) => {
            let (key, found) = shortcut.measurement();
            vec![word("fault", key), number(key, found)]
        }
        Finding::DriverError(error) if error.refused_launch => vec![word("call", "launch")],
        Finding::DriverError(error) => match error.reason {
            Some(Reason::PastTheEnd { .. }) => vec![word("fault", "past-the-end")],
            Some(Reason::RowWiderThanPitch { .. }) => vec![word("fault", "pitch")],
            Some(Reason::UseAfterFree { .. } | Reason::DoubleFree) => vec![word("pointer", "freed")],
            _ => Vec::new(),
        },
        Finding::Remark(Remark::Leak { .. }) => vec![word("fault", "leak")],
        &Finding::Signal { signal, process: Some(_) } => vec![number("signal", signal.into())],
        Finding::LimitReached { limit, .. } => {
            let name = match limit {
                Limit::CaseTime { .. } | Limit::ProgramTime { .. } | Limit::BlockTime { .. } => "time",
                Limit::Output => "output",
                Limit::Memory { .. } => "memory",
                Limit::Tasks { .. } => "tasks",
                Limit::Files => "files",
            };
            vec![word("limit", name)]
        }
        Finding::HostMisuse(misuse) => {
            let figures = match misuse {
                Misuse::PartialWarp { kernel, .. } => vec![word("kernel", kernel)],
                Misuse::LowOccupancy { kernel, occupancy, .. } => {
                    vec![word("kernel", kernel), number("occupancy", *occupancy)]
                }
                Misuse::FewWaves { kernel, waves, .. } => vec![word("kernel", kernel), number("waves", *waves)],
                _ => Vec::new(),
            };
            figures.into_iter().chain(misuse.name().map(|name| word("fault", name))).collect()
        }
        Finding::Slip(Slip::EarlyElapsedTime) => {
            Misuse::TimerBeforeStop.name().map(|it| word("fault", it)).into_iter().collect()
        }
        &Finding::ExitStatus { status } => vec![number("status", status.into())],
        Finding::WrongShape { .. } => vec![word("fault", "shape")],
        Finding::WrongAlpha { .. } => vec![word("fault", "alpha")],
        Finding::MissingOutput => vec![word("fault", "missing")],
        Finding::UnreadableOutput { .. } => vec![word("fault", "format")],
        Finding::WrongText(text) => of_text(text),
        &Finding::WrongOutput { ref pattern, shape, first: [x, y], .. } => {
            let untouched = pattern.untouched().map(|sign| match sign {
                Untouched::Unwritten => word("untouched", "unwritten"),
                Untouched::Zero => word("untouched", "zero"),
                Untouched::Input => word("untouched", "input"),
            });
            of_pattern(pattern, shape)
                .into_iter()
                .chain(untouched)
                .chain([count("first_x", x), count("first_y", y)])
                .collect()
        }
        _ => Vec::new(),
    }
}

fn name_of(work: Work) -> &'static str {
    match work {
        Work::Launch | Work::Parent => "launch",
        Work::Copy => "copy",
        Work::Fill => "fill",
        Work::Host => "host",
        Work::Allocation => "allocation",
        Work::Free => "free",
    }
}

fn of_text(text: &WrongText) -> Measurements {
    let fault = match &text.fault {
        TextFault::Number { position, actual, wrong, .. } => {
            let value = actual.parse().ok().filter(|value: &f64| value.is_finite()).map(|value| number("value", value));
            let facts = [word("fault", "number"), count("position", *position), count("wrong", *wrong)];
            facts.into_iter().chain(value).collect()
        }
        TextFault::Words => vec![word("fault", "words")],
        TextFault::Missing => vec![word("fault", "missing-lines")],
        TextFault::Extra => vec![word("fault", "extra-lines")],
    };
    let numbers = text.yours.first().into_iter().flat_map(|(_, line)| crate::text::tokens(line));
    let values = numbers.filter(|token| token.is_number()).filter_map(|token| token.text().parse::<f64>().ok());
    // A program that checks itself prints its first wrong value, and nothing else tells one mistake from another.
    let sum = Some(values.sum::<f64>()).filter(|sum| sum.is_finite() && *sum != 0.0 && text.fault == TextFault::Words);
    let facts = vec![count("line", text.line), word("says", &text.words)];
    [fault, facts, sum.map(|sum| number("sum", sum)).into_iter().collect()].concat()
}

fn of_access(access: &Access) -> Measurements {
    let action = match access.touch.action {
        Action::Read => "read",
        Action::Write => "write",
        Action::Atomic => "atomic",
    };
    let memory = if access.is_shared() { "shared" } else { "global" };
    // A host pointer has a name, but is no buffer.
    let buffer = access.variable.as_ref().filter(|_| !matches!(access.touch.buffer, Buffer::Foreign { .. }));
    [word("access", action), word("memory", memory)]
        .into_iter()
        .chain(buffer.map(|buffer| word("buffer", &buffer.name)))
        .collect()
}

fn of_pattern(pattern: &Pattern, shape: Shape) -> Measurements {
    match *pattern {
        Pattern::NotWritten(_) | Pattern::Unchanged | Pattern::Brightness(Brightness::WashedOut) => Vec::new(),
        Pattern::Unstable { fraction } | Pattern::Rounding { fraction, .. } => vec![number("fraction", fraction)],
        Pattern::Coverage(ref coverage) => of_coverage(coverage),
        Pattern::UntouchedChannels { .. } => vec![word("fault", "missing")],
        Pattern::Channel(ref fault) => {
            let name = match fault {
                ChannelFault::Zero(_) | ChannelFault::AsInput(_) => "missing",
                ChannelFault::Swapped(_) => "swapped",
                ChannelFault::Moved(moves) if moves.len() == 3 => "swapped",
                ChannelFault::Copied { .. } | ChannelFault::Moved(_) => "copied",
                ChannelFault::Misaligned { .. } => "misaligned",
                ChannelFault::SomeWrong { .. }
                | ChannelFault::ByteSteps
                | ChannelFault::Grey
                | ChannelFault::Crossed
                | ChannelFault::Scaled(_) => "mixed",
            };
            vec![word("fault", name)]
        }
        Pattern::Border { width, tone, .. } => {
            let [in_a_picture, in_an_array] = match tone {
                Tone::Zero => ["black", "zero"],
                Tone::Low => ["darker", "too low"],
                Tone::High => ["brighter", "too high"],
                Tone::Mixed => ["mixed", "mixed"],
            };
            vec![count("width", width), word("tone", if is_picture(shape) { in_a_picture } else { in_an_array })]
        }
        Pattern::UntouchedBorder { bands, .. } => vec![count("width", bands.into_iter().max().unwrap_or(0))],
        Pattern::Seams(ref seams) => seams.iter().take(1).map(|seam| count("period", seam.period)).collect(),
        Pattern::Shift { dx, dy } => vec![number("dx", dx as f64), number("dy", dy as f64)],
        Pattern::Flip { columns: true, rows: true, .. } => vec![word("axis", "both")],
        Pattern::Flip { columns, .. } => vec![word("axis", if columns { "horizontal" } else { "vertical" })],
        Pattern::Stride { layout, row_length, .. } => {
            let name = match layout {
                StrideLayout::Planar => "planar",
                StrideLayout::Transposed => "transposed",
                StrideLayout::PixelSize(_) => "pixel-size",
                StrideLayout::RowValues(_) | StrideLayout::RowPixels { .. } => "row-length",
            };
            vec![word("layout", name), number("row_length", row_length)]
        }
        Pattern::Scrambled => vec![word("layout", "scrambled")],
        Pattern::Window(Window { fault, reach, .. }) => {
            let [width, height] = reach.map(|(first, last)| (last - first + 1) as f64);
            vec![word("fault", format!("{fault:?}").to_lowercase()), number("width", width), number("height", height)]
        }
        Pattern::Brightness(Brightness::AllZero) => vec![number("gain", 0.0)],
        Pattern::Brightness(Brightness::Linear { slope, offset, .. }) => {
            vec![number("gain", slope), number("offset", offset)]
        }
        Pattern::Overflow(overflow) => match overflow {
            Overflow::NarrowInteger { .. } => vec![word("fault", "narrow")],
            Overflow::Unclamped => vec![word("fault", "unclamped")],
            Overflow::NarrowSum { bits, .. } | Overflow::NarrowTerms { bits, .. } => {
                vec![word("fault", "narrow"), number("bits", bits.into())]
            }
            Overflow::TooLarge { gain } => vec![word("fault", "wrapped"), number("gain", gain)],
            Overflow::TooHigh { .. } => vec![word("fault", "wrapped"), number("gain", 1.0)],
            Overflow::SignedByte => vec![word("fault", "signed")],
        },
        Pattern::LowTotal { found, wanted, .. } => vec![number("fraction", found / wanted)],
        Pattern::Mismatch(ref facts) => {
            let name = if facts.infinite > 0 { "infinity" } else { "nan" };
            let fault = (facts.not_finite > 0).then(|| word("fault", name));
            [count("wrong", facts.wrong), number("largest", facts.largest_error)].into_iter().chain(fault).collect()
        }
    }
}

fn of_coverage(coverage: &Coverage) -> Measurements {
    let (name, figures) = match &coverage.layout {
        &Layout::Prefix(len) => {
            ("prefix", vec![count("count", len), number("rows", len as f64 / coverage.width as f64)])
        }
        Layout::Run(_) => ("run", Vec::new()),
        Layout::Rectangle { columns, rows } => {
            ("rectangle", vec![count("columns", columns.len()), count("rows", rows.len())])
        }
        Layout::Periodic { cycle, .. } => ("periodic", vec![count("period", cycle.len())]),
        Layout::Scattered => ("scattered", Vec::new()),
    };
    let block = coverage.block.map(|block| count("block", block));
    [word("layout", name), number("fraction", coverage.fraction)].into_iter().chain(figures).chain(block).collect()
}
