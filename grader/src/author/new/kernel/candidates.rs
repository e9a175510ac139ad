//! What a kernel's names and indices suggest: the meanings of its sizes, its launches, and the sizes of its outputs.
//!
//! Each list starts with the likeliest. Nothing here is trusted before a probe has tried it.

use super::{
    plan::{Launch, Reading, Side, is_bin_count, is_channel_count},
    prototype::{Layout, Prototype},
};
use grader_model::{Element, sizes};
use grader_sys::pattern;
use std::collections::BTreeMap;

const COLUMNS: &str = "width|columns|cols|stride|pitch";
const ROWS: &str = "height|rows";
const COUNT: &str =
    r"(?i)^(?:n|size|len|length|count|total|num.*|nb.*|n_.*|.*(?:elements|pixels|size|length|len|count)|n[A-Z].*s)$";
const MOST_BLOCK_SIZES: usize = 3;
const USUAL_THREADS: usize = 256;
const USUAL_SIDE: usize = 16;

/// A whole number that may be a size, by its name.
struct Named {
    index: usize,
    side: Option<Side>,
    /// The buffer that it is a size of, if its name says.
    owner: Option<usize>,
}

fn bare(name: &str) -> String {
    name.to_lowercase().trim_start_matches("d_").trim_start_matches("h_").replace('_', "")
}

fn named_sizes(prototype: &Prototype) -> Vec<Named> {
    let is = |name: &str, words: &str| pattern(&format!("(?i){words}")).is_match(name);
    let mut found = Vec::new();
    for (index, value) in prototype.values.iter().enumerate() {
        if value.number().is_none_or(|element| element.is_float() || element == Element::U8)
            || is_channel_count(value)
            || is_bin_count(value)
        {
            continue;
        }
        let (parent, name) =
            value.path.rsplit_once('.').map_or((None, &value.path[..]), |(parent, name)| (Some(parent), name));
        let side = match () {
            () if is(name, &format!("^(?:w|nx|ld.)$|{COLUMNS}")) => Some(Side::Width),
            () if is(name, &format!("^(?:h|ny)$|{ROWS}")) => Some(Side::Height),
            () if pattern(COUNT).is_match(name) => Some(Side::Area),
            () if is(name, "^(?:[mkpl]|inner|common|depth|dim)$") => None,
            () => continue,
        };
        let rest =
            bare(&pattern(&format!("(?i)^num|^nb?_|^ld|{COLUMNS}|{ROWS}|size|length|len")).replace_all(name, ""));
        let owns = |&buffer: &usize| {
            let path = &prototype.values[buffer].path;
            match parent {
                Some(parent) => path.starts_with(&format!("{parent}.")),
                None => {
                    !rest.is_empty()
                        && rest != bare(name)
                        && (bare(path) == rest || rest.len() > 2 && bare(path).contains(&rest))
                }
            }
        };
        found.push(Named { index, side, owner: prototype.buffers().find(owns) });
    }
    found
}

fn permutations(sides: &[Side]) -> Vec<Vec<Side>> {
    if sides.len() < 2 {
        return vec![sides.into()];
    }
    let starting_with = |first: usize| {
        let rest = [&sides[..first], &sides[first + 1..]].concat();
        permutations(&rest).into_iter().map(move |rest| [vec![sides[first]], rest].concat())
    };
    (0..sides.len()).flat_map(starting_with).collect()
}

