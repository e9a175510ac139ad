//! Which mixes of an exercise's bugs are tried.

use grader_lab::bugs::Bugs;
use grader_model::data::random;
use std::collections::BTreeSet;

/// Up to this many stages, every mix is tried. Above, as many are sampled as that many stages have.
pub const EXHAUSTIVE: usize = 6;
/// How many mixes of the stages' other bugs are sampled: so many for each such bug, up to a limit.
const VARIED_MIXES: (usize, usize) = (3, 32);

/// For each stage, one of its bugs or none.
pub type Mix = Vec<Option<usize>>;

/// Each bug's stage and number, with the mix that has no other.
pub fn alone(bugs: &Bugs) -> impl Iterator<Item = ((usize, usize), Mix)> {
    let singles =
        bugs.by_stage.iter().enumerate().flat_map(|(stage, bugs)| (0..bugs.len()).map(move |bug| (stage, bug)));
    singles.map(|(stage, bug)| {
        ((stage, bug), (0..bugs.by_stage.len()).map(|other| (other == stage).then_some(bug)).collect())
    })
}

/// The mixes of the starter's bugs, and then those that students with other bugs meet.
pub fn together(bugs: &Bugs) -> (BTreeSet<Mix>, BTreeSet<Mix>) {
    let stages = bugs.by_stage.len();
    let mix = |has: &dyn Fn(usize) -> bool| (0..stages).map(|stage| has(stage).then_some(0)).collect::<Mix>();
    let plain: BTreeSet<_> = match stages <= EXHAUSTIVE {
        true => (0..1usize << stages).map(|bits| mix(&|stage| bits >> stage & 1 == 1)).collect(),
        false => {
            let in_order = (0..stages).map(|first| mix(&|stage| stage >= first));
            in_order.chain((0..1 << EXHAUSTIVE).map(|seed| mix(&|stage| random(seed, stage) < 0.5))).collect()
        }
    };
    let others: usize = bugs.by_stage.iter().map(|bugs| bugs.len() - 1).sum();
    let varied = (0..VARIED_MIXES.1.min(VARIED_MIXES.0 * others)).map(|seed| {
        let pick = |stage: usize| (random(!seed as u64, stage) * bugs.by_stage[stage].len() as f64) as usize;
        (0..stages).map(|stage| (stage >= seed % (stages.max(2) - 1)).then(|| pick(stage))).collect::<Mix>()
    });
    let varied = varied.filter(|mix| !plain.contains(mix) && mix.iter().flatten().any(|&bug| bug > 0)).collect();
    (plain, varied)
}

pub fn all(bugs: &Bugs) -> impl Iterator<Item = Mix> {
    let (plain, varied) = together(bugs);
    [Mix::new()].into_iter().chain(alone(bugs).map(|(_, mix)| mix)).chain(plain).chain(varied)
}
