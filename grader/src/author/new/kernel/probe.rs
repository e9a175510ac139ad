//! Finds how a solved kernel is to be called, by running it on the CPU device and watching what it writes.
//!
//! The probe's host makes every buffer an input, and returns each that the kernel may write. Those are far larger than
//! the kernel needs, and it runs twice with other values in them. What has changed in either run was written.

use super::{
    candidates, cpp_host,
    plan::{Launch, Plan, Reading, Side, Sides, Start, Written, setting},
    prototype::{Layout, Prototype},
};
use crate::check;
use anyhow::{Result, bail};
use grader_backend::{Backends, Machine, Subject};
use grader_model::{CPP_HOST, Case, Data, Element, Exercise, Form, Goal, Shape, Sources, Unjudged, data::random};
use grader_report::{summary, text};
use grader_sys::pattern;
use std::{collections::BTreeMap, sync::Arc};

const SECONDS: f64 = 3.0;
/// No two sides, and no two counts of blocks, are the same in these.
const RAGGED: [Sides; 2] = [Sides(283, 7, 5), Sides(11, 301, 19)];
const RAGGED_SQUARES: [Sides; 2] = [Sides(37, 37, 5), Sides(53, 53, 9)];
const RAGGED_ROWS: [Sides; 2] = [Sides(1301, 1, 5), Sides(2903, 1, 9)];
const WHOLE: [Sides; 2] = [Sides(256, 32, 64), Sides(64, 96, 32)];
const WHOLE_SQUARES: [Sides; 2] = [Sides(64, 64, 32), Sides(96, 96, 32)];
const WHOLE_ROWS: [Sides; 2] = [Sides(2048, 1, 32), Sides(6144, 1, 32)];
/// Names of a buffer whose old values are of no use, even though the kernel adds to them.
const RESULT: &str = "(?i)^(?:d_)?(?:c|p|out.*|res.*|dst|dest.*|sums?|total.*)$";

pub struct Found {
    pub plan: Plan,
    pub needs_whole_blocks: bool,
    /// The outputs whose sizes are only a guess.
    pub unsure: Vec<usize>,
}

/// What one probe did to one buffer.
#[derive(Default)]
struct Trace {
    /// The elements up to the last that was written.
    extent: usize,
    has_holes: bool,
    /// The elements that were written, without a last run of equal ones, such as idle blocks write.
    informative: usize,
    arrays: Vec<usize>,
    /// Whether what was written depends on what was there.
    is_read: bool,
}

/// For each of two sizes, the buffers that were written.
type Traces = [BTreeMap<usize, Trace>; 2];

pub struct Prober<'a> {
    prototype: &'a Prototype,
    backends: Backends<'a>,
}

/// The sources with the probe's host.
pub fn sources(prototype: &Prototype, mut sources: Sources) -> Sources {
    let reading = candidates::readings(prototype, &[]).swap_remove(0);
    let launch = candidates::launches(prototype, &reading).swap_remove(0);
    sources.set(CPP_HOST, cpp_host::written(prototype, &probing_plan(prototype, reading, launch), true));
    sources
}

fn probing_plan(prototype: &Prototype, reading: Reading, launch: Option<Launch>) -> Plan {
    let written = |buffer: usize| {
        let arrays = (0..prototype.values[buffer].arrays().len()).collect();
        (buffer, Written { start: Start::Input, size: Default::default(), channels: reading.channels, arrays })
    };
    let written = prototype.buffers().filter(|&buffer| prototype.values[buffer].is_writable()).map(written).collect();
    Plan { reading, launch, written }
}

/// As a drafted case's inputs are: floats from 0 to 1, and whole numbers from 0 to 255.
fn noise(shape: Shape, seed: usize) -> Data {
    let scale = if shape.element.is_float() { 1.0 } else { 256.0 };
    Data::from_values(shape, (0..shape.values()).map(|index| scale * random(seed as u64, index)))
}

fn sides_for(reading: &Reading, is_whole: bool) -> [Sides; 2] {
    match (reading.is_square, reading.has_rows, is_whole) {
        (true, _, false) => RAGGED_SQUARES,
        (true, _, true) => WHOLE_SQUARES,
        (_, true, false) => RAGGED,
        (_, true, true) => WHOLE,
        (_, false, false) => RAGGED_ROWS,
        (_, false, true) => WHOLE_ROWS,
    }
}

