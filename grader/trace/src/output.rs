//! Finds the downloads that the output is made of, and what they tell of its values.

use crate::{Recording, inputs::locate, recording::moved};
use grader_model::{
    Data, Expected, POISONS, Shape, Tolerance,
    protocol::trace::{BufferKind, HostCall, Transfer},
};
use rangemap::{RangeMap, RangeSet};
use serde::Serialize;
use std::{ops::Range, sync::Arc};

/// A rectangle of an output's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Window {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Window {
    pub fn whole(shape: Shape) -> Self {
        Self { x: 0, y: 0, width: shape.width, height: shape.height }
    }

    /// The values of each of its rows.
    pub fn rows(self, shape: Shape) -> impl Iterator<Item = Range<usize>> {
        let firsts = (self.y..self.y + self.height).map(move |y| y * shape.width + self.x);
        firsts.map(move |first| first * shape.channels..(first + self.width) * shape.channels)
    }
}

pub struct Output {
    /// The buffer on the device that it comes from.
    pub source: u32,
    pub data: Arc<Data>,
    pub expected: Option<Arc<Data>>,
    pub tolerance: Tolerance,
    /// If not, the host makes the case's output itself, and this is the last thing that it got from the device.
    pub is_the_cases: bool,
    /// For ranges of values: their download, and the offset there that value 0 would have.
    pieces: RangeMap<usize, (u32, isize)>,
    /// The bytes of a download for each pixel, which may have more channels than the output.
    stride: usize,
    /// The values that a kernel has written.
    written: RangeSet<usize>,
}

/// Gives one row the rows of another shape, if that has as many pixels or values.
pub(crate) fn in_rows_like(row: Shape, like: Option<Shape>) -> Shape {
    match like {
        Some(like) if row.width == like.pixels() => Shape { width: like.width, height: like.height, ..row },
        Some(like) if row.values() == like.values() => Shape { element: row.element, ..like },
        _ => row,
    }
}

/// The downloads, latest first, each as its number and its transfer.
fn downloads(survey: &Recording) -> impl Iterator<Item = (u32, &Transfer)> {
    let transfers = survey.transfers().rev().map(|(_, transfer)| (transfer.to.buffer, transfer));
    transfers.filter(|&(buffer, it)| survey.buffer(buffer).kind == BufferKind::Download && it.from.is_some())
}

impl Output {
    /// `returned` is what the run handed back for `expected`. `width` is the user's word on the length of a row.
    pub fn find(
        survey: &Recording,
        expected: Option<&Expected>,
        returned: Option<Arc<Data>>,
        width: Option<usize>,
    ) -> Option<Self> {
        let of_case = match (returned, expected) {
            (Some(data), _) => Self::of_returned(survey, data),
            (None, Some(expected)) => Self::left_by_fault(survey, expected.data.shape),
            (None, None) => None,
        };
        let mut output = of_case.or_else(|| Self::last_result(survey, width))?;
        if let Some(expected) = expected.filter(|it| output.is_the_cases && it.data.shape == output.data.shape) {
            (output.expected, output.tolerance) = (Some(expected.data.clone()), expected.tolerance);
        }
        let computed = computed_bytes(survey);
        for (values, &(download, base)) in output.pieces.iter() {
            for bytes in computed[download as usize].iter() {
                let [start, end] = [bytes.start, bytes.end].map(|offset| (offset as isize - base).max(0) as usize);
                let run = output.values_before(start, false).max(values.start)
                    ..output.values_before(end, true).min(values.end);
                output.written.extend((!run.is_empty()).then_some(run));
            }
        }
        Some(output)
    }

    /// How many values end within this many bytes, or with `counts_partial` start there.
    fn values_before(&self, bytes: usize, counts_partial: bool) -> usize {
        let (Shape { element, channels, .. }, rest) = (self.data.shape, bytes % self.stride);
        let in_pixel = if counts_partial { rest.div_ceil(element.size()) } else { rest / element.size() };
        bytes / self.stride * channels + in_pixel.min(channels)
    }

    fn new(transfer: &Transfer, data: Arc<Data>, base: isize, stride: usize) -> Option<Self> {
        let pieces =
            (data.shape.values() > 0).then(|| [(0..data.shape.values(), (transfer.to.buffer, base))].into())?;
        let (source, tolerance, written) = (transfer.from?.buffer, Tolerance::default(), RangeSet::new());
        Some(Self { source, data, expected: None, tolerance, is_the_cases: true, pieces, stride, written })
    }

