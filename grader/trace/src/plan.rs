//! Chooses the blocks to follow. This is a backward slice over the bytes that each block has used in the survey.

use crate::{Output, Question, Recording, Window, incident, nearest, recording::moved};
use grader_model::{
    Shape,
    protocol::trace::{Block, HostCall, MOST_ACCESSES, Orders},
};
use rangemap::RangeSet;
use std::{collections::BTreeSet, ops::Range};

/// The most accesses that are followed for one value.
const MOST_FOR_A_VALUE: u64 = 4_000_000;

/// How much of the output is to be followed.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Just the launch that has written the value last.
    Writer,
    Value,
    /// The largest window around the value that has at most this many values, and needs at most this many accesses.
    Window {
        values: usize,
        accesses: u64,
    },
}

pub struct Plan {
    pub orders: Orders,
    pub window: Option<Window>,
}

/// A launch's number and a block's index.
type Key = (u32, u64);

/// The blocks that some bytes depend on, latest first, each with its cost.
pub(crate) fn behind(survey: &Recording, seeds: &[(u32, Range<usize>)], wanted: &BTreeSet<Key>) -> Vec<(Key, u64)> {
    let (mut needed, mut found) = (vec![RangeSet::new(); survey.buffers.len()], Vec::new());
    seeds.iter().for_each(|(buffer, range)| needed[*buffer as usize].insert(range.clone()));
    let need = |needed: &mut [RangeSet<usize>], block: &Block| {
        block.reads.iter().for_each(|(buffer, range)| needed[*buffer as usize].insert(range.clone()));
    };
    for call in survey.calls.iter().rev() {
        match &call.call {
            HostCall::Copy(it) => {
                let (from, target) = (survey.source(it), &mut needed[it.to.buffer as usize]);
                let parts: Vec<_> =
                    target.iter().flat_map(|range| moved(it, it.to, from.unwrap_or(it.to), range.clone())).collect();
                parts.iter().for_each(|(part, _)| target.remove(part.clone()));
                if let Some(from) = from {
                    needed[from.buffer as usize]
                        .extend(parts.into_iter().map(|(part, start)| start..start + part.len()));
                }
            }
            HostCall::Launch(_) => {
                let (launch, mut chosen) = (&survey.launches[call.launches], Vec::new());
                for block in launch.blocks.iter().rev() {
                    let key = (call.launches as u32, block.index);
                    if wanted.contains(&key)
                        || block.writes.iter().any(|(it, range)| needed[*it as usize].overlaps(range))
                    {
                        need(&mut needed, block);
                        chosen.push(block);
                        found.push((key, block.accesses + 2 * launch.threads_per_block()));
                    }
                }
                // Earlier launches matter only for what these blocks have read.
                let writes = chosen.iter().flat_map(|block| &block.writes);
                writes.for_each(|(buffer, range)| needed[*buffer as usize].remove(range.clone()));
                chosen.into_iter().for_each(|block| need(&mut needed, block));
            }
            _ => {}
        }
    }
    found
}

/// Half of the window, cut across its longer side, with the pixel as near to its middle as can be.
fn halved(window: Window, shape: Shape, pixel: usize) -> Window {
    let (width, height) = match window.width > window.height {
        true => (window.width.div_ceil(2), window.height),
        false => (window.width, window.height.div_ceil(2)),
    };
    let start = |at: usize, len: usize, whole: usize| at.saturating_sub(len / 2).min(whole - len);
    let (x, y) = (start(pixel % shape.width, width, shape.width), start(pixel / shape.width, height, shape.height));
    Window { x, y, width, height }
}