impl<'a> Prober<'a> {
    pub fn new(machine: &'a Machine, prototype: &'a Prototype, sources: &'a Sources) -> Result<Self> {
        let backends = Backends::new(machine, Subject::Exercise(sources));
        if let Some(refusal) = backends.build()?.refusals.first() {
            bail!(text!(
                "new-does-not-build",
                finding = summary(&grader_model::Finding::CompileError(refusal.clone()).into())
            ));
        }
        Ok(Self { prototype, backends })
    }

    /// The case in which these buffers are roomy, and in which the `varied` ones have other values than usual.
    fn case(&self, plan: &Plan, sides: Sides, roomy: &[usize], varied: &[usize]) -> Case {
        let Sides(width, height, inner) = sides;
        let room = 8 * (width * height).max(width * inner).max(height * inner) + 4096;
        let data = |(position, input): (usize, &super::plan::Input)| {
            let mut shape = input.shape(sides);
            if roomy.contains(&input.buffer) {
                let is_pixels = matches!(self.prototype.values[input.buffer].layout(), Some(Layout::Pixels(_)));
                shape = Shape { width: room, height: 1, channels: if is_pixels { shape.channels } else { 1 }, ..shape };
            }
            noise(shape, 2 * position + usize::from(varied.contains(&input.buffer)))
        };
        let sizes = plan.sizes(self.prototype).into_iter().map(|(name, formula)| (name, sides.value(&formula) as f64));
        let settings = plan.settings(self.prototype).into_iter().map(|value| (value.key(), setting(value)));
        let inputs = plan.inputs(self.prototype).iter().enumerate().map(data).collect();
        Case { inputs, parameters: sizes.chain(settings).collect(), ..Case::default() }
    }

    /// The outputs, unless anything goes wrong.
    fn run(&self, case: Case) -> Result<Option<BTreeMap<String, Arc<Data>>>> {
        let exercise = Exercise { form: Form::CppHost, ..Exercise::of_one_case(Goal::CheckedOutput, case, SECONDS) };
        let verdict = match check::verdict(&self.backends, &exercise) {
            Err(error) if matches!(error.downcast_ref(), Some(Unjudged::Unsupported(it)) if matches!(it.feature, grader_model::Feature::Workload { .. })) =>
            {
                return Ok(None);
            }
            verdict => verdict?,
        };
        Ok(verdict.clean_run().map(|run| run.named.clone()))
    }

    /// What the kernel does to the buffers of `roomy`. Only those of `varied` are told to be read or not.
    fn trace(
        &self,
        plan: &Plan,
        sides: Sides,
        roomy: &[usize],
        varied: &[usize],
    ) -> Result<Option<BTreeMap<usize, Trace>>> {
        let cases = [&[], varied].map(|varied| self.case(plan, sides, roomy, varied));
        let Some(first) = self.run(cases[0].clone())? else { return Ok(None) };
        let Some(second) = self.run(cases[1].clone())? else { return Ok(None) };
        let (mut traces, mut arrays_seen) = (BTreeMap::<usize, Trace>::new(), BTreeMap::<usize, usize>::new());
        for (position, input) in plan.inputs(self.prototype).iter().enumerate() {
            let array = *arrays_seen.entry(input.buffer).and_modify(|seen| *seen += 1).or_default();
            let name = self.prototype.values[input.buffer].array_name(input.member);
            let (Some(one), Some(other)) = (first.get(&name), second.get(&name)) else { continue };
            let [one, other, one_before, other_before] =
                [&**one, other, &cases[0].inputs[position], &cases[1].inputs[position]]
                    .map(|data| data.elements().collect::<Vec<_>>());
            let written: Vec<_> =
                (0..one.len()).filter(|&at| one[at] != one_before[at] || other[at] != other_before[at]).collect();
            let Some(&last) = written.last() else { continue };
            let idle = written.iter().rev().take_while(|&&at| one[at] == one[last]).count();
            let channels = cases[0].inputs[position].shape.channels;
            // A byte keeps its value by chance, in both runs, once in 65,536 times.
            let holes = last + 1 - written.len();
            let trace = traces.entry(input.buffer).or_default();
            trace.extent = trace.extent.max(last / channels + 1);
            trace.has_holes |= holes > last / 1000;
            trace.informative += written.len() - idle + 1;
            trace.is_read |= written.iter().any(|&at| one[at] != other[at]);
            trace.arrays.push(array);
        }
        Ok(Some(traces))
    }

