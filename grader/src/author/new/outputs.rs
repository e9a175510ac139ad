//! Guesses how each of a program's outputs is to be compared, from a few runs of its solution.

use super::Draft;
use crate::author::{code, quoted};
use anyhow::{Result, bail};
use grader_lab::references::read_file;
use grader_model::{
    Case, Data, Element, Expected, Finding, Format, Run, STDOUT, Tolerance,
    manifest::OutputEntry,
    picture::is_jpeg,
    protocol::CPU_DEVICE_NAME,
    text::{self, Token},
};
use grader_report::{FindingReport, describe, text};
use grader_sys::pattern;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

pub const RELATIVE: f64 = 1e-4;
const ABSOLUTE: f64 = 1e-5;
/// A grey level that is rounded the other way moves the pixels of its whole JPEG block by up to about this much.
const JPEG_LEVELS: f64 = 6.0;
/// More numbers than this that vary, and that do not look like times, are data that differ from run to run.
const MOST_UNEXPLAINED: usize = 8;
const CLOCKS: &str =
    r"cudaEventElapsedTime|\bclock(?:64|_gettime)?\s*\(|chrono|gettimeofday|omp_get_wtime|\btime\s*\(|getrusage";
const TIME_WORDS: &str = r"(?i)time|elapsed|took|speed-?up|faster|bandwidth|throughput|flop|B/s|cycles|temps|durée|\d\s*(?:[mnuµ]?s|m?sec\w*|milli\w+|micro\w+)\b";
const PROPERTY_WORDS: &str =
    r"(?i)capability|multiproc|\bSMs?\b|memory|clock|cores|version|registers|\bmax|devices?\b|bus";
const CORE_WORDS: &str = r"(?i)thread|c(?:o|oeu|œu)re?s?\b|\bCPUs?\b|process|openmp";

/// The tolerance for floats that are about as large as these.
pub fn tolerance_for(values: &[f64]) -> Tolerance {
    let finite = values.iter().filter(|value| value.is_finite()).map(|value| value.abs());
    let mean = finite.sum::<f64>() / values.len() as f64;
    let exponent = if mean > 0.0 { mean.log10().ceil() } else { 0.0 };
    Tolerance {
        absolute: format!("1e{}", ABSOLUTE.log10().round() + exponent).parse().unwrap_or(ABSOLUTE),
        relative: RELATIVE,
    }
}

pub fn written(Tolerance { absolute, relative }: Tolerance) -> String {
    match relative {
        0.0 => format!("tolerance = {{ absolute = {absolute} }}\n"),
        _ => format!("tolerance = {{ absolute = {absolute:e}, relative = {relative:e} }}\n"),
    }
}

/// What the solved code says of its outputs.
struct Signs {
    has_floats: bool,
    has_doubles: bool,
    reads_a_clock: bool,
    reads_properties: bool,
    counts_cores: bool,
    prints_in_kernel: bool,
    /// Students write parts of the program, whose results are in files.
    leaves_printing_to_students: bool,
}

/// The `[[output]]` tables. A solution whose outputs they do not make alike is refused.
pub fn tables(draft: &mut Draft, runs: &[Run]) -> Result<String> {
    let code = draft.given.code();
    let has = |text: &str| pattern(text).is_match(&code);
    let is_device_code = |function: &&code::Function| function.is_kernel() || function.head.contains("__device__");
    let signs = Signs {
        leaves_printing_to_students: runs[0].named.len() > 1 && super::skeleton::is_one(&draft.given),
        has_floats: has(r"\b(?:float[234]?|double)\b|\d\.\d*f\b"),
        has_doubles: has(r"\bdouble\b"),
        reads_a_clock: has(CLOCKS),
        reads_properties: has(
            "cudaGetDeviceProperties|cudaDeviceGetAttribute|cudaGetDeviceCount|cudaMemGetInfo|GetVersion",
        ),
        counts_cores: has("omp_get_(?:max_threads|num_threads|num_procs)|hardware_concurrency|NPROCESSORS"),
        prints_in_kernel: code::functions(&code)
            .iter()
            .filter(is_device_code)
            .any(|function| function.body.contains("printf")),
    };
    let (mut tables, mut expected) = (BTreeMap::new(), Vec::new());
    for (name, file) in &runs[0].named {
        let versions: Vec<_> = runs.iter().filter_map(|run| run.named.get(name)).collect();
        let (reference, guess) = guess(name, file, &versions, &signs);
        if signs.has_floats && is_a_difference(&reference, &runs[0]) {
            draft.guess(text!("new-ignored", name));
            tables.insert(name.clone(), "ignore = true\n".into());
            continue;
        }
        draft.guess(guess);
        // The settings of a picture or an array then serve further cases, whatever those call their files.
        let by_ending =
            name.rsplit_once('.').filter(|_| !reference.format.is_text()).map(|(_, ending)| format!("*.{ending}"));
        let keys = table(&reference);
        let is_alike = |key: &String| runs[0].named.keys().filter(|other| other.ends_with(&key[1..])).count() == 1;
        tables.extend((!keys.is_empty()).then(|| (by_ending.filter(is_alike).unwrap_or(name.clone()), keys)));
        expected.push(reference);
    }
    let case = Case { name: "first".into(), expected, ..Case::default() };
    for run in &runs[1..] {
        let extra = run.named.keys().find(|name| !runs[0].named.contains_key(*name));
        let extra =
            extra.map(|name| grader_model::Located { output: Some(name.clone()), ..Finding::MissingOutput.into() });
        if let Some(found) = grader_judge::first_difference(&case, run).or(extra) {
            let FindingReport { message, detail, .. } = FindingReport::new(&found, &|_| None);
            let diff = detail.map(|diff| format!("\n{}", diff.trim_end())).unwrap_or_default();
            bail!(text!("new-unsteady", finding = message, diff));
        }
    }
    Ok(tables.iter().map(|(name, keys)| format!("\n[[output]]\nname = {}\n{keys}", quoted(name))).collect())
}