impl Plan {
    pub fn new(survey: &Recording, question: &Question, scope: Scope) -> Self {
        let mut wanted = BTreeSet::from_iter(incident::blocks(question.finding.as_ref()));
        let focus = question.output.as_ref().zip(question.value);
        if let Some((output, value)) =
            focus.filter(|(output, value)| !output.is_written(*value) && scope != Scope::Writer)
        {
            wanted.extend(nearest::blocks(survey, output, value));
        }
        let (mut window, mut blocks) = match focus {
            Some((output, value)) => largest_window(survey, output, value, &wanted, scope),
            None => (None, behind(survey, &[], &wanted)),
        };
        if let Scope::Window { accesses, .. } = scope {
            let launches = (0..).zip(&survey.launches);
            let all = launches.flat_map(|(number, it)| {
                it.blocks.iter().map(move |block| ((number, block.index), block.accesses + 2 * it.threads_per_block()))
            });
            if all.clone().map(|(_, cost)| cost).sum::<u64>() <= accesses {
                blocks = all.collect();
            }
        }
        let (all, last_launch, mut spent) = (blocks.len(), blocks.first().map(|((launch, _), _)| *launch), 0);
        blocks.sort_by_key(|(key, _)| !wanted.contains(key));
        blocks.retain(|&((launch, _), cost)| {
            let is_first = spent == 0;
            spent += cost;
            is_first && cost <= MOST_ACCESSES as u64
                || spent <= MOST_FOR_A_VALUE.max(scope.accesses())
                    && (scope != Scope::Writer || Some(launch) == last_launch)
        });
        // The other blocks must run if they compute something for these.
        let only_until = (blocks.len() == all).then(|| last_call(survey, question.output.as_ref(), &blocks));
        window = window.filter(|_| matches!(scope, Scope::Window { .. }));
        Self {
            orders: Orders { followed: blocks.into_iter().map(|(key, _)| key).collect(), only_until, perturbed: None },
            window,
        }
    }

    /// Whether the run that has followed this plan took the same course as the survey.
    ///
    /// It does not if the host acts on what the other blocks compute, or if its input is random.
    pub fn was_kept(&self, survey: &Recording, question: &Question, run: &Recording) -> bool {
        let calls = self.orders.only_until.unwrap_or(survey.calls.len());
        let same_calls = run.calls.len() >= calls
            && survey.calls.iter().zip(&run.calls).all(|(one, other)| match (&one.call, &other.call) {
                (HostCall::Launch(one), HostCall::Launch(other)) => {
                    (one.grid_dim, one.block_dim, &one.arguments) == (other.grid_dim, other.block_dim, &other.arguments)
                }
                (one, other) => one == other,
            });
        let same_values = question.output.as_ref().zip(question.value).is_none_or(|(output, value)| {
            let mut rows = self.window.into_iter().flat_map(|window| window.rows(output.data.shape));
            output.is_repeated(survey, run, value..value + 1) && rows.all(|row| output.is_repeated(survey, run, row))
        });
        same_calls && same_values
    }
}

impl Scope {
    fn accesses(self) -> u64 {
        if let Self::Window { accesses, .. } = self { accesses } else { 0 }
    }
}

fn largest_window(
    survey: &Recording,
    output: &Output,
    value: usize,
    wanted: &BTreeSet<Key>,
    scope: Scope,
) -> (Option<Window>, Vec<(Key, u64)>) {
    let shape = output.data.shape;
    let Scope::Window { values, accesses } = scope else {
        return (None, behind(survey, &Vec::from_iter(output.bytes_of(value)), wanted));
    };
    let cost = |blocks: &[(Key, u64)]| blocks.iter().map(|(_, cost)| cost).sum::<u64>();
    // Where the one value needs more than is allowed, its neighbours may come at little more.
    let alone = cost(&behind(survey, &Vec::from_iter(output.bytes_of(value)), wanted));
    let allowed = accesses.max((alone + alone / 4).min(MOST_FOR_A_VALUE));
    let mut window = Window::whole(shape);
    loop {
        let pixels = window.width * window.height;
        // In a prefix sum, the values before this one may cost far more than those after it.
        let pixel = value / shape.channels;
        let x = (pixel % shape.width).min(shape.width - window.width);
        for window in [window, Window { x, ..window }] {
            if pixels * shape.channels <= values || pixels == 1 {
                let seeds: Vec<_> = window.rows(shape).flat_map(|row| output.ranges_of(row)).collect();
                let blocks = behind(survey, &seeds, wanted);
                if cost(&blocks) <= allowed || pixels == 1 {
                    return (Some(window), blocks);
                }
            }
        }
        window = halved(window, shape, pixel);
    }
}

/// How many calls it takes to run these blocks, and to download the output.
fn last_call(survey: &Recording, output: Option<&Output>, blocks: &[(Key, u64)]) -> usize {
    let downloads = Vec::from_iter(output.into_iter().flat_map(|it| it.ranges_of(0..it.data.shape.values())));
    let copies = survey.transfers().filter(|(_, it)| downloads.iter().any(|(download, _)| *download == it.to.buffer));
    let launches = blocks.iter().map(|&((launch, _), _)| survey.launches[launch as usize].call);
    copies.map(|(call, _)| call).chain(launches).max().map_or(0, |last| last + 1)
}
