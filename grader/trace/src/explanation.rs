//! Joins what is asked with the run that has followed it.

use crate::{
    Inputs, Output, Recording, Reference, Story, Who,
    history::{END, History, Origin},
    incident,
    reach::{Leaf, Reach, Walker},
    reference::Comparison,
    spans::{Spans, split},
    story::{Actor, Element, Filler, Read, Sketch, Spot},
};
use grader_model::{Data, Located, Place};
use std::collections::{BTreeMap, BTreeSet};

/// All of it is as the survey has shown it.
pub struct Question<'a> {
    pub output: Option<Output>,
    /// The index of the value to be explained.
    pub value: Option<usize>,
    /// The first finding, if it is about a thread.
    pub finding: Option<Located>,
    pub given: &'a [Data],
    pub reference: Option<&'a Reference>,
}

impl Question<'_> {
    /// The first wrong value, or else the one that the finding is about, or else the first.
    pub fn usual_value(&self, survey: &Recording) -> Option<usize> {
        let output = self.output.as_ref()?;
        let touched = || {
            let (buffer, touch) = incident::touched(survey, self.finding.as_ref()?)?;
            output.value_at(buffer, touch.offset.try_into().ok()?)
        };
        Some(output.first_wrong(0..output.data.shape.values()).or_else(touched).unwrap_or(0))
    }
}

pub struct Explanation<'a> {
    pub survey: &'a Recording,
    pub run: &'a Recording,
    pub question: &'a Question<'a>,
    pub inputs: Inputs,
    pub(crate) history: History<'a>,
}

impl<'a> Explanation<'a> {
    pub fn new(survey: &'a Recording, run: &'a Recording, question: &'a Question<'a>) -> Self {
        let inputs = Inputs::new(survey, question.given, question.output.as_ref().map(|output| output.data.shape));
        Self { survey, run, question, inputs, history: History::of_accesses(run) }
    }

    pub(crate) fn actor(&self, who: Who, place: Option<Place>) -> Actor {
        let (shape, (file, line)) = (self.run.thread(who), place.map(|place| (place.file, place.line)).unzip());
        let kernel = self.run.launches[who.launch].setup.kernel.clone();
        Actor { kernel, launch: who.launch, block: shape.block, thread: shape.thread, file, line, shape }
    }

    pub(crate) fn spot(&self, output: &Output, value: usize) -> Spot {
        let (shape, pixel) = (output.data.shape, value / output.data.shape.channels);
        Spot { at: [pixel % shape.width, pixel / shape.width], channel: value % shape.channels }
    }

    /// The bytes of a value, unless this run has ended before it got them.
    pub(crate) fn bytes_of(&self, output: &Output, value: usize) -> Option<(u32, std::ops::Range<usize>)> {
        output.bytes_of(value).filter(|(download, _)| (*download as usize) < self.run.buffers.len())
    }

    /// The last access that has written a value, with the buffer and the offset that it wrote.
    pub fn writer(&self, output: &Output, value: usize) -> Option<(usize, u32, usize)> {
        let (download, bytes) = self.bytes_of(output, value)?;
        let writes = bytes.filter_map(|offset| match self.history.origin(download, offset, END) {
            Origin::Write { number, buffer, offset } => Some((number as usize, buffer, offset)),
            _ => None,
        });
        writes.rev().max_by_key(|&(number, ..)| number)
    }

    /// How many threads have written there in the launch of this access. `blocks` are the followed ones.
    pub(crate) fn writers(
        &self,
        (access, buffer, offset): (usize, u32, usize),
        blocks: &[(usize, u64, std::ops::Range<usize>)],
    ) -> usize {
        let block_of = |access: usize| blocks.partition_point(|(.., accesses)| accesses.end <= access);
        let launch = blocks.get(block_of(access)).map(|block| block.0);
        let writes = self.history.writes(buffer, offset, access as u32 + 1).rev().map(|it| it as usize);
        let in_launch = writes.take_while(|&it| blocks.get(block_of(it)).map(|block| block.0) == launch);
        BTreeSet::from_iter(in_launch.map(|it| (block_of(it), self.run.accesses[it].thread))).len()
    }

