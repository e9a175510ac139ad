//! The language server. Each check and each hint is a child process, so that a save can cut it short.

mod diagnostics;
mod files;

use anyhow::Result;
use diagnostics::{Checked, Revealed};
use files::Exercise;
use grader_report::text;
use grader_sys::{files::Scratch, process::Attached};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

const CHECK: &str = "grader.checkFile";
const HINT: &str = "grader.nextHint";
const TICK: Duration = Duration::from_millis(25);
/// The types of `window/showMessage`.
const ERROR: u8 = 1;
const INFORMATION: u8 = 3;

/// Makes the command for another run of the grader, from its lab and its words.
pub type Starter<'a> = &'a dyn Fn(&Path, &[&str]) -> Command;

struct Job {
    child: Attached,
    output: Scratch,
    is_hint: bool,
}

/// What the server knows of one exercise.
#[derive(Default)]
struct Shown {
    /// The file that was last saved. It gets what belongs to no line.
    home: String,
    job: Option<Job>,
    /// Whether a hint is to follow the job.
    wants_hint: bool,
    checked: Option<Checked>,
    /// The files that have diagnostics.
    marked: BTreeSet<String>,
}

struct Server<'a> {
    connection: &'a Connection,
    start: Starter<'a>,
    exercises: BTreeMap<Exercise, Shown>,
}

/// Returns whether the editor asked for the end, and did not just go away.
pub fn serve(start: Starter) -> Result<bool> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(json!({
        "textDocumentSync": { "openClose": true, "change": 0, "save": true },
        "codeActionProvider": true,
        "executeCommandProvider": { "commands": [CHECK, HINT] },
    }))?;
    let was_asked = Server { connection: &connection, start, exercises: BTreeMap::new() }.run()?;
    drop(connection);
    threads.join()?;
    Ok(was_asked)
}

