//! What the events of one process say about each of its runs, kept in bounded memory.

use grader_model::{
    Shape,
    protocol::{
        Breakage, Call, Event, Fault, Gap, HostError, Operation, Problem, Summary, Traffic, Workload, seal::Seal,
    },
};
use std::collections::BTreeMap;

/// No list of a run grows past this. Repeats are merged in a report, so the first ones say all that matters.
const MOST_KEPT: usize = 100_000;
/// A case has no more outputs than this, be they a host's or a program's files.
pub const MOST_OUTPUTS: usize = 256;
/// The host crate reads a clock before a run and after it.
const OWN_CLOCK_READS: usize = 2;

/// One run, still in addresses.
#[derive(Default)]
pub struct Record {
    pub has_returned: bool,
    /// The name and the shape that the host gave each output. A lone one has no name.
    pub outputs: Vec<(Option<String>, Shape)>,
    pub wrote_outside: Option<String>,
    pub seconds: f64,
    pub error: Option<HostError>,
    pub summary: Option<Summary>,
    pub broken: Option<Breakage>,
    pub faults: Vec<Fault>,
    /// The indices of the faults that are only suspected.
    suspects: Vec<usize>,
    seal: Option<Seal>,
    pub gaps: Vec<Gap>,
    /// The sum over all launches, for each trace in the kernel.
    pub traffic: BTreeMap<(Vec<u64>, Operation), Traffic>,
    /// Each call with its trace in the host.
    pub calls: Vec<(Call, Vec<u64>)>,
    /// That of the busiest launch.
    pub workload: Option<Workload>,
    clock_reads: usize,
    looked_around: bool,
}

/// There is one record for each run that began, and always at least one.
pub struct Records {
    pub runs: Vec<Record>,
    /// How many runs have begun.
    pub begun: usize,
    asked: usize,
    /// How many of the device's first events have all arrived, if it was to sign them.
    pub unbroken: Option<u64>,
}

impl Records {
    pub fn new(asked: usize) -> Self {
        Self { runs: vec![Record::default()], begun: 0, asked, unbroken: None }
    }

    /// Whether a run claims to have ended, though the device does not vouch that it was checked as asked.
    pub fn has_broken_seal(&self, run: usize, checked: bool) -> bool {
        let (record, Some(unbroken)) = (&self.runs[run], self.unbroken) else { return false };
        let vouches = |(seal, summary): (Seal, Summary)| {
            seal.events <= unbroken && seal.launches == summary.launches && !(checked && seal.has_unchecked_launch)
        };
        record.summary.is_some() && (self.begun > self.asked || !record.seal.zip(record.summary).is_some_and(vouches))
    }

    pub fn add(&mut self, event: Event) {
        self.begun += usize::from(matches!(event, Event::Began { .. }));
        if self.begun <= self.asked {
            let index = self.begun.saturating_sub(1);
            self.runs.resize_with(index + 1, Record::default);
            self.runs[index].add(event);
        }
    }
}

impl Record {
    fn add(&mut self, event: Event) {
        match event {
            Event::Opening | Event::Began { .. } | Event::Progress { .. } | Event::Covered(_) => {}
            Event::Named { name, shape } if self.outputs.len() < MOST_OUTPUTS => self.outputs.push((Some(name), shape)),
            Event::Returned { shape, seconds } => {
                self.outputs.extend(shape.map(|shape| (None, shape)));
                (self.has_returned, self.seconds) = (true, seconds);
            }
            Event::WroteOutside(path) => self.wrote_outside = Some(path),
            Event::Failed(error) => _ = self.error.get_or_insert(error),
            Event::Ended(summary) => self.summary = Some(summary),
            Event::Broken(breakage) => _ = self.broken.get_or_insert(breakage),
            Event::Fault(fault) => {
                // A host may go on from any number of refused calls, and those must not crowd out a later fault.
                let is_refusal = matches!(fault.problem, Problem::Refused { .. });
                if self.faults.len() < if is_refusal { MOST_KEPT / 2 } else { MOST_KEPT } {
                    self.faults.push(fault);
                }
            }
            Event::Suspected(fault) if self.faults.len() < MOST_KEPT => {
                self.suspects.push(self.faults.len());
                self.faults.push(fault);
            }
            Event::Settled => self.suspects.drain(..).rev().for_each(|index| _ = self.faults.remove(index)),
            Event::Sealed(seal) => self.seal = Some(seal),
            Event::Limited(gap) if self.gaps.len() < MOST_KEPT => self.gaps.push(gap),
            Event::Called { call, trace } if self.calls.len() < MOST_KEPT => self.calls.push((call, trace)),
            Event::Suspected(_) | Event::Limited(_) | Event::Called { .. } | Event::Named { .. } => {}
            Event::Counted(counts) => {
                for count in counts {
                    let place = (count.trace, count.operation);
                    if self.traffic.len() < MOST_KEPT || self.traffic.contains_key(&place) {
                        *self.traffic.entry(place).or_default() += count.traffic;
                    }
                }
            }
            Event::Worked(workload) => self.workload = Some(*workload),
            Event::ReadClock => self.clock_reads += 1,
            Event::ReadSurroundings => self.looked_around = true,
        }
    }

    pub fn read_surroundings(&self) -> bool {
        self.looked_around || self.clock_reads > OWN_CLOCK_READS
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use grader_model::protocol::Count;

    fn began() -> Event {
        Event::Began { device: String::new() }
    }

    #[test]
    fn the_traffic_of_many_launches_takes_one_entry() {
        let traffic = Traffic { accesses: 32, ..Traffic::default() };
        let count = Count { trace: vec![7], operation: Operation::GlobalLoad, traffic };
        let mut records = Records::new(1);
        (0..1000).for_each(|_| records.add(Event::Counted(vec![count.clone()])));
        assert_eq!(records.runs[0].traffic.values().map(|sum| sum.accesses).collect::<Vec<_>>(), [32_000]);
    }

    #[test]
    fn only_a_third_read_of_the_clock_in_one_run_counts() {
        let mut records = Records::new(2);
        for reads in [2, 3, 0] {
            records.add(began());
            (0..reads).for_each(|_| records.add(Event::ReadClock));
        }
        assert_eq!(records.runs.iter().map(Record::read_surroundings).collect::<Vec<_>>(), [false, true]);
    }
}
