//! Replaces the addresses in a record with lines and names, through the debug information.

use super::{
    record::Record,
    symbols::{Symbols, plain_name},
};
use anyhow::Result;
use grader_model::{
    Declared, Fault, KernelSymbol, Place, Related, Run, Sources, TrafficLine, Work,
    protocol::{self, Buffer, Problem, Stores, Touch, Traffic},
};
use grader_sys::{files, pattern};
use memmap2::Mmap;
use std::{collections::BTreeMap, fs::File, path::Path};

#[derive(Clone, Copy, Default)]
pub struct Resolver<'a> {
    /// The file whose code the CPU device ran. Without one, nothing gets a place.
    pub module: Option<&'a Path>,
    /// An exercise's host, if its calls are to get places. A whole program is its own host.
    pub host: Option<&'a Path>,
    /// A whole program has no snapshot, and its files are read where they are.
    pub sources: Option<&'a Sources>,
}

impl Resolver<'_> {
    /// A run for each record, with no output and no stop yet.
    pub(crate) fn runs(&self, records: &[Record]) -> Result<Vec<Run>> {
        let repeats =
            |record: &Record| record.workload.as_ref().is_some_and(|it| it.global.repeated + it.shared.repeated > 0);
        let has_addresses =
            |record: &Record| !record.faults.is_empty() || !record.traffic.is_empty() || repeats(record);
        let module = self.module.filter(|_| records.iter().any(has_addresses)).map(files::read).transpose()?;
        let has_host_lines = |fault: &protocol::Fault| {
            is_in_host(fault) || !fault.history.related.is_empty() || !fault.history.launch.is_empty()
        };
        let has_calls = |record: &Record| !record.calls.is_empty() || record.faults.iter().any(has_host_lines);
        let host = self.host.filter(|_| records.iter().any(has_calls)).map(mapped).transpose()?;
        let in_module = module.as_deref().and_then(Symbols::read);
        let in_host = host.as_deref().and_then(Symbols::read);
        Ok(records.iter().map(|record| self.run(record, in_module.as_ref(), in_host.as_ref())).collect())
    }

    /// The student's line among the host's calls.
    pub(super) fn place_call(&self, trace: &[u64], module: Option<&Symbols>, host: Option<&Symbols>) -> Option<Place> {
        match self.sources {
            Some(sources) => host?.places(trace).find(|place| sources.get(&place.file).is_some()),
            None => module?.place(trace),
        }
    }

    fn run(&self, record: &Record, module: Option<&Symbols>, host: Option<&Symbols>) -> Run {
        let place_call = |trace: &[u64]| self.place_call(trace, module, host);
        Run {
            faults: record.faults.iter().filter_map(|fault| self.fault(fault, module, &place_call)).collect(),
            summary: record.summary,
            gaps: record.gaps.clone(),
            seconds: record.seconds,
            traffic: traffic_by_line(record, module),
            calls: record.calls.iter().map(|(call, trace)| (call.clone(), place_call(trace))).collect(),
            work: record.workload.clone().map(|counts| {
                let place = |stores: &Stores| module?.place(&stores.first_repeated.as_ref()?.0.trace);
                Box::new(Work { repeated_at: place(&counts.global), shared_repeated_at: place(&counts.shared), counts })
            }),
            read_surroundings: record.read_surroundings(),
            ..Run::default()
        }
    }

    /// Nothing, for a copy that turns out to fit its local variable.
    fn fault(
        &self,
        fault: &protocol::Fault,
        symbols: Option<&Symbols>,
        place_call: &dyn Fn(&[u64]) -> Option<Place>,
    ) -> Option<Fault> {
        let protocol::Fault { launch, problem, by, history } = fault;
        let place_of = |trace: &[u64]| symbols?.place(trace);
        let place = if is_in_host(fault) { place_call(&by.trace) } else { place_of(&by.trace) };
        // A library's kernel has none of the student's lines.
        let call = place.is_none().then(|| place_call(&history.launch)).flatten();
        let (is_in_library, place) = (call.is_some(), place.or(call));
        let mut reported = problem.clone();
        let variable = match problem {
            Problem::BadIndex { array_type, .. } => {
                let line = place.as_ref().and_then(|place| self.line(place)).unwrap_or_default();
                indexed_array(array_type, &line, |name| symbols?.variable(&by.trace, name))
            }
            Problem::HostOverrun { symbol: Some(symbol), .. } => symbols?.variable(&by.trace, &plain_name(symbol)),
            &Problem::LocalCopy { action, size, site, depth } => {
                let (local, room) = symbols.and_then(|symbols| symbols.local_at(site, depth)).unzip();
                let buffer_size = Some(room.unwrap_or(depth)).filter(|&room| room < size)?;
                reported = Problem::HostOverrun { action, size, buffer_size, symbol: None };
                local
            }
            Problem::Remark(_) => history.parameter.and_then(|(site, index)| symbols?.parameter(&[site], index)),
            _ => problem
                .touch()
                .filter(|_| by.thread.is_some() && !is_in_library)
                .and_then(|touch| variable(touch, &by.trace, symbols)),
        };
        let other = match problem {
            Problem::Race { earlier: other, .. } | Problem::Divergence { other, .. } => place_of(&other.trace),
            _ => None,
        };
        let present = if let Problem::MissingKernel { present, .. } = problem { &present[..] } else { &[] };
        let kernel = |(symbol, address): &(String, u64)| KernelSymbol {
            symbol: symbol.clone(),
            name: plain_name(symbol),
            place: place_of(&[*address]),
        };
        let (launch, kernels) =
            (Some(*launch).filter(|&launch| launch != u32::MAX), present.iter().map(kernel).collect());
        let related =
            history.related.iter().filter_map(|(role, trace)| Some(Related { role: *role, place: place_call(trace)? }));
        let related = related.filter(|it| !is_in_library || Some(&it.place) != place.as_ref());
        let (related, figures) = (related.collect(), history.figures.clone());
        Some(Fault {
            problem: reported,
            launch,
            thread: by.thread,
            place,
            other,
            variable,
            kernels,
            related,
            figures,
            is_in_library,
        })
    }

    fn line(&self, Place { file, line }: &Place) -> Option<String> {
        let text = match self.sources {
            Some(sources) => crate::text_of(sources, file)?,
            None => files::read_text(Path::new(file)).ok()?,
        };
        Some(text.lines().nth((*line as usize).checked_sub(1)?)?.into())
    }
}