/// `inputs` are the buffers that the kernel does not write.
pub fn readings(prototype: &Prototype, inputs: &[usize]) -> Vec<Reading> {
    use Side::*;
    let named = named_sizes(prototype);
    let reading = |sizes: BTreeMap<_, _>, shape: [Side; 2], others: &[(usize, [Side; 2])]| Reading {
        sizes,
        shapes: prototype.buffers().map(|buffer| (buffer, shape)).chain(others.iter().copied()).collect(),
        channels: 1,
        has_rows: shape[1] != One,
        is_square: shape[1] == Width,
    };
    let by = |side: &dyn Fn(&Named) -> Option<Side>| {
        named.iter().filter_map(|it| Some((it.index, side(it)?))).collect::<BTreeMap<_, _>>()
    };
    let in_order = |sides: Vec<Side>| named.iter().map(|it| it.index).zip(sides).collect::<BTreeMap<_, _>>();
    let has = |side| named.iter().any(|it| it.side == Some(side));
    let (has_rows, has_a_loop) = (has(Width) && has(Height), pattern(r"\b(?:for|while)\b").is_match(&prototype.code));
    let mut all = Vec::new();

    if let (&[left, right, ..], true) = (inputs, has_a_loop) {
        let factors = [(left, [Inner, Height]), (right, [Width, Inner])];
        let owns_a_side =
            |buffer| named.iter().any(|it| it.owner == Some(buffer) && matches!(it.side, Some(Width | Height)));
        if owns_a_side(left) && owns_a_side(right) && has_rows {
            let is_inner =
                |it: &Named| [(Some(left), Some(Width)), (Some(right), Some(Height))].contains(&(it.owner, it.side));
            all.push(reading(by(&|it| if is_inner(it) { Some(Inner) } else { it.side }), [Width, Height], &factors));
        }
        if named.len() == 3 && named.iter().all(|it| it.owner.is_none()) {
            all.extend(
                permutations(&[Height, Width, Inner])
                    .into_iter()
                    .map(|sides| reading(in_order(sides), [Width, Height], &factors)),
            );
        }
    }
    // A later input that has a size of its own is a mask or a table.
    if let Some(mask) =
        named.iter().filter_map(|it| it.owner).find(|owner| inputs.iter().skip(1).any(|input| input == owner))
    {
        let is_its = |it: &Named| it.owner == Some(mask);
        let has_rows = [Width, Height].iter().all(|&side| named.iter().any(|it| !is_its(it) && it.side == Some(side)));
        let sizes = by(&|it| {
            if is_its(it) {
                Some(Inner)
            } else if has_rows {
                it.side
            } else {
                it.side.and(Some(Width))
            }
        });
        let shapes = [[Inner, One], [Inner, Inner]]
            .map(|own| reading(sizes.clone(), [Width, if has_rows { Height } else { One }], &[(mask, own)]));
        all.extend(shapes);
    }
    if has_rows {
        all.push(reading(by(&|it| it.side), [Width, Height], &[]));
    } else {
        let (is_flat, sides) = (!super::is_two_dimensional(&prototype.code), by(&|it| it.side.and(Some(Width))));
        let (flat, square) = (reading(sides.clone(), [Width, One], &[]), reading(sides, [Width, Width], &[]));
        let pairs = permutations(&[Height, Width]).into_iter().filter(|_| named.len() == 2);
        let pairs: Vec<_> = pairs.map(|sides| reading(in_order(sides), [Width, Height], &[])).collect();
        all.extend(
            if is_flat { [vec![flat], pairs, vec![square]] } else { [pairs, vec![square], vec![flat]] }.concat(),
        );
    }

    let has_bytes = prototype.values.iter().any(|value| value.layout() == Some(&Layout::Numbers(Element::U8)));
    let channels: &[_] = match () {
        () if !has_bytes => &[1],
        () if prototype.values.iter().any(is_channel_count) => &[3],
        () => &[1, 3, 4],
    };
    all.into_iter()
        .flat_map(|reading| channels.iter().map(move |&channels| Reading { channels, ..reading.clone() }))
        .collect()
}

/// The numbers in the code that may be a block's size or side.
fn block_sizes(prototype: &Prototype, allowed: impl Fn(usize) -> bool) -> Vec<usize> {
    let value = |formula: &str| {
        Some(sizes::evaluate(&[("_".into(), formula.into())].into(), &[], &prototype.constants).ok()?["_"] as usize)
    };
    let in_code = |text: &str| {
        pattern(text).captures_iter(&prototype.code).filter_map(|parts| value(&parts[1])).collect::<Vec<_>>()
    };
    let named =
        prototype.constants.iter().filter(|(name, _)| pattern("(?i)bloc|tile|thread|tpb|dim|^bs$").is_match(name));
    let found = [
        in_code(r"blockIdx\s*\.\s*[xy]\s*\*\s*(\w+)"),
        in_code(r"__launch_bounds__\s*\(([^,)]+)"),
        named.map(|(_, &value)| value as usize).collect(),
        in_code(r"__shared__[^;\[]*\[([^\]]+)\]"),
    ];
    let mut sizes = Vec::new();
    for size in found.concat().into_iter().filter(|&size| allowed(size)) {
        sizes.extend((!sizes.contains(&size)).then_some(size));
    }
    sizes.truncate(MOST_BLOCK_SIZES);
    sizes
}