/// A program that checks itself may draw its error beside its result, stretched so that a rounding shows as white.
fn is_a_difference(picture: &Expected, run: &Run) -> bool {
    let is_black = picture.data.bytes.iter().all(|&byte| byte == 0);
    let is_named_so = pattern("(?i)diff|error|delta").is_match(&picture.name);
    let has_a_result = run.named.keys().any(|name| *name != picture.name && name != STDOUT);
    let is_faint = || picture.data.values().iter().filter(|&&value| value > 1.0).count() * 2 < picture.data.bytes.len();
    picture.format == Format::Picture && has_a_result && (is_black || is_named_so && is_faint())
}

fn table(Expected { tolerance, format, .. }: &Expected) -> String {
    let mut keys = if tolerance.absolute > 0.0 { written(*tolerance) } else { String::new() };
    match format {
        Format::Raw { element: Element::U8, .. } | Format::Picture | Format::Values => {}
        Format::Raw { element, skip, .. } => {
            keys += &format!("type = \"{}\"\n", format!("{element:?}").to_lowercase());
            keys.extend((*skip > 0).then(|| format!("skip = {skip}\n")));
        }
        Format::Text { masks, any_order, extra_lines } => {
            let lines: String = masks.iter().map(|mask| format!("    {},\n", quoted(mask))).collect();
            keys.extend((!masks.is_empty()).then(|| format!("mask = [\n{lines}]\n")));
            keys.extend(any_order.then_some("any_order = true\n"));
            keys.extend(extra_lines.then_some("extra_lines = true\n"));
        }
    }
    keys
}

/// The reference that a file makes, and what was guessed of it.
fn guess(name: &str, file: &Arc<Data>, versions: &[&Arc<Data>], signs: &Signs) -> (Expected, String) {
    let (format, data) = read_file(&OutputEntry::default(), file).unwrap_or((Format::Values, file.clone()));
    let mut expected = Expected { name: name.into(), data, tolerance: Tolerance::default(), format };
    let what = match expected.format {
        Format::Text { .. } => {
            let texts: Vec<_> = versions.iter().map(|version| String::from_utf8_lossy(&version.bytes)).collect();
            let texts: Vec<Vec<_>> =
                texts.iter().map(|text| text::lines(text).map(|(_, line)| line).collect()).collect();
            let (masks, any_order) = (masks(&texts, signs), name == STDOUT && signs.prints_in_kernel);
            let extra_lines = name == STDOUT && signs.leaves_printing_to_students;
            let what = text!(
                "new-text",
                lines = texts[0].len(),
                masked = masks.len(),
                any_order,
                extra_lines,
                masks = masks.iter().map(|mask| format!("\"{mask}\"")).collect::<Vec<_>>()
            );
            expected.tolerance = if signs.has_floats { tolerance_in_text(&texts[0]) } else { Tolerance::default() };
            expected.format = Format::Text { masks, any_order, extra_lines };
            what
        }
        Format::Picture => {
            let levels = if is_jpeg(&file.bytes) { JPEG_LEVELS } else { 1.0 };
            expected.tolerance.absolute = if signs.has_floats { levels } else { 0.0 };
            describe(expected.data.shape)
        }
        Format::Raw { .. } | Format::Values => {
            if let Some((format, data)) = array(file, signs) {
                expected.tolerance =
                    if data.shape.element.is_float() { tolerance_for(&data.values()) } else { Tolerance::default() };
                (expected.format, expected.data) = (format, data);
            }
            describe(expected.data.shape)
        }
    };
    let Tolerance { absolute, relative } = expected.tolerance;
    let (is_exact, is_relative) = (absolute == 0.0, relative > 0.0);
    let [absolute, relative] =
        [absolute, relative].map(|part| if part < 1.0 { format!("{part:e}") } else { part.to_string() });
    (expected, text!("new-output", name, what, is_exact, is_relative, absolute, relative))
}

/// An error that a program prints of itself is tiny, and may be any other tiny number. Data that are all tiny are not.
fn tolerance_in_text(lines: &[&str]) -> Tolerance {
    let numbers = lines
        .iter()
        .flat_map(|line| text::tokens(line))
        .filter(|token| token.is_number() && token.text().contains(['.', 'e']));
    let values: Vec<f64> = numbers.flat_map(|token| token.text().parse()).collect();
    let scaled = tolerance_for(&values);
    Tolerance {
        absolute: if values.len() > MOST_UNEXPLAINED { scaled.absolute.min(ABSOLUTE) } else { ABSOLUTE },
        ..scaled
    }
}

