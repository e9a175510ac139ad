//! Finds, in a trace, the accesses that a checker has objected to.

use crate::{
    Explanation, Recording, Who,
    story::{Element, Race, RaceSide},
};
use grader_model::{
    Finding, Located, Place,
    finding::Racers,
    protocol::{
        self, Action, Touch,
        trace::{Access, Act, BufferKind},
    },
};

/// The thread that a finding is about, and for a race or a divergence the other one.
pub(crate) fn threads(finding: Option<&Located>) -> Vec<Who> {
    let Some(found) = finding else { return Vec::new() };
    let other = match found.finding {
        Finding::Race { earlier: other, .. } | Finding::Divergence { other, .. } => other,
        _ => None,
    };
    found.thread.into_iter().chain(other).map(|at| Who::of(found.launch.unwrap_or(0) as usize, at)).collect()
}

pub(crate) fn blocks(finding: Option<&Located>) -> Vec<(u32, u64)> {
    threads(finding).into_iter().map(|who| (who.launch as u32, who.block)).collect()
}

/// The buffer that a finding's access hit or came nearest to.
pub(crate) fn touched<'a>(run: &Recording, found: &'a Located) -> Option<(u32, &'a Touch)> {
    let touch = &found.finding.access()?.touch;
    let setup = &run.launches.get(found.launch? as usize)?.setup;
    let buffer = match &touch.buffer {
        protocol::Buffer::Allocation { parameter } => setup.arguments.get((*parameter)?.0).copied()??.0,
        protocol::Buffer::DynamicShared => *setup.shared.last()?,
        protocol::Buffer::Variable { symbol, .. } => {
            let kinds = [BufferKind::Variable(symbol.clone()), BufferKind::Shared(Some(symbol.clone()))];
            run.buffers.iter().position(|buffer| kinds.contains(&buffer.kind))? as u32
        }
        _ => return None,
    };
    Some((buffer, touch))
}

impl Explanation<'_> {
    pub(crate) fn race(&self) -> Option<Race> {
        let (run, found) = (self.run, self.question.finding.as_ref()?);
        let Finding::Race { earlier_action, .. } = found.finding else { return None };
        let (&[one, other], (buffer, touch)) = (&threads(Some(found))[..], touched(run, found)?) else { return None };
        let racers = found.racers()?;
        let orders = |it: &Access| it.act == Act::Barrier || it.act == Act::WarpFunction && racers == Racers::Lanes;
        // Each access that fits, with the number of barriers before it.
        let candidates = |who: Who, action: Action, place: &Option<Place>| {
            let accesses = run.accesses_of(who);
            let fits = |it: &Access| {
                let overlaps = i64::from(it.offset) < touch.offset + touch.size as i64
                    && touch.offset < i64::from(it.offset + it.size);
                it.buffer == buffer
                    && overlaps
                    && (it.act == Act::Read) == (action == Action::Read)
                    && run.place(it.site) == *place
            };
            let side = |at: usize| RaceSide {
                thread: self.actor(who, place.clone()),
                action,
                barriers: accesses[..at].iter().filter(|it| it.act == Act::Barrier).count(),
                barrier_before: accesses[..at].iter().rfind(|it| orders(it)).and_then(|it| run.place(it.site)),
                barrier_after: accesses[at..].iter().find(|it| orders(it)).and_then(|it| run.place(it.site)),
            };
            Vec::from_iter((0..accesses.len()).filter(|&at| fits(&accesses[at])).take(1024).map(side))
        };
        let (firsts, seconds) =
            (candidates(one, touch.action, &found.place()), candidates(other, earlier_action, &found.other));
        let mut pairs = firsts.iter().flat_map(|first| seconds.iter().map(move |second| [second, first]));
        let sides =
            pairs.find(|[one, other]| racers == Racers::Blocks || one.barriers == other.barriers)?.map(RaceSide::clone);
        let element = Element { buffer: run.name(buffer), index: touch.offset as usize / run.buffer(buffer).element() };
        Some(Race { element, sides, spans_blocks: racers == Racers::Blocks })
    }
}
