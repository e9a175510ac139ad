//! The report as one page that needs no network. The template escapes all text.

use crate::{CaseReport, Report, Status, comparison, counts, text, words};
use anyhow::Result;
use askama::Template;
use base64::{Engine, engine::general_purpose::STANDARD};
use grader_model::{Comparison, Data, data::is_picture};
use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};

const VALUES_LISTED: usize = 20;
const PRINTED_CHARACTERS: usize = 20_000;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    cases: Vec<Case<'a>>,
    printed: String,
    /// The file of `grader explain`, which lies beside this one.
    explanation: Option<&'a str>,
}

struct Case<'a> {
    report: &'a CaseReport,
    open: bool,
    pictures: Option<Pictures>,
    /// An array's first wrong values: index, yours, expected.
    values: Vec<[String; 3]>,
}

/// As data addresses. A right picture is stored once.
struct Pictures {
    width: usize,
    height: usize,
    expected: String,
    wrong: Option<(String, String)>,
}

pub(crate) fn address(picture: &Data) -> Result<String> {
    let (width, height) = (picture.shape.width.try_into()?, picture.shape.height.try_into()?);
    let mut file = Vec::new();
    PngEncoder::new(&mut file).write_image(&picture.bytes, width, height, ExtendedColorType::Rgb8)?;
    Ok(format!("data:image/png;base64,{}", STANDARD.encode(file)))
}

fn pictures(comparison: &Comparison) -> Result<Option<Pictures>> {
    let Some(drawn) = comparison::Pictures::of(comparison) else { return Ok(None) };
    let wrong =
        if drawn.yours == drawn.expected { None } else { Some((address(&drawn.yours)?, address(&drawn.difference)?)) };
    Ok(Some(Pictures {
        width: drawn.expected.shape.width,
        height: drawn.expected.shape.height,
        expected: address(&drawn.expected)?,
        wrong,
    }))
}

fn values(Comparison { output, expected, tolerance, .. }: &Comparison) -> Vec<[String; 3]> {
    if output.data.shape != expected.shape || is_picture(expected.shape) {
        return Vec::new();
    }
    let (yours, right, wrong) = (output.data.values(), expected.values(), output.wrong_values(expected, *tolerance));
    let row = |index: usize| {
        [
            words::number(index),
            if output.is_unwritten(index) { text!("label-unwritten") } else { words::value(yours[index]) },
            words::value(right[index]),
        ]
    };
    (0..wrong.len()).filter(|&index| wrong[index]).take(VALUES_LISTED).map(row).collect()
}

pub fn render(report: &Report) -> Result<String> {
    render_linking(report, None)
}

pub fn render_linking(report: &Report, explanation: Option<&str>) -> Result<String> {
    let shown = report.shown_case().map(|(case, _)| &case.name);
    let mut cases = Vec::new();
    for case in &report.cases {
        let pictures = case.comparison.as_ref().map(pictures).transpose()?.flatten();
        let values = case.comparison.as_ref().map(values).unwrap_or_default();
        cases.push(Case { report: case, open: Some(&case.name) == shown, pictures, values });
    }
    cases.sort_by_key(|case| (!case.open, case.report.verdict != Status::Fail));
    let printed = words::printable(&report.printed).chars().take(PRINTED_CHARACTERS).collect();
    Ok(Page { report, cases, printed, explanation }.render()?)
}
