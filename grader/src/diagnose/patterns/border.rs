//! Wrong only along the edges.

use super::view::{View, share};
use crate::{
    diagnose::{Finding, Kind},
    words::{count, list},
};

const SIDES: [&str; 4] = ["left", "right", "top", "bottom"];
const WIDEST: usize = 32;

fn widest(view: &View) -> usize {
    (if view.shape.height == 1 { view.shape.width } else { view.shape.width.min(view.shape.height) } / 4).min(WIDEST)
}

pub fn find(view: &View) -> Option<Finding> {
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
    let place = match bands {
        [0, 0, 0, 0] if corners() > 1 => format!("within {} of the corners", count(band, view.noun())),
        // The last few places in memory also lie along an edge, but along a part of one.
        _ if !stretches.contains(&0xf) => return None,
        _ => format!("in {}", describe(view, bands)),
    };
    let (darker, black) = (
        share(view.miswritten(), |index| view.error(index) < 0.0),
        view.miswritten().all(|index| view.actual[index] == 0.0),
    );
    let (tone, advice) = match darker {
        _ if black => (
            Some(if view.is_picture() { "black" } else { "zero" }),
            "Places near an edge get no result of their own. They need the same work as the rest, with the neighbours that exist.",
        ),
        0.95.. => (
            Some(if view.is_picture() { "darker" } else { "too low" }),
            "Neighbours outside the image count as zero, or are skipped and still counted in the divisor.",
        ),
        ..0.05 => (
            Some(if view.is_picture() { "brighter" } else { "too high" }),
            "Near an edge, more neighbours are added than are counted.",
        ),
        _ => (
            None,
            "The test for neighbours outside the image differs from the task's: clamped or wrapped where they should be skipped (or the reverse), `>` for `>=`, or a test on the flat index that lets a row run into the next.",
        ),
    };
    let message = format!("it is wrong only {place}{}", tone.map(|tone| format!(", {tone}")).unwrap_or_default());
    Some(
        Finding::new(Kind::Border, message)
            .advise(advice)
            .measure("width", band)
            .measure("tone", tone.unwrap_or("mixed")),
    )
}

/// A frame that was left untouched, by its width on each side.
pub fn left_out(view: &View, bands: [usize; 4], rest: &str) -> Option<Finding> {
    let (band, [left, right, top, bottom]) = (bands.into_iter().max()?, bands.map(|band| band > 0));
    let advice =
        "The guard sends threads near an edge away. They must still store a result, from the neighbours that exist.";
    let finding = Finding::new(Kind::Border, format!("{} is {rest}", describe(view, bands)))
        .advise(advice)
        .measure("width", band);
    (band <= widest(view) && (left && right || top && bottom || left && top)).then_some(finding)
}

fn describe(view: &View, bands: [usize; 4]) -> String {
    let used: Vec<_> = (0..4).filter(|&side| bands[side] > 0).collect();
    let widths = || used.iter().map(|&side| bands[side]);
    let (least, most) = (widths().min().unwrap_or(0), widths().max().unwrap_or(0));
    let width = format!("{}{}", if least < most { "up to " } else { "" }, count(most, view.noun()));
    match used[..] {
        [0, 1] if view.is_flat() => format!("a run of {width} at each end"),
        [side] if view.is_flat() => format!("a run of {width} at the {}", ["start", "end"][side % 2]),
        [_, _, _, _] => format!("a band {width} wide on all four edges"),
        _ => format!(
            "a band {width} wide on the {} edge{}",
            list(&used.iter().map(|&side| SIDES[side]).collect::<Vec<_>>()),
            if used.len() > 1 { "s" } else { "" }
        ),
    }
}