    pub(crate) fn comparison(&self, output: &Output) -> Option<Comparison<'a>> {
        self.question.reference?.compared_with(output, &self.inputs, self.run.is_exact)
    }

    pub fn story(&self) -> Story {
        let story = Story { race: self.race(), ..Story::default() };
        let Some((output, value)) = self.question.output.as_ref().zip(self.question.value) else { return story };
        let Spot { at, channel } = self.spot(output, value);
        let write = self.writer(output, value);
        let writer = write.and_then(|(access, ..)| {
            Some(self.actor(self.run.maker(access)?, self.run.place(self.run.accesses[access].site)))
        });
        let mut story = Story {
            at: Some(at),
            channel,
            value: Some(Output::value_in(&output.data, value)),
            expected: output.expected.as_ref().map(|expected| Output::value_in(expected, value)),
            writers: write.map_or(0, |write| self.writers(write, &Vec::from_iter(self.run.followed()))),
            filler: writer.is_none().then(|| self.filler(output, value)),
            nearest: (!output.is_written(value)).then(|| self.nearest(output, value)).flatten(),
            writer,
            ..story
        };
        self.add_reads(&mut story, output, value);
        story
    }

    fn filler(&self, output: &Output, value: usize) -> Filler {
        let Some((download, bytes)) = output.bytes_of(value) else { return Filler::Host };
        match History::of_accesses(self.survey).origin(download, bytes.start, END) {
            Origin::Upload { call, .. } => Filler::Upload(self.survey.calls[call].place.clone()),
            Origin::Fill { call, .. } => Filler::Fill(self.survey.calls[call].place.clone()),
            Origin::Fresh => Filler::Nothing,
            Origin::Write { .. } | Origin::Untraced { .. } => Filler::Untraced,
        }
    }

    fn add_reads(&self, story: &mut Story, output: &Output, value: usize) {
        let walk = |(download, bytes)| Walker::new(self.run, &self.inputs).leaves(download, bytes);
        let (leaves, stores) = self.bytes_of(output, value).map(walk).unwrap_or_default();
        let launch_of = |node: &u32| self.run.calls.partition_point(|call| call.nodes <= *node);
        story.launches = BTreeSet::from_iter(stores.iter().map(launch_of)).len();
        story.complete =
            !self.run.is_cut && leaves.iter().all(|leaf| !self.inputs.all[split(leaf.position).0].is_computed);

        // Of several reads of one element, one whose value is used counts.
        let mut reads = BTreeMap::new();
        for leaf in &leaves {
            let (input, offset) = split(leaf.position);
            let kept =
                reads.entry((input, offset / self.inputs.all[input].element)).or_insert((leaf.is_tested, leaf.site));
            *kept = (*kept).min((leaf.is_tested, leaf.site));
        }
        let read = |((input, index), (tested, site)): ((usize, usize), (bool, Option<u32>))| Read {
            element: Element { buffer: self.inputs.all[input].name.clone(), index },
            line: site.and_then(|site| self.run.place(site)).map(|place| place.line),
            tested,
        };
        story.reads = reads.into_iter().map(read).collect();

        let spans = |is_tested: bool| {
            let chosen = leaves.iter().filter(|leaf| leaf.is_tested == is_tested);
            chosen.map(|&Leaf { position, .. }| position..position + 1).collect::<Spans>()
        };
        let reach = Reach { data: spans(false), tested: spans(true) };
        let comparison = self.comparison(output).filter(|_| story.complete && output.bytes_of(value).is_some());
        let (missing, extra) = comparison.map(|it| it.of(value, &reach)).unwrap_or_default();
        story.missing = missing.as_ref().map(|spans| self.elements(spans));
        story.extra = extra.as_ref().map(|spans| self.elements(spans));
        story.sketches =
            self.sketches([reach.data.union(&reach.tested), missing.unwrap_or_default(), extra.unwrap_or_default()]);
    }

    /// The units that the spans touch, each as its input and its index.
    fn units(&self, spans: &Spans, size_of: impl Fn(&crate::Input) -> usize) -> Vec<(usize, usize)> {
        let mut units = Vec::new();
        for range in spans.iter() {
            let ((input, start), len) = (split(range.start), (range.end - range.start) as usize);
            let size = size_of(&self.inputs.all[input]);
            units.extend((start / size..(start + len).div_ceil(size)).map(|index| (input, index)));
        }
        units.dedup();
        units
    }

    fn elements(&self, spans: &Spans) -> Vec<Element> {
        let units = self.units(spans, |input| input.element).into_iter();
        units.map(|(input, index)| Element { buffer: self.inputs.all[input].name.clone(), index }).collect()
    }

    fn sketches(&self, sets: [Spans; 3]) -> Vec<Sketch> {
        let sets = sets.map(|spans| self.units(&spans, |input| input.shape.channels * input.shape.element.size()));
        let sketch = |number: usize| {
            let input = &self.inputs.all[number];
            let marks = sets.each_ref().map(|set| set.iter().filter(|it| it.0 == number).map(|it| it.1).collect());
            Sketch { name: input.name.clone(), width: input.shape.width, height: input.shape.height, marks }
        };
        BTreeSet::from_iter(sets.iter().flatten().map(|&(input, _)| input)).into_iter().map(sketch).collect()
    }
}