/// The likeliest type of a file's values, if they look like numbers of any type at all.
fn array(file: &Arc<Data>, signs: &Signs) -> Option<(Format, Arc<Data>)> {
    let words = file.bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    // NumPy's header gives its own length, and others are a few sizes.
    let header = match file.bytes[..] {
        [0x93, b'N', b'U', b'M', b'P', b'Y', 1, 0, low, high, ..] => 10 + usize::from(u16::from_le_bytes([low, high])),
        _ => 4 * words.clone().take(5).take_while(|word| (1..1 << 23).contains(word)).count(),
    };
    let read = |element, skip, is_plausible: fn(f64) -> bool| {
        let format = Format::Raw { element, width: None, skip };
        let data = format.read(file, grader_model::picture::Channels::Own)?;
        let values = data.values();
        let odd =
            values.iter().filter(|&&value| value != 0.0 && value.is_finite() && !is_plausible(value.abs())).count();
        let finite = values.iter().filter(|value| value.is_finite()).count();
        (odd * 100 <= values.len() && 2 * finite > values.len()).then_some((format, data))
    };
    let is_measured = |value: f64| (1e-20..1e20).contains(&value);
    let singles = read(Element::F32, header, is_measured).filter(|_| signs.has_floats);
    // Round doubles also look like floats, of which every other one is 0.
    let are_round = words.skip(header / 4).step_by(2).all(|word| word == 0);
    let doubles =
        read(Element::F64, header, is_measured).filter(|_| signs.has_doubles && (singles.is_none() || are_round));
    doubles.or(singles).or_else(|| read(Element::I32, 0, |value| value < 2e7))
}

/// A mask for each line that has a number which varies, or that would on another day or another device.
fn masks(texts: &[Vec<&str>], signs: &Signs) -> Vec<String> {
    let [time_words, property_words, core_words] = [TIME_WORDS, PROPERTY_WORDS, CORE_WORDS].map(pattern);
    let (mut varying, mut unexplained) = (BTreeMap::<_, (&str, BTreeSet<_>)>::new(), Vec::new());
    for (index, line) in texts[0].iter().enumerate() {
        let others = texts[1..].iter().filter(|other| other.len() == texts[0].len() && other[index] != *line);
        let others: Vec<_> = others.map(|other| text::tokens(other[index])).collect();
        let (is_timed, is_property) = (
            signs.reads_a_clock && time_words.is_match(line),
            signs.reads_properties && (property_words.is_match(line) || line.contains(CPU_DEVICE_NAME))
                || signs.counts_cores && core_words.is_match(line),
        );
        if others.is_empty() && !is_timed && !is_property {
            continue;
        }
        let (tokens, words) = (text::tokens(line), text::mask_of(line, |_| false));
        for (position, &token) in tokens.iter().enumerate().filter(|(_, token)| token.is_number()) {
            let varies = others.iter().any(|other| other.get(position).is_some_and(|&other| differs(other, token)));
            if varies || is_property || is_timed && may_be_a_steady_time(&tokens, position) {
                varying.entry(words.clone()).or_insert((line, BTreeSet::new())).1.insert(position);
                unexplained
                    .extend((!is_timed && !is_property && !token.text().starts_with("0x")).then(|| words.clone()));
            }
        }
    }
    // A table of times may have its unit in its head alone.
    let has_table_of_times = signs.reads_a_clock
        && texts[0].iter().any(|line| time_words.is_match(line) && !line.contains(char::is_numeric));
    if unexplained.len() > MOST_UNEXPLAINED && !has_table_of_times {
        varying.retain(|words, _| !unexplained.contains(words));
    }
    varying
        .into_values()
        .map(|(line, positions)| text::mask_of(line, |position| positions.contains(&position)))
        .collect()
}

/// Floats that are summed in another order differ a little, and are results all the same.
fn differs(one: Token, other: Token) -> bool {
    let values =
        [one, other].map(|token| token.text().parse::<f64>().ok().filter(|_| token.text().contains(['.', 'e'])));
    let [Some(first), Some(second)] = values else { return one != other };
    (first - second).abs() > 0.1 * RELATIVE * first.abs()
}

/// A time of few digits can be the same in every run. It stands before its unit, or has decimals.
fn may_be_a_steady_time(tokens: &[Token], position: usize) -> bool {
    let number = tokens[position].text();
    let digits = number.trim_start_matches(['0', '.']).chars().filter(char::is_ascii_digit).count();
    let unit = pattern(r"(?i)^(?:[mnu]?s|µ|m?sec\w*|milli\w+|micro\w+|cycles|[GM]B|[GMT]FLOP\w*)$");
    let has_unit = tokens.get(position + 1).is_some_and(|next| unit.is_match(next.text()));
    digits <= 3 && (has_unit || number.contains('.') && position + 1 == tokens.len())
}