    fn traces(&self, plan: &Plan, sides: [Sides; 2], written: &[usize]) -> Result<Option<Traces>> {
        let Some(first) = self.trace(plan, sides[0], written, written)? else { return Ok(None) };
        Ok(self.trace(plan, sides[1], written, written)?.map(|second| [first, second]))
    }

    /// The buffers that the kernel writes under the first launch that it survives, with all of them roomy.
    fn written_buffers(&self) -> Result<Option<Vec<usize>>> {
        let buffers: Vec<_> = self.prototype.buffers().collect();
        for reading in candidates::readings(self.prototype, &[]).into_iter().filter(|reading| reading.channels != 4) {
            for launch in candidates::launches(self.prototype, &reading) {
                let plan = probing_plan(self.prototype, reading.clone(), launch);
                let traces =
                    self.trace(&plan, Sides(64, if reading.has_rows { 64 } else { 1 }, 64), &buffers, &buffers)?;
                if let Some(traces) = traces.filter(|traces| !traces.is_empty() || self.prototype.result.is_some()) {
                    return Ok(Some(traces.into_keys().collect()));
                }
            }
        }
        Ok(None)
    }

    /// There is nothing if the kernel goes wrong however it is called.
    pub fn find(&self) -> Result<Option<Found>> {
        let Some(written) = self.written_buffers()? else { return Ok(None) };
        let inputs: Vec<_> = self.prototype.buffers().filter(|buffer| !written.contains(buffer)).collect();
        let mut fallback = None;
        for is_whole in [false, true] {
            for reading in candidates::readings(self.prototype, &inputs) {
                let sides = sides_for(&reading, is_whole);
                let Some((plan, traces)) = self.best_launch(reading, sides, &written)? else { continue };
                let plan = self.with_smaller_inputs(plan, sides, &written, &inputs)?;
                let found = self.conclude(plan, sides, &traces, is_whole)?;
                if found.unsure.is_empty() {
                    return Ok(Some(found));
                }
                fallback.get_or_insert(found);
            }
        }
        Ok(fallback)
    }

    /// Of the launches under which nothing goes wrong, the first that does the most.
    fn best_launch(&self, reading: Reading, sides: [Sides; 2], written: &[usize]) -> Result<Option<(Plan, Traces)>> {
        let mut best: Option<(usize, Plan, Traces)> = None;
        for launch in candidates::launches(self.prototype, &reading) {
            let plan = probing_plan(self.prototype, reading.clone(), launch);
            let Some(traces) = self.traces(&plan, sides, written)? else { continue };
            let done = traces.iter().flat_map(BTreeMap::values).map(|trace| trace.informative).sum::<usize>();
            // A few values more are chance, or the work of idle blocks.
            let does_more = best.as_ref().is_none_or(|(most, ..)| done > most + most / 200 + 2 * written.len());
            if does_more && traces.iter().all(|traces| traces.len() == written.len()) {
                best = Some((done, plan, traces));
            }
        }
        Ok(best.map(|(_, plan, traces)| (plan, traces)))
    }

    /// An input that the kernel reads only a row or a column of is a vector.
    fn with_smaller_inputs(
        &self,
        mut plan: Plan,
        sides: [Sides; 2],
        written: &[usize],
        inputs: &[usize],
    ) -> Result<Plan> {
        for &input in inputs.iter().filter(|_| inputs.len() > 1) {
            let [width, height] = plan.reading.shapes[&input];
            for side in [width, height]
                .into_iter()
                .filter(|_| height != Side::One && width != Side::Inner && height != Side::Inner)
            {
                let mut smaller = plan.clone();
                smaller.reading.shapes.insert(input, [side, Side::One]);
                if self.traces(&smaller, sides, written)?.is_some() {
                    plan = smaller;
                    break;
                }
            }
        }
        Ok(plan)
    }

