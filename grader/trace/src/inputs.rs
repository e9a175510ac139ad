//! Names what the host has uploaded in a way that does not depend on how it did so, so that two programs compare.

use crate::{Recording, spans::position};
use grader_model::{
    Data, Shape,
    protocol::{digest, trace::BufferKind},
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// A shorter upload could be found in an input by chance.
const SHORTEST_PART: usize = 64;
/// A larger upload is not searched for, and gets no digest, as no reference is stored for one.
const LARGEST_COMPARED: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Key {
    /// One of the case's own inputs.
    Given(usize),
    /// Other bytes, by their digest and by how many buffers got the same before.
    Other(u64, usize),
    /// A buffer that blocks have written which were not followed, or one that is too large.
    Unknown,
}

pub struct Input {
    pub name: String,
    /// The bytes that one index steps over.
    pub element: usize,
    pub shape: Shape,
    /// The buffer on the device that it is named after.
    pub buffer: u32,
    /// Whether a trail ends here only because it was followed no further.
    pub is_computed: bool,
    pub(crate) key: Key,
    /// The upload that holds all of it, unless the case does.
    upload: Option<u32>,
}

/// The buffers on the device come first, by their numbers, to stand for what untraced blocks have written.
pub struct Inputs {
    pub all: Vec<Input>,
    /// If the host gives the kernels no data, what launches have written before this call is the input.
    pub(crate) made_before: Option<usize>,
    /// For each upload's buffer: its input, and the offset there.
    uploads: Vec<Option<(usize, usize)>>,
}

/// Where `part` lies in `whole`, at best at `hint`.
pub(crate) fn locate(whole: &[u8], part: &[u8], hint: usize) -> Option<usize> {
    let is_at = |offset: &usize| whole.get(*offset..).is_some_and(|rest| rest.starts_with(part));
    let may_search = part.len() >= SHORTEST_PART && whole.len() <= LARGEST_COMPARED;
    [hint, 0].into_iter().find(is_at).or_else(|| may_search.then(|| memchr::memmem::find(whole, part))?)
}

impl Inputs {
    /// An input with as many elements as `like` has pixels gets its rows.
    pub fn new(survey: &Recording, given: &[Data], like: Option<Shape>) -> Self {
        let plain = |buffer: u32, len: usize| {
            let (source, name) = (survey.buffer(buffer), survey.name(buffer));
            let shape = crate::output::in_rows_like(source.shape(len), like);
            Input { name, element: source.element(), shape, buffer, is_computed: true, key: Key::Unknown, upload: None }
        };
        let is_on_host = |kind: &BufferKind| matches!(kind, BufferKind::Upload { .. } | BufferKind::Download);
        let on_device =
            |(number, it): (u32, &crate::Buffer)| plain(number, if is_on_host(&it.kind) { 0 } else { it.len });
        let all = (0..).zip(&survey.buffers).map(on_device).collect();
        let mut inputs = Self { all, made_before: None, uploads: vec![None; survey.buffers.len()] };
        let blocks = survey.launches.iter().flat_map(|launch| &launch.blocks);
        let mut results = BTreeSet::from_iter(blocks.flat_map(|block| &block.writes).map(|&(buffer, _)| buffer));
        results.extend(survey.transfers().filter_map(|(_, it)| Some(it.from?.buffer)));
        for (_, transfer) in survey.transfers() {
            // A fill, or an upload of zeros, only clears a buffer that is written or copied from. Elsewhere it is an input.
            let is_result = results.contains(&transfer.to.buffer);
            let Some(from) = transfer.from else {
                inputs.all[transfer.to.buffer as usize].is_computed = is_result;
                continue;
            };
            let (upload, target) = (survey.buffer(from.buffer), named_target(survey, transfer.to.buffer));
            let clears = is_result && upload.contents.iter().all(|&byte| byte == 0);
            if upload.kind != (BufferKind::Upload { same_as: None }) || clears {
                continue;
            }
            let hint = if transfer.height == 1 { transfer.to.offset } else { 0 };
            let (key, offset) = inputs.identify(&upload.contents, given, target, hint);
            let known = inputs.all.iter().position(|input| input.key == key && key != Key::Unknown);
            let number = known.unwrap_or_else(|| {
                let mut input = Input { key, is_computed: false, ..plain(target, offset + upload.len) };
                match key {
                    Key::Given(index) => input.shape = given[index].shape,
                    _ => input.upload = Some(from.buffer).filter(|_| offset == 0),
                }
                inputs.all.push(input);
                inputs.all.len() - 1
            });
            inputs.uploads[from.buffer as usize] = Some((number, offset));
        }
        if given.is_empty() && inputs.all.iter().all(|input| input.is_computed) {
            let reads = |launch: &crate::Launch| launch.blocks.iter().any(|block| !block.reads.is_empty());
            if let Some(first) = survey.launches.iter().position(reads) {
                inputs.made_before = Some(survey.launches[first].call);
                for (buffer, _) in survey.launches[..first].iter().flat_map(|it| &it.blocks).flat_map(|it| &it.writes) {
                    inputs.all[*buffer as usize].is_computed = false;
                }
            }
        }
        inputs
    }

    /// Of two inputs with the same bytes, each goes to a buffer of its own.
    fn identify(&self, bytes: &[u8], given: &[Data], target: u32, hint: usize) -> (Key, usize) {
        let is_anothers = |key: Key| self.all.iter().any(|input| input.key == key && input.buffer != target);
        let found = |(index, data): (usize, &Data)| Some((Key::Given(index), locate(&data.bytes, bytes, hint)?));
        if let Some(found) = given.iter().enumerate().filter_map(found).min_by_key(|&(key, _)| is_anothers(key)) {
            return found;
        } else if bytes.len() > LARGEST_COMPARED {
            return (Key::Unknown, hint);
        }
        let digest = digest(bytes) ^ hint as u64;
        ((0..).map(|nth| Key::Other(digest, nth)).find(|&key| !is_anothers(key)).unwrap_or(Key::Unknown), hint)
    }

    pub(crate) fn position(&self, upload: u32, offset: usize) -> Option<u64> {
        self.uploads.get(upload as usize).copied()?.map(|(input, start)| position(input, start + offset))
    }

    /// An upload that holds this byte of an input, and the offset there.
    pub(crate) fn upload_of(&self, survey: &Recording, input: usize, offset: usize) -> Option<(u32, usize)> {
        (0..)
            .zip(&self.uploads)
            .filter_map(|(upload, known)| {
                let (_, start) = known.filter(|&(number, _)| number == input)?;
                Some((upload, offset.checked_sub(start).filter(|&offset| offset < survey.buffer(upload).len)?))
            })
            .last()
    }

    pub(crate) fn contents<'a>(&self, input: &Input, survey: &'a Recording, given: &'a [Data]) -> Option<&'a [u8]> {
        match input.key {
            Key::Given(index) => Some(&given[index].bytes),
            _ => input.upload.map(|upload| &survey.buffer(upload).contents[..]),
        }
    }
}

/// The buffer itself if a kernel names it, or else the first named one that it is copied to.
fn named_target(survey: &Recording, buffer: u32) -> u32 {
    let copies = survey.transfers().filter(|(_, it)| it.from.is_some_and(|from| from.buffer == buffer));
    let mut candidates = [buffer].into_iter().chain(copies.map(|(_, it)| it.to.buffer));
    candidates.find(|&it| survey.buffer(it).declared.is_some()).unwrap_or(buffer)
}
