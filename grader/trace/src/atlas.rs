//! All that a page needs to draw a run. `report/templates/explain/data.js` describes the same fields as types.
//!
//! Long lists of numbers are *columns*: each entry is the difference from the one before, which compresses well.

use crate::{
    Explanation, Output, Who, Window, incident,
    reach::Walker,
    spans::{Spans, split},
};
use grader_model::{
    Data, Place, Shape,
    data::is_picture,
    protocol::trace::{Access, BufferKind},
};
use serde::Serialize;
use std::{collections::BTreeMap, ops::Range};

/// The most values that the page gets of one input.
const MOST_VALUES: usize = 120_000;
/// An input is cut to the pixels that are marked in it, and this many around them.
const MARGIN: usize = 8;

#[derive(Serialize)]
pub struct Atlas {
    pub output: Option<Results>,
    /// The buffers by their numbers, and then the inputs. Those that nothing shown refers to are left out.
    pub panels: BTreeMap<usize, Panel>,
    pub launches: Vec<Launch>,
    pub sites: Vec<Option<Place>>,
    pub accesses: Accesses,
    /// Three columns: each request's pieces, sectors and conflicts.
    pub requests: [Column; 3],
    pub incident: Option<Incident>,
    /// The threads that came nearest to the value.
    pub nearest: Vec<Who>,
}

#[derive(Default)]
pub struct Column(Vec<i64>, i64);

impl Column {
    fn push(&mut self, value: i64) {
        self.0.push(value - std::mem::replace(&mut self.1, value));
    }
}

impl Serialize for Column {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

/// A buffer or an input, in rows.
#[derive(Serialize)]
pub struct Panel {
    pub name: String,
    pub is_shared: bool,
    pub is_picture: bool,
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    /// The bytes of one value, and those that one index steps over.
    pub size: usize,
    pub element: usize,
    /// The part that there are values for.
    pub window: Window,
    pub values: Option<Vec<Number>>,
}

/// JSON has no numbers that are not finite.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Number {
    Whole(i64),
    Single(f32),
    Other(String),
}

/// Each list has one entry for each value in the window.
#[derive(Serialize)]
pub struct Results {
    pub panel: Panel,
    pub expected: Option<Vec<Number>>,
    /// The index of the value to start with, in the whole output.
    pub chosen: usize,
    /// 0 for right, 1 for wrong, and 2 for never written.
    pub states: Vec<u8>,
    /// The index of the access that wrote it, or -1.
    pub writers: Column,
    pub writer_counts: Vec<usize>,
    /// For reads, missing and extra: the number of combs, or -1 where that is not known.
    pub comb_counts: [Vec<i32>; 3],
    /// For the same three: five columns, with each comb's panel, first byte, length, step and count.
    pub combs: [[Column; 5]; 3],
}

#[derive(Serialize)]
pub struct Launch {
    pub kernel: String,
    pub grid_dim: [u32; 3],
    pub block_dim: [u32; 3],
    pub place: Option<Place>,
    /// Each traced block's index, and where its accesses start and end.
    pub blocks: Vec<[u64; 3]>,
}

#[derive(Default, Serialize)]
pub struct Accesses {
    pub acts: Vec<u8>,
    pub threads: Column,
    pub sites: Column,
    pub buffers: Vec<u32>,
    /// Each counts from the last access to the same buffer.
    pub offsets: Vec<i64>,
    pub sizes: Vec<u32>,
    /// The index of its request, or -1.
    pub requests: Column,
}

/// What a checker has objected to.
#[derive(Serialize)]
pub struct Incident {
    pub threads: Vec<Who>,
    pub places: Vec<Place>,
    /// The buffer, the offset and the size of the access.
    pub touch: Option<(u32, i64, usize)>,
}

fn numbers(bytes: &[u8], shape: Shape, window: Window) -> Option<Vec<Number>> {
    let size = shape.element.size();
    let rows: Option<Vec<_>> = window.rows(shape).map(|row| bytes.get(row.start * size..row.end * size)).collect();
    let number = |value: f64| match value {
        _ if value.fract() == 0.0 && value.abs() < 1e15 => Number::Whole(value as i64),
        _ if (value as f32).is_finite() => Number::Single(value as f32),
        _ => Number::Other(format!("{value:e}")),
    };
    Some(Data { shape, bytes: rows?.concat() }.values().into_iter().map(number).collect())
}

impl Panel {
    fn new(name: String, shape: Shape, element: usize, window: Window, bytes: Option<&[u8]>) -> Self {
        let Shape { width, height, channels, .. } = shape;
        let values = bytes.and_then(|bytes| numbers(bytes, shape, window));
        let (is_picture, size) = (is_picture(shape), shape.element.size());
        Self { name, is_shared: false, is_picture, width, height, channels, size, element, window, values }
    }
}

