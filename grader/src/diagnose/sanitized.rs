//! compute-sanitizer's records as findings.

use super::{Finding, Kind, faults};
use crate::{
    build::messages,
    run::sanitizer::{Frame, Index, Record, Verdict},
};

fn place(frame: &Frame) -> Option<(String, u32)> {
    let path = unescaped(frame.path.as_deref().filter(|path| !messages::is_foreign(path))?);
    // From the current folder, as the CPU device names it.
    Some((crate::files::shown(messages::plain_path(&path).as_ref()), frame.line?))
}

/// The tools write each byte of an accented letter in octal, as in `caf/303/251`.
fn unescaped(path: &str) -> String {
    let letter = |parts: &regex_lite::Captures| {
        let bytes = parts[0].split('/').filter_map(|digits| u8::from_str_radix(digits, 8).ok());
        String::from_utf8(bytes.collect()).unwrap_or(parts[0].into())
    };
    messages::pattern("(/[23][0-7][0-7]){2,}").replace_all(path, letter).into()
}

fn finding(record: &Record) -> Option<Finding> {
    let Record { kind, who, what, .. } = record;
    let at = record.place.iter().chain(&record.stack.frame).find_map(place);
    let triple = |index: &Index| [index.x, index.y, index.z];
    let (block, thread) = who.as_ref().map(|who| (triple(&who.block), triple(&who.thread))).unzip();
    let shown = |at: [u32; 3]| faults::index(at, at.map(|part| part + 1));
    let subject = block
        .zip(thread)
        .map_or("a thread".into(), |(block, thread)| format!("thread {} of block {}", shown(thread), shown(block)));
    let verb = |direction: &str| if direction.eq_ignore_ascii_case("read") { "reads" } else { "writes" };
    let memory = format!("{} memory", what.space.trim_matches('_')).trim().to_owned();
    let access = format!(
        "{subject} {} {} of {memory}",
        verb(&what.direction),
        crate::words::count(what.size.parse().unwrap_or(0), "byte")
    );
    let text = what.text.trim().trim_end_matches('.');
    let finding = match kind.as_str() {
        "Analysis" => {
            let (first, second) = (what.source.as_ref()?, what.destination.first()?);
            let message = format!(
                "one thread {} shared memory that another {}, with nothing to order the two",
                verb(&first.direction),
                verb(&second.direction)
            );
            return Some(
                Finding::new(Kind::Race, message)
                    .advise(faults::SHARED_RACE_ADVICE)
                    .at(place(&first.place))
                    .and_at(place(&second.place)),
            );
        }
        "Api" if what.api.is_empty() => return None,
        "Api" => Finding::new(Kind::DriverError, format!("`{}` fails: {text}", what.api)),
        "Synccheck" => Finding::new(
            Kind::BarrierDivergence,
            format!("{subject} waits at a barrier that others do not reach ({text})"),
        )
        .advise(faults::BARRIER_ADVICE),
        // Downloading unwritten memory is no kernel's fault; the output shows what was left out.
        "Initcheck" if who.is_none() => return None,
        "Initcheck" => {
            Finding::new(Kind::UninitializedRead, format!("{subject} reads global memory that nothing has written"))
                .advise(faults::UNINITIALIZED_ADVICE)
        }
        _ if what.error.contains("misaligned") => {
            Finding::new(Kind::Misaligned, format!("{access} at an address that is no multiple of that size"))
                .advise(faults::ALIGNMENT_ADVICE)
        }
        _ if !what.error.is_empty() => {
            Finding::new(Kind::OutOfBounds, format!("{access} outside every buffer")).advise(faults::BOUNDS_ADVICE)
        }
        _ if what.exception.contains("assert") => Finding::new(Kind::Assert, format!("{subject} fails an assertion")),
        _ if kind == "Precise" || kind == "Imprecise" => {
            Finding::new(Kind::Crash, format!("{subject} stops the GPU: {text} {}", what.exception).trim_end())
        }
        _ => return None,
    };
    Some(Finding { block, thread, ..finding.at(at) })
}

pub fn findings(records: &[Record]) -> Vec<Finding> {
    records.iter().filter_map(finding).collect()
}

/// Adds what the tools saw to what the CPU device saw, and returns notes for the report.
///
/// racecheck also reports writes of one value, and initcheck the copy of a partly filled struct.
/// The CPU device tells those from mistakes, so where it `judged` the same runs, its word on the two stands.
pub fn merge(known: &mut Vec<Finding>, verdicts: &[Verdict], judged: bool) -> Vec<String> {
    let mut notes = Vec::new();
    let clean = known.is_empty();
    for Verdict { tool, records, .. } in verdicts {
        for found in findings(records).into_iter().map(|found| found.measure("sanitizer", *tool)) {
            let same =
                |mine: &&mut Finding| mine.kind == found.kind && (mine.shares_a_line(&found) || found.line.is_none());
            if let Some(mine) = known.iter_mut().find(same) {
                mine.measurements.extend(found.measurements);
            } else if !(judged && matches!(found.kind, Kind::Race | Kind::UninitializedRead | Kind::DriverError)) {
                known.push(found);
            } else if let Some((file, line)) = found.lines().next().filter(|_| clean) {
                notes.push(format!("{tool} flags {file}:{line}, which the CPU device's checkers found harmless"));
            }
        }
    }
    // After a fault a tool may well stop early, and then that is no news.
    for verdict in verdicts.iter().filter(|_| known.is_empty()) {
        notes.extend(verdict.incomplete.as_ref().map(|reason| format!("{} was skipped: {reason}", verdict.tool)));
    }
    notes.dedup();
    notes
}

#[cfg(test)]
mod tests {
    #[test]
    fn accents_in_paths_are_restored_and_numbered_folders_are_not_touched() {
        assert_eq!(super::unescaped("/a/mon /303/251t/303/251/k.cu"), "/a/mon été/k.cu");
        assert_eq!(super::unescaped("/200/201/k.cu"), "/200/201/k.cu");
    }
}
