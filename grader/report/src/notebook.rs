//! A report as a notebook shows it: Jupyter's bundle of plain text and HTML. It needs no script and no style sheet.

use crate::{
    Report, comparison, html,
    terminal::{self, Screen},
    text,
};
use anyhow::Result;
use askama::Template;
use serde_json::{Value, json};

#[derive(Template)]
#[template(path = "notebook.html")]
struct Output<'a> {
    text: &'a str,
    /// Each with its caption, as a data address.
    pictures: Vec<(String, String)>,
}

pub fn bundle(report: &Report) -> Result<Value> {
    let text = terminal::render(report, Screen::plain());
    let mut pictures = Vec::new();
    if let Some(drawn) = report.shown_case().and_then(|(_, comparison)| comparison::Pictures::of(comparison)) {
        pictures.push((text!("label-yours"), html::address(&drawn.yours)?));
        if drawn.yours != drawn.expected {
            pictures.push((text!("label-expected"), html::address(&drawn.expected)?));
            pictures.push((text!("label-difference"), html::address(&drawn.difference)?));
        }
    }
    Ok(json!({ "text/plain": text, "text/html": Output { text: &text, pictures }.render()? }))
}