/// The smallest rectangle of a shape that holds a range of its bytes, with a margin.
fn around(shape: Shape, bytes: &[Range<usize>]) -> Window {
    let (pixel, mut xs, mut ys) = (shape.channels * shape.element.size(), (usize::MAX, 0), (usize::MAX, 0));
    for range in bytes {
        let [first, last] = [range.start, range.end - 1].map(|offset| (offset / pixel).min(shape.pixels() - 1));
        let [left, right] = if first / shape.width == last / shape.width {
            [first, last].map(|it| it % shape.width)
        } else {
            [0, shape.width - 1]
        };
        (xs, ys) = ((xs.0.min(left), xs.1.max(right)), (ys.0.min(first / shape.width), ys.1.max(last / shape.width)));
    }
    let side = |(first, last): (usize, usize), whole: usize| {
        let start = first.min(last).saturating_sub(MARGIN);
        (start, (last + 1 + MARGIN).min(whole) - start)
    };
    let ((x, width), (y, height)) = (side(xs, shape.width), side(ys, shape.height));
    Window { x, y, width, height }
}

impl Explanation<'_> {
    /// With at most `most` accesses, unless the blocks that matter most have more.
    pub fn atlas(&self, window: Option<Window>, most: usize) -> Atlas {
        let story = self.story();
        let nearest =
            story.nearest.iter().flat_map(|it| &it.threads).map(|it| Who::of(it.thread.launch, it.thread.shape));
        let nearest = Vec::from_iter(nearest);
        let mut first = incident::threads(self.question.finding.as_ref());
        first.extend(story.writer.iter().map(|it| Who::of(it.launch, it.shape)).chain(nearest.clone()));

        let mut blocks = Vec::from_iter(self.run.followed());
        blocks.reverse();
        blocks.sort_by_key(|(launch, block, _)| !first.iter().any(|who| (who.launch, who.block) == (*launch, *block)));
        let mut spent = 0;
        blocks.retain(|(.., accesses)| {
            spent += accesses.len();
            spent == accesses.len() || spent <= most
        });
        blocks.sort_by_key(|(.., accesses)| accesses.start);

        let launch = |it: &crate::Launch| Launch {
            kernel: it.setup.kernel.clone(),
            grid_dim: it.setup.grid_dim,
            block_dim: it.setup.block_dim,
            place: self.survey.calls[it.call].place.clone(),
            blocks: Vec::new(),
        };
        let mut atlas = Atlas {
            output: None,
            panels: BTreeMap::new(),
            launches: self.survey.launches.iter().map(launch).collect(),
            sites: self.run.sites.iter().map(|(_, place)| place.clone()).collect(),
            accesses: Accesses::default(),
            requests: Default::default(),
            incident: self.incident(),
            nearest,
        };
        let mut used = BTreeMap::new();
        let kept = self.add_accesses(&mut atlas, &blocks, most, &mut used);
        if let (Some(output), Some(chosen), Some(window)) = (&self.question.output, self.question.value, window) {
            atlas.output = Some(self.results(output, chosen, window, &kept, &mut used));
        }
        if let Some((buffer, ..)) = atlas.incident.as_ref().and_then(|incident| incident.touch) {
            used.entry(buffer as usize).or_default();
        }
        atlas.panels = used.into_iter().map(|(number, bytes)| (number, self.panel(number, &bytes))).collect();
        atlas
    }

    fn incident(&self) -> Option<Incident> {
        let found = self.question.finding.as_ref()?;
        let touch = incident::touched(self.survey, found).map(|(buffer, touch)| (buffer, touch.offset, touch.size));
        let mut threads = incident::threads(Some(found));
        threads.retain(|who| who.launch < self.survey.launches.len());
        Some(Incident { threads, places: found.places().collect(), touch })
    }

    /// Returns each access's index in the atlas, or -1. `used` gets the bytes that they touch.
    fn add_accesses(
        &self,
        atlas: &mut Atlas,
        blocks: &[(usize, u64, Range<usize>)],
        most: usize,
        used: &mut Used,
    ) -> Vec<i64> {
        let (mut kept, mut request_of) = (vec![-1; self.run.accesses.len()], vec![usize::MAX; self.run.accesses.len()]);
        for (request, (_, accesses)) in self.run.requests.iter().enumerate() {
            accesses
                .iter()
                .filter_map(|&it| Some(it as usize).filter(|&it| it < kept.len()))
                .for_each(|it| request_of[it] = request);
        }
        let (mut numbers, mut listed) = (vec![-1; self.run.requests.len()], 0);
        let mut offsets = vec![0; self.run.buffers.len().max(1)];
        let columns = &mut atlas.accesses;
        for (launch, block, accesses) in blocks {
            let start = columns.acts.len();
            // Of a block that is too long, the end is kept, as that is where values are written.
            for index in accesses.clone().skip(accesses.len().saturating_sub(most)) {
                let Access { act, thread, site, buffer, offset, size } = self.run.accesses[index];
                kept[index] = columns.acts.len() as i64;
                columns.acts.push(act as u8);
                columns.threads.push(thread.into());
                columns.sites.push(site.into());
                columns.buffers.push(buffer);
                let last =
                    offsets.get_mut(buffer as usize).map_or(0, |last| std::mem::replace(last, i64::from(offset)));
                columns.offsets.push(i64::from(offset) - last);
                columns.sizes.push(size);
                if size > 0 {
                    note_use(used, buffer as usize, offset as usize..offset as usize + size as usize);
                }
                if let Some(number) = numbers.get_mut(request_of[index]).filter(|number| **number < 0) {
                    let cost = self.run.requests[request_of[index]].0;
                    let figures = [cost.requests, cost.sectors, cost.conflicts];
                    atlas.requests.iter_mut().zip(figures).for_each(|(column, figure)| column.push(figure as i64));
                    (*number, listed) = (listed, listed + 1);
                }
                columns.requests.push(numbers.get(request_of[index]).copied().unwrap_or(-1));
            }
            if let Some(launch) = atlas.launches.get_mut(*launch) {
                launch.blocks.push([*block, start as u64, columns.acts.len() as u64]);
            }
        }
        kept
    }

    fn results(&self, output: &Output, chosen: usize, window: Window, kept: &[i64], used: &mut Used) -> Results {
        let (shape, name) = (output.data.shape, self.survey.name(output.source));
        let mut results = Results {
            panel: Panel::new(name, shape, shape.element.size(), window, Some(&output.data.bytes)),
            expected: output.expected.as_ref().and_then(|expected| numbers(&expected.bytes, shape, window)),
            chosen,
            states: Vec::new(),
            writers: Column::default(),
            writer_counts: Vec::new(),
            comb_counts: Default::default(),
            combs: Default::default(),
        };
        let (mut walker, comparison) = (Walker::new(self.run, &self.inputs), self.comparison(output));
        let blocks = Vec::from_iter(self.run.followed());
        for value in window.rows(shape).flatten() {
            let (write, is_wrong) = (self.writer(output, value), output.is_wrong(value));
            results.states.push(if is_wrong && !output.is_written(value) { 2 } else { is_wrong.into() });
            results.writers.push(write.map_or(-1, |(access, ..)| kept[access]));
            results.writer_counts.push(write.map_or(0, |write| self.writers(write, &blocks)));
            let reach = self.bytes_of(output, value).and_then(|(download, bytes)| walker.reach(download, bytes));
            let (missing, extra) =
                comparison.as_ref().zip(reach.as_ref()).map(|(it, reach)| it.of(value, reach)).unwrap_or_default();
            let reads = reach.map(|reach| reach.data.union(&reach.tested));
            for (kind, spans) in [reads, missing, extra].into_iter().enumerate() {
                let combs = spans.as_ref().map(Spans::combs);
                results.comb_counts[kind].push(combs.as_ref().map_or(-1, |combs| combs.len() as i32));
                for comb in combs.into_iter().flatten() {
                    let (input, start) = split(comb.start);
                    let figures = [input as u64, start as u64, comb.len, comb.step, comb.count];
                    results.combs[kind].iter_mut().zip(figures).for_each(|(column, figure)| column.push(figure as i64));
                    note_use(used, input, start..start + (comb.step * (comb.count - 1) + comb.len) as usize);
                }
            }
        }
        results
    }

    /// A buffer is shown in the rows, and with the values, of the input or the output that fills it.
    fn panel(&self, number: usize, used: &[Range<usize>]) -> Panel {
        let own = &self.inputs.all[number];
        let fills =
            |it: &&crate::Input| !it.is_computed && it.buffer == own.buffer && it.shape.bytes() == own.shape.bytes();
        let input = if own.is_computed { self.inputs.all.iter().find(fills).unwrap_or(own) } else { own };
        let buffer = self.survey.buffer(own.buffer);
        let is_written = || {
            self.survey.launches.iter().flat_map(|it| &it.blocks).flat_map(|it| &it.writes).any(|it| it.0 == own.buffer)
        };
        let is_overwritten = || self.survey.transfers().filter(|(_, it)| it.to.buffer == own.buffer).count() > 1;
        let contents = self.inputs.contents(input, self.survey, self.question.given);
        let contents = contents.filter(|_| !own.is_computed || !is_written() && !is_overwritten());
        let shape = match (&buffer.kind, &buffer.declared) {
            (BufferKind::Shared(_), Some((declared, _))) if declared.extents.len() > 1 => {
                let (row, width) = (buffer.shape(buffer.len), declared.extents[declared.extents.len() - 1].max(1));
                Shape { width, height: row.width / width, ..row }
            }
            (BufferKind::Shared(_), _) => buffer.shape(buffer.len),
            _ => input.shape,
        };
        let window = if shape.values() <= MOST_VALUES { Window::whole(shape) } else { around(shape, used) };
        let contents = contents.filter(|_| window.width * window.height * shape.channels <= MOST_VALUES);
        Panel { is_shared: buffer.is_shared(), ..Panel::new(own.name.clone(), shape, own.element, window, contents) }
    }
}

/// Ranges of the bytes of each panel.
type Used = BTreeMap<usize, Vec<Range<usize>>>;

fn note_use(used: &mut Used, panel: usize, bytes: Range<usize>) {
    let ranges = used.entry(panel).or_default();
    match ranges.last_mut() {
        Some(last) if (last.start..=last.end).contains(&bytes.start) => last.end = last.end.max(bytes.end),
        _ => ranges.push(bytes),
    }
}