/// A host has megabytes of debug information, of which a few lines need little.
pub(super) fn mapped(path: &Path) -> Result<Mmap> {
    // SAFETY: neither a built file nor the trace of a process that has ended is ever changed in place.
    Ok(unsafe { Mmap::map(&File::open(path)?) }?)
}

/// Whether the fault's own addresses are the host's. A wrong signature is placed in its kernel, though no thread ran.
fn is_in_host(fault: &protocol::Fault) -> bool {
    fault.by.thread.is_none() && !fault.by.trace.is_empty() && !matches!(fault.problem, Problem::Signature { .. })
}

/// The pointer or the array that an access went through.
fn variable(touch: &Touch, trace: &[u64], symbols: Option<&Symbols>) -> Option<Declared> {
    let declared = match touch.buffer {
        Buffer::Allocation { parameter } => symbols?.parameter(trace, parameter?.0),
        Buffer::Foreign { parameter } => symbols?.parameter(trace, parameter?),
        Buffer::DynamicShared => symbols?.dynamic_shared(trace),
        Buffer::Variable { ref symbol, .. } => {
            let name = plain_name(symbol);
            let found = symbols.and_then(|symbols| symbols.variable(trace, &name));
            found.or(Some(Declared { name, element: touch.size, extents: vec![0], ..Declared::default() }))
        }
        Buffer::Freed | Buffer::Heap | Buffer::Null | Buffer::OfDevice(_) => None,
    };
    declared.filter(|declared| !declared.name.is_empty())
}

/// The array of a type such as `'int [4][8]'`, if the line indexes just one such array.
fn indexed_array(array_type: &str, line: &str, find: impl Fn(&str) -> Option<Declared>) -> Option<Declared> {
    let array_type = array_type.split('\'').rfind(|part| part.contains('['))?;
    let extents: Vec<usize> =
        pattern(r"\[(\d+)\]").captures_iter(array_type).filter_map(|parts| parts[1].parse().ok()).collect();
    let mut arrays: Vec<_> = pattern(r"(\w+)\s*\[").captures_iter(line).filter_map(|parts| find(&parts[1])).collect();
    arrays.retain(|array| !extents.is_empty() && array.extents.ends_with(&extents));
    arrays.dedup_by(|a, b| a.name == b.name);
    arrays.pop().filter(|_| arrays.is_empty())
}

fn traffic_by_line(record: &Record, symbols: Option<&Symbols>) -> Vec<TrafficLine> {
    let mut sums: BTreeMap<_, Traffic> = BTreeMap::new();
    for ((trace, operation), traffic) in &record.traffic {
        let place = symbols.and_then(|symbols| symbols.place(trace));
        *sums.entry((place, *operation)).or_default() += *traffic;
    }
    let lines = sums.into_iter().map(|((place, operation), traffic)| {
        let (file, line) = place.map(|place| (place.file, place.line)).unzip();
        TrafficLine { file, line, operation, traffic }
    });
    lines.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_is_named_only_if_no_other_on_the_line_has_its_type() {
        let find = |name: &str| {
            let extents = if name == "row" { vec![16] } else { vec![4, 8] };
            Some(Declared { name: name.into(), element: 4, extents, ..Declared::default() })
        };
        let named = |line| indexed_array("'int [8]'", line, find).map(|array| array.name);
        assert_eq!(named("tile[y][x] = row[x] + tile[0][0];").as_deref(), Some("tile"));
        assert_eq!(named("tile[y][x] = halo[y][x];"), None);
    }
}
