//! Wrong only along the edges.

use super::view::{View, share};
use grader_model::finding::pattern::{Pattern, Tone, Untouched};

const WIDEST: usize = 32;

fn widest(view: &View) -> usize {
    (if view.shape.height == 1 { view.shape.width } else { view.shape.width.min(view.shape.height) } / 4).min(WIDEST)
}

pub fn find(view: &View) -> Option<Pattern> {
    let (width, height, _) = view.extents();
    // Each wrong value's distance from each side.
    let distances = |index: usize| {
        let (x, y, _) = view.place(index);
        let far = if height == 1 { WIDEST as i64 } else { 0 };
        [x, width - 1 - x, y + far, height - 1 - y + far].map(|distance| distance as usize)
    };
    let band = view
        .miswritten()
        .map(|index| distances(index).into_iter().min().unwrap_or(0) + 1)
        .max()
        .filter(|&band| band <= widest(view))?;
    let mut bands = [0; 4];
    let mut stretches = [0u8; 4];
    for distances in view.miswritten().map(distances) {
        // A corner belongs to two sides, and tells of neither.
        if let [side] = (0..4).filter(|&side| distances[side] < band).collect::<Vec<_>>()[..] {
            bands[side] = bands[side].max(distances[side] + 1);
            let (along, len) = if side < 2 { (distances[2], height) } else { (distances[0], width) };
            stretches[side] |= if height == 1 { 0xf } else { 1 << (along * 4 / len as usize) };
        }
    }
    let corners = || {
        view.miswritten()
            .map(distances)
            .map(|[left, _, top, _]| (left < band, top < band))
            .collect::<std::collections::BTreeSet<_>>()
            .len()
    };
    let only_corners = bands == [0; 4] && corners() > 1;
    // The last few places in memory also lie along an edge, but along a part of one.
    if !only_corners && !stretches.contains(&0xf) {
        return None;
    }
    let tone = match share(view.miswritten(), |index| view.error(index) < 0.0) {
        _ if view.miswritten().all(|index| view.actual[index] == 0.0) => Tone::Zero,
        0.95.. => Tone::Low,
        ..0.05 => Tone::High,
        _ => Tone::Mixed,
    };
    Some(Pattern::Border { bands, width: band, tone })
}

/// A frame that was left untouched, by its width on the left, right, top and bottom.
pub fn left_out(view: &View, bands: [usize; 4], untouched: Untouched) -> Option<Pattern> {
    let [left, right, top, bottom] = bands.map(|band| band > 0);
    let is_frame = left && right || top && bottom || left && top;
    (is_frame && bands.into_iter().max()? <= widest(view)).then_some(Pattern::UntouchedBorder { bands, untouched })
}