    fn of_returned(survey: &Recording, data: Arc<Data>) -> Option<Self> {
        let (shape, size) = (data.shape, data.shape.element.size());
        let pixel = shape.channels * size;
        for (download, transfer) in downloads(survey) {
            let contents = &survey.buffer(download).contents;
            if let Some(offset) = locate(contents, &data.bytes, 0) {
                return Self::new(transfer, data, offset as isize, pixel);
            }
            let stride = contents.len() / shape.pixels().max(1);
            let has_each_pixel =
                || contents.chunks(stride).zip(data.bytes.chunks(pixel)).all(|(it, own)| it.starts_with(own));
            if (pixel + 1..=4 * size).contains(&stride) && contents.len() == stride * shape.pixels() && has_each_pixel()
            {
                return Self::new(transfer, data, 0, stride);
            }
        }
        let (mut pieces, mut last) = (RangeMap::new(), None);
        for (download, transfer) in Vec::from_iter(downloads(survey)).into_iter().rev() {
            let contents = &survey.buffer(download).contents;
            if let Some(offset) =
                locate(&data.bytes, contents, transfer.from?.offset).filter(|_| contents.len() >= size)
            {
                let values = offset.div_ceil(size)..(offset + contents.len()) / size;
                pieces.extend((!values.is_empty()).then_some((values, (download, -(offset as isize)))));
                last = Some(transfer);
            }
        }
        Some(Self { pieces, ..Self::new(last?, data, 0, pixel)? })
    }

    /// The argument of a launch that faulted, which has the output's size and is most likely to be written.
    fn left_by_fault(survey: &Recording, shape: Shape) -> Option<Self> {
        let (download, transfer) =
            Self::likeliest(survey).filter(|&(download, _)| survey.buffer(download).len == shape.bytes())?;
        let data = Data { shape, bytes: survey.buffer(download).contents.clone() };
        Self::new(transfer, data.into(), 0, shape.channels * shape.element.size())
    }

    /// The last download of something that a kernel has written, or else of something that the host has not.
    fn likeliest(survey: &Recording) -> Option<(u32, &Transfer)> {
        let computed = computed_bytes(survey);
        let is_uploaded = |buffer: u32| {
            let is_upload = |it: &Transfer| {
                it.from.is_some_and(|from| matches!(survey.buffer(from.buffer).kind, BufferKind::Upload { .. }))
            };
            survey.transfers().any(|(_, it)| it.to.buffer == buffer && is_upload(it))
        };
        let is_computed = |&(download, _): &(u32, &Transfer)| !computed[download as usize].is_empty();
        let is_fresh = |(_, it): &(u32, &Transfer)| it.from.is_some_and(|from| !is_uploaded(from.buffer));
        downloads(survey)
            .find(is_computed)
            .or_else(|| downloads(survey).find(is_fresh))
            .or_else(|| downloads(survey).next())
    }

    fn last_result(survey: &Recording, width: Option<usize>) -> Option<Self> {
        let (download, transfer) = Self::likeliest(survey)?;
        let (source, contents) = (transfer.from?.buffer, &survey.buffer(download).contents);
        let row = survey.buffer(source).shape(contents.len());
        let pixel = row.channels * row.element.size();
        let row_bytes = if transfer.height > 1 { Some(transfer.width) } else { row_bytes(survey, source) };
        let width = width.or(row_bytes.filter(|bytes| bytes.is_multiple_of(pixel)).map(|bytes| bytes / pixel));
        let width = width.filter(|&width| width > 0 && row.width.is_multiple_of(width)).unwrap_or(row.width);
        let shape = Shape { width, height: row.width / width.max(1), ..row };
        let data = Data { shape, bytes: contents[..shape.bytes()].to_vec() };
        Some(Self { is_the_cases: false, ..Self::new(transfer, data.into(), 0, pixel)? })
    }

    /// The download that holds a value, and its bytes there. The host has made the other values itself.
    pub(crate) fn bytes_of(&self, value: usize) -> Option<(u32, Range<usize>)> {
        let (Shape { element, channels, .. }, &(download, base)) = (self.data.shape, self.pieces.get(&value)?);
        let start = (value / channels * self.stride + value % channels * element.size()).checked_add_signed(base)?;
        Some((download, start..start + element.size()))
    }

    pub(crate) fn ranges_of(&self, values: Range<usize>) -> impl Iterator<Item = (u32, Range<usize>)> {
        self.pieces.overlapping(values.clone()).filter_map(move |(piece, _)| {
            let (download, first) = self.bytes_of(piece.start.max(values.start))?;
            Some((download, first.start..self.bytes_of(piece.end.min(values.end) - 1)?.1.end))
        })
    }