impl Server<'_> {
    fn run(mut self) -> Result<bool> {
        loop {
            let is_busy = self.exercises.values().any(|shown| shown.job.is_some());
            match self.connection.receiver.recv_timeout(if is_busy { TICK } else { Duration::from_secs(3600) }) {
                Ok(Message::Request(request)) if self.connection.handle_shutdown(&request)? => return Ok(true),
                Ok(Message::Request(request)) => self.answer(request)?,
                Ok(Message::Notification(Notification { method, params })) if method == "textDocument/didSave" => {
                    self.begin(&params["textDocument"]["uri"], false)?;
                }
                Err(error) if error.is_disconnected() => return Ok(false),
                _ => {}
            }
            self.finish_jobs()?;
        }
    }

    fn notify(&self, method: &str, parameters: Value) -> Result<()> {
        Ok(self.connection.sender.send(Notification::new(method.into(), parameters).into())?)
    }

    fn tell(&self, kind: u8, message: &str) -> Result<()> {
        self.notify("window/showMessage", json!({ "type": kind, "message": message }))
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Result<()> {
        let response = match (method.as_str(), params["command"].as_str()) {
            ("textDocument/codeAction", _) => Response::new_ok(id, self.actions(&params["textDocument"]["uri"])),
            ("workspace/executeCommand", Some(command @ (CHECK | HINT))) => {
                if !self.begin(&params["arguments"][0], command == HINT)? {
                    self.tell(ERROR, &text!("lsp-no-exercise"))?;
                }
                Response::new_ok(id, ())
            }
            _ => Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("{method} is not supported")),
        };
        Ok(self.connection.sender.send(response.into())?)
    }

    fn actions(&self, uri: &Value) -> Vec<Value> {
        let Some((exercise, _)) = Exercise::of_uri(uri) else { return Vec::new() };
        let (title, command) = match self.exercises.get(&exercise).and_then(|shown| shown.checked.as_ref()) {
            Some(checked) if checked.has_passed() => return Vec::new(),
            Some(_) => (text!("lsp-next-hint", exercise = exercise.name), HINT),
            None => (text!("lsp-check", exercise = exercise.name), CHECK),
        };
        let command = json!({ "title": title, "command": command, "arguments": [uri] });
        vec![json!({ "title": title, "kind": "quickfix", "command": command })]
    }

    /// Returns whether the file belongs to an exercise.
    fn begin(&mut self, uri: &Value, wants_hint: bool) -> Result<bool> {
        let Some((exercise, file)) = Exercise::of_uri(uri) else { return Ok(false) };
        let shown = self.exercises.entry(exercise.clone()).or_default();
        if wants_hint && shown.job.is_some() {
            // A second click on a slow hint must not reveal one more.
            shown.wants_hint = shown.job.as_ref().is_some_and(|job| !job.is_hint);
            return Ok(true);
        }
        // The check comes first even for a hint, as the file may have been changed outside the editor.
        (shown.job, shown.home, shown.wants_hint) = (None, file, wants_hint);
        self.spawn(&exercise, false).map(|()| true)
    }

    fn spawn(&mut self, exercise: &Exercise, is_hint: bool) -> Result<()> {
        let (output, name) = (Scratch::new()?, exercise.name.as_str());
        let words =
            if is_hint { vec!["hint", "--json", "--quick", "--", name] } else { vec!["check", "--json", "--", name] };
        let mut command = (self.start)(&exercise.lab, &words);
        let child = Attached::start(command.stdin(Stdio::null()).stdout(File::create(output.join("json"))?))?;
        self.exercises.entry(exercise.clone()).or_default().job = Some(Job { child, output, is_hint });
        self.notify("grader/status", json!({ "lab": exercise.lab, "exercise": name, "busy": true }))
    }

    fn finish_jobs(&mut self) -> Result<()> {
        let ended = self
            .exercises
            .iter_mut()
            .filter_map(|(exercise, shown)| Some((exercise.clone(), shown.job.take_if(|job| job.child.has_ended())?)));
        for (exercise, job) in Vec::from_iter(ended) {
            let mut shown = self.exercises.remove(&exercise).unwrap_or_default();
            self.show(&exercise, &mut shown, &job)?;
            let goes_on =
                std::mem::take(&mut shown.wants_hint) && shown.checked.as_ref().is_some_and(|it| !it.has_passed());
            self.exercises.insert(exercise.clone(), shown);
            self.notify("grader/status", json!({ "lab": exercise.lab, "exercise": exercise.name, "busy": false }))?;
            if goes_on {
                self.spawn(&exercise, true)?;
            }
        }
        Ok(())
    }

    fn show(&self, exercise: &Exercise, shown: &mut Shown, job: &Job) -> Result<()> {
        let printed = std::fs::read(job.output.join("json"))?;
        let document = serde_json::from_slice(&printed).unwrap_or_else(|_| json!({ "error": text!("lsp-no-report") }));
        let mut revealed = None;
        if let Some(error) = document["error"].as_str() {
            // The old findings are about other code.
            shown.checked = shown.checked.take().filter(|_| job.is_hint);
            self.tell(ERROR, &format!("{}: {error}", exercise.name))?;
        } else if job.is_hint {
            let hints: Revealed = serde_json::from_value(document)?;
            self.tell(INFORMATION, &hints.worded().next_back().unwrap_or_else(|| text!("lsp-no-hint")))?;
            revealed = Some(hints);
        } else {
            let checked: Checked = serde_json::from_value(document)?;
            if checked.has_passed() && !shown.checked.as_ref().is_some_and(Checked::has_passed) {
                self.tell(INFORMATION, &text!("lsp-passes", exercise = exercise.name))?;
            }
            shown.checked = Some(checked);
        }

        let mut by_file = BTreeMap::from_iter(std::mem::take(&mut shown.marked).into_iter().map(|it| (it, Vec::new())));
        by_file.entry(shown.home.clone()).or_default();
        let all = shown.checked.iter().flat_map(|it| it.diagnostics(exercise, &shown.home, revealed.as_ref()));
        for (file, diagnostic) in all {
            shown.marked.insert(file.clone());
            by_file.entry(file).or_default().push(diagnostic);
        }
        by_file.into_iter().try_for_each(|(file, diagnostics)| {
            let parameters = json!({ "uri": exercise.uri_of(&file), "diagnostics": diagnostics });
            self.notify("textDocument/publishDiagnostics", parameters)
        })
    }
}
