//! A verdict as JSON, in a terminal and as HTML.

use super::{from, shape, thread};
use crate::{
    Report, difference, files_to_save, html,
    terminal::{self, Colours, Screen},
};
use grader_model::{manifest::Manifest, *};
use serde_json::json;
use std::sync::Arc;

const PIPE: Screen = Screen { size: None, colours: Colours::None };
/// What a student's code might hold that a browser or a terminal would obey.
const MARKUP: &str = "<img src=x>\x1b[2J{ $subject }";

pub fn manifest() -> Manifest {
    let text = r#"
        format = 1
        title = "box blur"
        editable = []
        case = []
        stage = [{ id = "build", hints = [] }, { id = "guard", hints = ["Count.", "Compare."] }, { id = "last", hints = [] }]
    "#;
    toml::from_str(text).unwrap()
}

/// Four pixels in two rows. The second is wrong, and the lower row was never written.
fn comparison() -> Comparison {
    let mut output =
        Output::of_one_run(Data::rgb(2, 2, [[9; 3], [0; 3], [POISONS[0]; 3], [POISONS[0]; 3]].concat()), false);
    output.unwritten = [[false; 6], [true; 6]].concat();
    Comparison {
        name: String::new(),
        output: Arc::new(output),
        expected: Arc::new(Data::rgb(2, 2, vec![9; 12])),
        tolerance: Tolerance::default(),
    }
}

pub fn verdict(condition: &str) -> Verdict {
    let assertion =
        Finding::Assert { condition: condition.into() }.at(Some(Place { file: "kernel.cu".into(), line: 2 }));
    let staged = Located { thread: Some(from(thread(1, 2))), shows_stage: true, ..assertion.on_case("small") };
    let mut verdict: Verdict = from(json!({
        "build": { "target": Target::cpu("CPU"), "compilers": ["g++ 12", "nvcc 13"], "has_debug_info": true, "refusals": [], "notes": ["no-reference-to-time"] },
        "stage": 1,
        "findings": [staged, Located::from(Finding::DivisionByZero)],
        "cases": [{ "name": "small", "passed": false, "correct": 0.25, "inputs": [shape("u8", 2, 2, 3)], "parameters": { "level": 1 } }],
        "checkers": [{ "name": "cpu-device", "complete": true }, { "name": "memcheck", "complete": false }],
        "printed": condition,
        "unfolded": [], "traffic": [], "runs": [],
    }));
    verdict.cases[0].comparison = Some(comparison());
    verdict
}

pub fn report(verdict: &Verdict) -> Report {
    Report::of(Some(("blur", &manifest())), verdict, &|_| Some(format!("\n  assert({});", verdict.printed)))
}

#[test]
fn the_json_has_the_released_fields_in_their_order() {
    let mut verdict = verdict("n");
    verdict.findings.truncate(1);
    verdict.runs.push(Run { streams: Some(Streams::default()), ..Run::default() });
    let expected = concat!(
        r#"{"format":1,"exercise":"blur","title":"box blur","device":{"kind":"cpu","name":"CPU"},"#,
        r#""built_with":"g++ 12 and nvcc 13","verdict":"fail","error":null,"#,
        r#""stage":{"id":"guard","number":2,"of":3,"hint":"Count.","hint_number":1,"hints":2},"#,
        r#""stages":["build","guard","last"],"#,
        r#""findings":[{"kind":"assert","message":"thread 2 of block 1 fails the assertion `n`","case":"small","#,
        r#""file":"kernel.cu","line":2,"source":"assert(n);","other":null,"related":[],"advice":null,"clues":[],"detail":null,"#,
        r#""error":null,"block":[1,0,0],"thread":[2,0,0],"measurements":{}}],"remarks":[],"#,
        r#""cases":[{"name":"small","verdict":"fail","correct":0.25,"input":"2×2 RGB pixels","parameters":{"level":1.0}}],"#,
        r#""checkers":[{"name":"cpu-device","complete":true},{"name":"memcheck","complete":false}],"counts":[],"#,
        r#""notes":["there is no reference to run on the CPU, and so no speed-up"],"printed":"n","repeated":false,"saved":null,"#,
        r#""stdout":"","stderr":"","exit_status":null}"#,
    );
    assert_eq!(serde_json::to_string(&report(&verdict)).unwrap(), expected);
}

#[test]
fn the_terminal_shows_the_finding_of_the_stage_and_keeps_later_ones_back() {
    colored::control::set_override(false);
    let expected = "\
blur · box blur · CPU · g++ 12 and nvcc 13

  ✓ build   ✗ guard: stage 2 of 3

  Thread 2 of block 1 fails the assertion `n`.
    kernel.cu:2  assert(n);
    assert, on the case small (2×2 RGB pixels, level 1)

  1 more finding in --json and --html.

  Your code printed:
    n

  Hint 1 of 2: Count.

  More: grader hint blur
  Step through it: grader debug blur
  Note: there is no reference to run on the CPU, and so no speed-up.
";
    assert_eq!(terminal::render(&report(&verdict("n")), PIPE), expected);
}

#[test]
fn the_last_hint_offers_no_more() {
    let mut report = report(&verdict("n"));
    report.show_hint(&manifest(), 9);
    let shown = terminal::render(&report, PIPE);
    assert!(shown.contains("Hint 2 of 2: Compare.") && !shown.contains("More:"), "{shown}");
}

#[test]
fn a_terminal_without_colour_gets_a_map_of_the_wrong_pixels() {
    let shown = terminal::render(&report(&verdict("n")), Screen { size: Some((80, 30)), ..PIPE });
    assert!(shown.contains("  ....####\n  ????????\n  ????????\n  # wrong\n  ? never written\n"), "{shown}");
}

#[test]
fn a_pass_names_only_the_checkers_that_saw_everything() {
    let traffic = json!({ "file": "kernel.cu", "line": 2, "operation": "global-load", "accesses": 64, "requests": 2, "word_requests": 2, "sectors": 9, "conflicts": 0 });
    let mut verdict = Verdict { findings: Vec::new(), stage: None, ..verdict("n") };
    verdict.traffic.push(from(json!({ "case": "small", "outputs": 32, "lines": [traffic] })));
    let shown = terminal::render(&report(&verdict), PIPE);
    assert!(shown.contains("Pass: 1 case right and within the budget, and the CPU device's checkers found nothing."));
    assert!(shown.contains("kernel.cu:2  global load         2      4.5                      2\n"), "{shown}");
    verdict.checkers.clear();
    assert!(report(&verdict).conclusion().unwrap().ends_with("and no checker could run."));
}

#[test]
fn what_the_student_wrote_stays_text() {
    colored::control::set_override(false);
    let report = report(&verdict(MARKUP));
    let shown = terminal::render(&report, PIPE);
    assert!(shown.matches("<img src=x>\u{fffd}[2J{ $subject }").count() == 3 && !shown.contains('\x1b'), "{shown}");
    let page = html::render(&report).unwrap();
    assert!(page.matches("&#60;img src=x&#62;").count() == 3 && !page.contains("<img src=x>"), "{page}");
    assert_eq!(page.matches("data:image/png;base64,").count(), 3);
}

#[test]
fn a_saved_picture_marks_what_was_never_written() {
    let files = files_to_save(&comparison());
    assert_eq!(files.output.bytes, [[9; 3], [0; 3], difference::UNWRITTEN, difference::UNWRITTEN].concat());
    assert_eq!(files.difference.unwrap().bytes[..4], [2, 2, 2, 255]);
}
