//! The page of `grader explain`. Its data is JSON, compressed with gzip, and its script puts text only into text nodes.

use super::{Account, timeline};
use crate::{catalogue::Message, text, words};
use anyhow::Result;
use askama::Template;
use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, write::GzEncoder};
use grader_model::{Finding, Kind, Located, Place, Source};
use grader_trace::{Atlas, Recording, Window};
use serde::Serialize;
use std::{collections::BTreeMap, io::Write};

/// A longer source file is cut.
const MOST_LINES: usize = 5000;

/// These files share one scope.
const SCRIPT: &str = concat!(
    include_str!("../../templates/explain/data.js"),
    include_str!("../../templates/explain/grid.js"),
    include_str!("../../templates/explain/source.js"),
    include_str!("../../templates/explain/values.js"),
    include_str!("../../templates/explain/threads.js"),
    include_str!("../../templates/explain/shared.js"),
    include_str!("../../templates/explain/warp.js"),
    include_str!("../../templates/explain/timeline.js"),
    include_str!("../../templates/explain/main.js"),
);

/// The messages that the script completes. Each variable is left in them as `{name}`.
const SCRIPT_MESSAGES: [&str; 57] = [
    "view-action-read",
    "view-action-write",
    "view-action-atomic",
    "view-thread",
    "view-launch",
    "view-value",
    "view-should-be",
    "view-never-written",
    "view-written-by",
    "view-writers",
    "view-writer-not-shown",
    "view-reads",
    "view-missing",
    "view-extra",
    "view-reads-unknown",
    "view-zoom-in",
    "view-zoom-out",
    "view-fit",
    "view-cell",
    "view-idle",
    "view-left",
    "view-not-traced",
    "view-touch",
    "view-no-shared",
    "view-phase",
    "view-phase-start",
    "view-phase-end",
    "view-barrier",
    "view-phase-counts",
    "view-shared-access",
    "view-shared-untouched",
    "view-no-requests",
    "view-warp",
    "view-request-global",
    "view-request-shared",
    "view-visit",
    "view-sector",
    "view-bank",
    "view-host",
    "view-default-stream",
    "view-stream",
    "view-line",
    "view-wrong",
    "view-right",
    "view-one-writer",
    "view-two-writers",
    "view-more-writers",
    "view-no-writer",
    "view-by-block",
    "view-by-warp",
    "view-channel",
    "view-mark-finding",
    "view-mark-read",
    "view-mark-write",
    "view-mark-left",
    "view-mark-call",
    "view-nearest",
];
const VARIABLES: &str = "thread block launch kernel name value expected count line index before after phase phases \
    written read races unwritten action warp lanes requests sectors conflicts visit visits number";

#[derive(Template)]
#[template(path = "explain/page.html")]
struct Page<'a> {
    account: &'a Account,
    /// What part of a large output is traced.
    window: Option<String>,
    data: String,
}

/// `Page` in `templates/explain/data.js`.
#[derive(Serialize)]
struct Data<'a> {
    #[serde(flatten)]
    atlas: &'a Atlas,
    calls: Vec<timeline::Entry>,
    /// The host's lines that the finding names.
    suspects: Vec<Place>,
    races: &'a [Vec<Place>],
    files: BTreeMap<String, Vec<String>>,
    words: BTreeMap<&'static str, String>,
    /// What stands after `grader debug` to name the run.
    subject: &'a str,
    first_view: &'static str,
}

/// The view in which this finding shows best.
fn first_view(found: &Located) -> &'static str {
    let is_shared = found.finding.access().is_some_and(|access| access.is_shared());
    match (found.kind(), &found.finding) {
        (_, Finding::OverBudget { .. }) => "warp",
        (Kind::Race | Kind::UninitializedRead, _) if is_shared => "shared",
        _ if found.thread.is_some() => "thread",
        (_, Finding::Shortcut(_)) => "thread",
        _ if found.source() == Source::Output => "values",
        _ => "timeline",
    }
}

pub fn render(
    account: &Account,
    atlas: &Atlas,
    survey: &Recording,
    text_of: &dyn Fn(&str) -> Option<String>,
) -> Result<String> {
    let calls = timeline::entries(survey);
    let found = account.incident().map(|finding| &finding.located);
    let related = found.into_iter().flat_map(|it| it.related.iter().map(|related| related.place.clone()));
    let suspects: Vec<_> = found.into_iter().flat_map(Located::places).chain(related).collect();
    let places =
        atlas.sites.iter().flatten().chain(calls.iter().filter_map(|call| call.place.as_ref())).chain(&suspects);
    let mut files = BTreeMap::new();
    for Place { file, .. } in places {
        let lines = || Vec::from_iter(text_of(file).unwrap_or_default().lines().take(MOST_LINES).map(words::printable));
        files.entry(file.clone()).or_insert_with(lines);
    }
    let blank =
        |id| VARIABLES.split_whitespace().fold(Message::new(id), |it, name| it.with(name, format!("{{{name}}}")));
    let words = SCRIPT_MESSAGES.into_iter().map(|id| (id.trim_start_matches("view-"), blank(id).text())).collect();
    let first_view = match found.filter(|_| !account.is_asked_for).map_or("values", first_view) {
        "values" if atlas.output.is_none() => "timeline",
        view => view,
    };
    let data =
        Data { atlas, calls, suspects, races: &account.races, files, words, subject: &account.subject, first_view };
    let mut packed = GzEncoder::new(Vec::new(), Compression::new(3));
    packed.write_all(&serde_json::to_vec(&data)?)?;

    let window = atlas.output.as_ref().map(|output| &output.panel).and_then(|panel| {
        let Window { x, y, width, height } = panel.window;
        let [right, bottom] = [x + width - 1, y + height - 1];
        ((width, height) != (panel.width, panel.height)).then(|| match panel.height {
            1 => text!("view-window-row", x, right, count = panel.width),
            _ => text!("view-window", x, y, right, bottom, width = panel.width, height = panel.height),
        })
    });
    Ok(Page { account, window, data: STANDARD.encode(packed.finish()?) }.render()?)
}