    fn conclude(&self, probing: Plan, sides: [Sides; 2], traces: &Traces, needs_whole_blocks: bool) -> Result<Found> {
        let (all, mut plan, mut unsure) = (Vec::from_iter(traces[0].keys().copied()), probing.clone(), Vec::new());
        let (sizes, partial) = candidates::output_sizes(self.prototype, &plan.reading, plan.launch.as_ref());
        plan.written.clear();
        for &buffer in &all {
            let value = &self.prototype.values[buffer];
            let extents = [0, 1].map(|probe| traces[probe][&buffer].extent);
            let lengths = |[width, height]: &[String; 2], channels| {
                sides.map(|sides| sides.value(width) * sides.value(height) * channels)
            };
            let is_of_bytes = value.layout() == Some(&Layout::Numbers(Element::U8));
            let with_channels = |count: usize| {
                let channels: &[usize] = if is_of_bytes { &[1, 3, 4] } else { &[1] };
                sizes[..count].iter().flat_map(move |size| channels.iter().map(move |&channels| (size, channels)))
            };
            let exact = with_channels(sizes.len()).find(|&(size, channels)| lengths(size, channels) == extents);
            let covers = |&(size, channels): &(&[String; 2], usize)| {
                lengths(size, channels).iter().zip(extents).all(|(&length, extent)| length >= extent)
            };
            let covering = with_channels(partial)
                .filter(|it| it.1 == 1 || it.0 == &sizes[0])
                .filter(covers)
                .min_by_key(|&(size, channels)| lengths(size, channels).iter().sum::<usize>());
            let (size, channels) = exact.or(covering).unwrap_or((&sizes[0], 1));

            // The other buffers keep their values here, so that only this one's can show.
            let alone = self.trace(&probing, sides[0], &all, &[buffer])?;
            let is_read = alone.is_some_and(|traces| traces.get(&buffer).is_some_and(|trace| trace.is_read));
            let is_total = self.is_a_total(buffer);
            let trace = &traces[0][&buffer];
            let start = match () {
                () if is_read && !is_total => Start::Input,
                () if is_total || exact.is_none() || trace.has_holes || traces[1][&buffer].has_holes => Start::Zeros,
                () => Start::Unset,
            };
            let is_mostly_written = 2 * extents[0] >= lengths(size, channels)[0];
            unsure
                .extend((exact.is_none() && (covering.is_none() || !is_mostly_written && !is_read)).then_some(buffer));
            plan.written.insert(buffer, Written { start, size: size.clone(), channels, arrays: trace.arrays.clone() });
        }
        Ok(Found { plan, needs_whole_blocks, unsure })
    }

    /// Whether the kernel adds to a buffer that should start as zeros.
    fn is_a_total(&self, buffer: usize) -> bool {
        let path = &self.prototype.values[buffer].path;
        let (name, has) = (regex_lite::escape(path), |text: String| pattern(&text).is_match(&self.prototype.code));
        has(format!(r"atomic(?:Add|Inc|Max|Or|Xor)\w*\s*\([^,]*\b{name}\b"))
            || pattern(RESULT).is_match(path) && has(format!(r"\b{name}\s*\[[^;=]*\]\s*\+="))
    }

    /// What the names alone suggest, for an instructor to correct.
    pub fn likeliest(&self) -> Plan {
        let prototype = self.prototype;
        let writable = || prototype.buffers().filter(|&buffer| prototype.values[buffer].is_writable());
        let output = writable().max_by_key(|&buffer| pattern(RESULT).is_match(&prototype.values[buffer].path));
        let inputs: Vec<_> = prototype.buffers().filter(|&buffer| Some(buffer) != output).collect();
        let reading = candidates::readings(prototype, &inputs).swap_remove(0);
        let launch = candidates::launches(prototype, &reading).swap_remove(0);
        let size = candidates::output_sizes(prototype, &reading, launch.as_ref()).0.swap_remove(0);
        let mut plan = probing_plan(prototype, reading, launch);
        plan.written.retain(|&buffer, _| Some(buffer) == output);
        for (&buffer, written) in &mut plan.written {
            let start = if self.is_a_total(buffer) { Start::Zeros } else { Start::Unset };
            (written.start, written.size) = (if inputs.is_empty() { Start::Input } else { start }, size.clone());
        }
        plan
    }
}