/// The formulas of a case's width and height.
fn sides_of(reading: &Reading) -> (&'static str, &'static str) {
    let height = match (reading.is_square, reading.has_rows) {
        (true, _) => Side::Width,
        (_, true) => Side::Height,
        _ => Side::One,
    };
    (Side::Width.formula(), height.formula())
}

pub fn launches(prototype: &Prototype, reading: &Reading) -> Vec<Option<Launch>> {
    if !prototype.is_kernel {
        return vec![None];
    }
    let uses = |index: &str| pattern(&format!(r"{index}\s*\.\s*y")).is_match(&prototype.code);
    let (w, h) = sides_of(reading);
    let over = |count: &str, each: usize| if count == "1" { count.into() } else { format!("ceil({count} / {each})") };
    let mut all = Vec::new();
    if uses("threadIdx") {
        let sides = [block_sizes(prototype, |side| (2..=32).contains(&side)), vec![USUAL_SIDE]].concat();
        let blocks = sides
            .iter()
            .map(|&side| [side, side])
            .chain(sides.iter().flat_map(|&x| sides.iter().map(move |&y| [x, y])));
        for (block @ [x, y], (across, down)) in blocks.flat_map(|block| [(w, h), (h, w)].map(|sides| (block, sides))) {
            // A block may have fewer rows than the tile that it works on.
            all.extend([y, x].map(|rows| Launch { grid: [over(across, x), over(down, rows)], block }));
        }
    } else {
        for threads in [block_sizes(prototype, |threads| (2..=1024).contains(&threads)), vec![USUAL_THREADS]].concat() {
            let area = if reading.has_rows { format!("{w} * {h}") } else { w.into() };
            let (bytes, one) = (format!("{area} * {}", reading.channels), || "1".to_owned());
            let mut grids = vec![[over(&area, threads), one()], [over(&area, 2 * threads), one()]];
            grids.extend((reading.channels > 1).then(|| [over(&bytes, threads), one()]));
            if reading.has_rows {
                grids.extend([over(h, threads), over(w, threads), h.into(), w.into()].map(|blocks| [blocks, one()]));
            }
            if uses("blockIdx") {
                grids = vec![
                    [over(w, threads), h.into()],
                    [h.into(), over(w, threads)],
                    [w.into(), h.into()],
                    [h.into(), w.into()],
                ];
            } else if !prototype.code.contains("blockIdx") {
                grids = vec![[one(), one()]];
            }
            all.extend(grids.into_iter().map(|grid| Launch { grid, block: [threads, 1] }));
        }
    }
    let mut distinct = Vec::new();
    for launch in all.into_iter().map(Some) {
        distinct.extend((!distinct.contains(&launch)).then_some(launch));
    }
    distinct
}

/// The widths and heights that an output may have. Those that it may leave partly unwritten come first, and are counted.
pub fn output_sizes(prototype: &Prototype, reading: &Reading, launch: Option<&Launch>) -> (Vec<[String; 2]>, usize) {
    let flat = |length: &str| [length.to_owned(), "1".into()];
    let (w, h) = sides_of(reading);
    let whole = if prototype.name.to_lowercase().contains("transp") { [h, w] } else { [w, h] };
    let mut all = vec![whole.map(String::from), flat(h), flat(w), flat("1")];
    all.extend(launch.map(|launch| launch.grid.clone()));
    let has_inner = reading.sizes.values().any(|&side| side == Side::Inner);
    all.extend(has_inner.then(|| flat("{k}")));
    all.extend(
        prototype
            .constants
            .values()
            .map(|&value| value as usize)
            .chain([USUAL_THREADS])
            .map(|length| flat(&length.to_string())),
    );
    let partial = all.len();
    let changes = ["floor(_ / 2)", "ceil(_ / 2)", "2 * _", "_ - 1", "_ + 1", "_ - 2", "_ - 4", "_ - {k} + 1"];
    for change in changes.into_iter().filter(|change| has_inner || !change.contains("{k}")) {
        all.push([w, h].map(|side| if side == "1" { side.into() } else { change.replace('_', side) }));
    }
    all.extend((2..=4).map(|each| [format!("{each} * {w}"), h.into()]));
    if launch.is_none() {
        all.extend([32, 64, 128, 256, 512, 1024].map(|threads| flat(&format!("ceil({w} * {h} / {threads})"))));
    }
    (all, partial)
}
