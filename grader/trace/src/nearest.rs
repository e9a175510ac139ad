//! For a value that no thread has written: the threads that came nearest.

use crate::{
    Explanation, Output, Recording, Who, plan,
    recording::flatten,
    story::{Element, Glimpse, Nearest},
};
use grader_model::protocol::trace::{Access, Act};
use rangemap::RangeSet;
use std::collections::BTreeSet;

/// The nearest written value, and the step along each axis that leads from it towards `value`.
fn nearest_written(output: &Output, value: usize) -> Option<(usize, [i64; 2])> {
    let shape = output.data.shape;
    let row = shape.width * shape.channels;
    let above = (1..=value / row).map(|rows| value - rows * row).find(|&it| output.is_written(it));
    let below = (value..shape.values()).step_by(row).find(|&it| output.is_written(it));
    let [before, after] = output.written_around(value);
    let in_line = [(before, 1), (after, -1)]
        .map(|(it, step)| it.map(|it| (it, [step, 0], it.abs_diff(value).div_ceil(shape.channels))));
    let in_column = [(above, 1), (below, -1)].map(|(it, step)| it.map(|it| (it, [0, step], it.abs_diff(value) / row)));
    // The values before it go first, as a launch that falls short is the commonest cause.
    let nearest = in_line.into_iter().chain(in_column).flatten().min_by_key(|&(.., distance)| distance)?;
    Some((nearest.0, nearest.1))
}

/// The last launch that was given the output, or else the last of all.
fn last_launch(run: &Recording, output: &Output) -> Option<usize> {
    let is_given = |it: &crate::Launch| it.setup.arguments.iter().flatten().any(|&(buffer, _)| buffer == output.source);
    run.launches.iter().rposition(is_given).or(run.launches.len().checked_sub(1))
}

pub(crate) fn blocks(survey: &Recording, output: &Output, value: usize) -> Vec<(u32, u64)> {
    let Some((written, _)) = nearest_written(output, value) else {
        return Vec::from_iter(last_launch(survey, output).map(|launch| (launch as u32, 0)));
    };
    let writers = plan::behind(survey, &Vec::from_iter(output.bytes_of(written)), &BTreeSet::new());
    let Some(&((launch, block), _)) = writers.first() else { return Vec::new() };
    let across = i64::from(survey.launches[launch as usize].setup.grid_dim[0]);
    let around = [0, 1, -1, across, -across].into_iter().filter_map(|step| block.checked_add_signed(step));
    around.map(|block| (launch, block)).collect()
}

/// The thread that is one step away in the whole grid, if there is one.
fn beside(run: &Recording, who: Who, step: [i64; 2]) -> Option<Who> {
    let mut at = run.thread(who);
    for (axis, step) in step.into_iter().enumerate() {
        let size = i64::from(at.block_dim[axis]);
        let place = i64::from(at.block[axis]) * size + i64::from(at.thread[axis]) + step;
        (0..size * i64::from(at.grid_dim[axis])).contains(&place).then_some(())?;
        (at.block[axis], at.thread[axis]) = ((place / size) as u32, (place % size) as u32);
    }
    Some(Who { block: flatten(at.block, at.grid_dim), thread: flatten(at.thread, at.block_dim) as u16, ..who })
}

fn overlap(launch: &crate::Launch, buffer: u32) -> f64 {
    let writes = launch.blocks.iter().flat_map(|block| &block.writes).filter(|(it, _)| *it == buffer);
    let ranges = || writes.clone().map(|(_, range)| range.clone());
    let distinct: usize = RangeSet::from_iter(ranges()).iter().map(|range| range.len()).sum();
    ranges().map(|range| range.len()).sum::<usize>() as f64 / distinct.max(1) as f64
}

impl Explanation<'_> {
    fn glimpse(&self, who: Who) -> Option<Glimpse> {
        let (run, accesses) = (self.run, self.run.accesses_of(who));
        let is_write = |it: &&Access| matches!(it.act, Act::Write | Act::Atomic) && !run.buffer(it.buffer).is_shared();
        let element = |it: &Access| Element {
            buffer: run.name(it.buffer),
            index: it.offset as usize / run.buffer(it.buffer).element(),
        };
        let mut wrote: Vec<_> = accesses.iter().filter(is_write).map(element).collect();
        wrote.dedup();
        let left = run.place(accesses.iter().find(|it| it.act == Act::End)?.site);
        Some(Glimpse { thread: self.actor(who, left), wrote })
    }

    pub(crate) fn nearest(&self, output: &Output, value: usize) -> Option<Nearest> {
        let Some((written, step)) = nearest_written(output, value) else {
            let first = Who { launch: last_launch(self.run, output)?, block: 0, thread: 0 };
            return Some(Nearest {
                written: None,
                threads: vec![self.glimpse(first)?],
                is_at_edge: false,
                overlap: 1.0,
            });
        };
        let (access, buffer, _) = self.writer(output, written)?;
        let writer = self.run.maker(access)?;
        let is_flat = self.run.thread(writer).grid_dim[1] * self.run.thread(writer).block_dim[1] == 1;
        let onward = if is_flat { [step[0] + step[1], 0] } else { step };
        let neighbour = |step: [i64; 2]| self.glimpse(beside(self.run, writer, step)?);
        // Threads need not lie as the values do, so an idle one or the launch's end counts along either axis.
        let steps = if is_flat { vec![onward] } else { vec![onward, [onward[1], onward[0]]] };
        let idle = steps.iter().copied().filter_map(neighbour).find(|it| it.wrote.is_empty());
        let is_in_same_pixel = written / output.data.shape.channels == value / output.data.shape.channels;
        let is_at_edge =
            idle.is_none() && !is_in_same_pixel && steps.iter().any(|&it| beside(self.run, writer, it).is_none());
        let next = idle.or_else(|| neighbour(onward).filter(|_| !is_in_same_pixel && !is_at_edge));
        let threads = [self.glimpse(writer)?].into_iter().chain(next).collect();
        let overlap = overlap(self.survey.launches.get(writer.launch)?, buffer);
        Some(Nearest { written: Some(self.spot(output, written)), threads, is_at_edge, overlap })
    }
}