    pub fn is_written(&self, value: usize) -> bool {
        self.written.contains(&value)
    }

    /// The nearest written values before this one and after it.
    pub(crate) fn written_around(&self, value: usize) -> [Option<usize>; 2] {
        let before = self.written.overlapping(0..value + 1).next_back().map(|run| run.end - 1);
        [before, self.written.overlapping(value..usize::MAX).next().map(|run| run.start)]
    }

    pub fn value_in(data: &Data, value: usize) -> f64 {
        let size = data.shape.element.size();
        let shape = Shape { width: 1, height: 1, channels: 1, ..data.shape };
        Data { shape, bytes: data.bytes[value * size..][..size].to_vec() }.values()[0]
    }

    /// Without a reference, only a value that no kernel has written counts as wrong.
    pub fn is_wrong(&self, value: usize) -> bool {
        let Some(expected) = &self.expected else { return !self.is_written(value) };
        let size = self.data.shape.element.size();
        let [own, right] = [&self.data, expected].map(|data| &data.bytes[value * size..][..size]);
        let has_tolerance =
            self.data.shape.element.is_float() || self.tolerance.absolute + self.tolerance.relative > 0.0;
        let is_near = || self.tolerance.accepts(Self::value_in(&self.data, value), Self::value_in(expected, value));
        let is_poison = || own.iter().all(|&byte| byte == POISONS[0]) && !self.is_written(value);
        own != right && !(has_tolerance && is_near()) || is_poison() && self.bytes_of(value).is_some()
    }

    pub fn first_wrong(&self, mut values: Range<usize>) -> Option<usize> {
        match self.expected {
            Some(_) => values.find(|&value| self.is_wrong(value)),
            None => self.written.gaps(&values).next().map(|gap| gap.start),
        }
    }

    /// The value that holds this byte of a buffer on the device, if the output is downloaded from there.
    pub(crate) fn value_at(&self, buffer: u32, offset: usize) -> Option<usize> {
        Some(self.values_before(offset, false))
            .filter(|&value| buffer == self.source && value < self.data.shape.values())
    }

    /// Whether another run has downloaded the same bytes for these values.
    pub(crate) fn is_repeated(&self, survey: &Recording, other: &Recording, values: Range<usize>) -> bool {
        self.ranges_of(values).all(|(download, bytes)| {
            let theirs = other.buffers.get(download as usize).and_then(|buffer| buffer.contents.get(bytes.clone()));
            theirs == survey.buffer(download).contents.get(bytes)
        })
    }
}

/// The distance between the rows that the first block of a two-dimensional launch has written.
fn row_bytes(survey: &Recording, buffer: u32) -> Option<usize> {
    let launches = survey.launches.iter().rev().filter(|it| it.setup.block_dim[1] > 1);
    launches.filter_map(|launch| launch.blocks.first()).find_map(|block| {
        let starts: Vec<_> =
            block.writes.iter().filter(|(it, _)| *it == buffer).map(|(_, range)| range.start).collect();
        let distance = starts.get(1)? - starts[0];
        starts.windows(2).all(|pair| pair[1] - pair[0] == distance).then_some(distance)
    })
}

/// For each buffer, the bytes that hold what a kernel has written, at the end of the run.
fn computed_bytes(survey: &Recording) -> Vec<RangeSet<usize>> {
    let mut computed = vec![RangeSet::new(); survey.buffers.len()];
    for call in &survey.calls {
        match &call.call {
            HostCall::Launch(_) => {
                let writes = survey.launches[call.launches].blocks.iter().flat_map(|block| &block.writes);
                writes.for_each(|(buffer, range)| computed[*buffer as usize].insert(range.clone()));
            }
            HostCall::Copy(it) => {
                let carried: Vec<_> = survey
                    .source(it)
                    .into_iter()
                    .flat_map(|from| {
                        computed[from.buffer as usize]
                            .iter()
                            .flat_map(move |range| moved(it, from, it.to, range.clone()))
                    })
                    .collect();
                let target = &mut computed[it.to.buffer as usize];
                moved(it, it.to, it.to, 0..usize::MAX / 2).for_each(|(row, _)| target.remove(row));
                target.extend(carried.into_iter().map(|(part, start)| start..start + part.len()));
            }
            _ => {}
        }
    }
    computed
}
