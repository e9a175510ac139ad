//! The catalogue and the code agree, and every variant of the model has words.

use super::{from, shape, thread};
use crate::{
    Worded,
    catalogue::{Message, files_of, variant_id},
    say,
};
use grader_model::{
    finding::Shortcut,
    finding::{pattern::*, *},
    mistake::{Idea, Support},
    protocol::{Breach, Breakage, Gap, Operation, Reason, Relation, Remark, RuntimeFeature, Slip},
    *,
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::{collections::BTreeSet, fs, path::Path};

/// Serde lists an enum's variants when it refuses an unknown one.
fn variant_names<T: DeserializeOwned>() -> Vec<String> {
    let complaint = serde_json::from_value::<T>(json!("?")).err().unwrap().to_string();
    complaint.split('`').skip(3).step_by(2).map(String::from).collect()
}

/// A value for each name that a variant's field has, and for each type that a variant wraps.
fn fields() -> Value {
    let touch = json!({ "action": "Read", "buffer": "DynamicShared", "offset": 64, "size": 4, "buffer_size": 64 });
    let place = json!({ "file": "kernel.cu", "line": 3 });
    let sample = json!({ "index": 0, "actual": [null], "expected": [0] });
    let size = json!({ "across": 3, "down": 3 });
    let mut fields = json!({
        "absence": "no-driver", "breakage": "no-address-space", "gap": "warp-too-long", "quantity": "width",
        "runtime": "large-tile", "setup": "disk-full", "skip": "no-record", "fault": "no-make", "tool": "memcheck",
        "action": "Read", "earlier_action": "Write", "operand": "source", "operation": "global-load", "cost": "Sectors",
        "untouched": "zero", "tone": "low", "fails_when": "wide", "process": "Host", "misuse": "no-launch",
        "memory": "pinned", "work": "copy", "earlier": "launch", "slip": "lost-output", "remark": "skipped-barrier",
    });
    fields["place"] = place;
    fields["breach"] = json!("double-free");
    fields["access"] = json!({ "touch": touch });
    fields["unsupported"] = json!({ "feature": "inline-ptx" });
    fields["obstacle"] = json!({ "Unsupported": fields["unsupported"] });
    fields["by"] = json!(Located::from(Finding::Trap));
    fields["refusal"] = json!(Refusal::default());
    fields["sanitizer"] = json!("assert");
    fields["window"] = json!({ "fault": "wide", "smooths": true, "used": size, "right": size, "reach": [[0, 2], [0, 2]], "off_centre": true });
    fields["mismatch"] = json!({ "wrong": 1, "around": [[sample]], "first": sample, "largest_error": 0, "not_finite": 1, "is_negative": false });
    let groups = [
        (
            "chosen path compiler message file exercise version folder cause gpu nvcc error device visible",
            json!("text"),
        ),
        (
            "library name case text call space kernel symbol wanted array_type target condition bench value",
            json!("text"),
        ),
        ("driver seconds status limit asked bytes room gibibytes most threads idle resident capacity blocks", json!(2)),
        ("multiprocessors at_once size buffer_size step needed index alignment mask total signal bits terms", json!(2)),
        ("or_too_low_by given dx dy wrong width row_length ceiling from launch mebibytes", json!(2)),
        (
            "count pitch ordinal lane distance position times reach filled unwritten first longest written byte",
            json!(2),
        ),
        ("owner current other lanes", json!(2)),
        ("expression second complaint header rule", json!("text")),
        ("is_nan is_array is_unwritten is_upload", json!(true)),
        ("occupancy least waves share bound ratio fraction gain slope offset writers", json!(0.5)),
        ("is_picture in_warp inherited panicked interrupted refused_launch by_two noisy darker displaced", json!(true)),
        ("used editable names present found", json!([])),
        ("grid block limits", json!([1, 2, 1])),
        ("shape expected", shape("f32", 8, 1, 1)),
    ];
    for (names, value) in groups {
        names.split(' ').for_each(|name| fields[name] = value.clone());
    }
    fields
}

/// One of each variant. `special` has the payloads that [`fields`] cannot give.
fn samples<T: DeserializeOwned>(special: Value) -> Vec<T> {
    let fields = fields();
    let sample = |name: String| {
        let payloads = special.get(&name).into_iter().chain([&fields]).chain(fields.as_object().unwrap().values());
        let mut candidates = [json!(name)].into_iter().chain(payloads.map(|payload| json!({ &name: payload })));
        candidates
            .find_map(|value| serde_json::from_value(value).ok())
            .unwrap_or_else(|| panic!("add a sample of {name}"))
    };
    variant_names::<T>().into_iter().map(sample).collect()
}

fn assert_worded<T: Worded>(subjects: impl IntoIterator<Item = T>) {
    for text in subjects.into_iter().map(|subject| say(&subject)) {
        assert!(!text.is_empty() && !text.contains(['{', '\n', '\u{2068}']) && !text.contains("  "), "{text}");
    }
}

fn all<T: DeserializeOwned>() -> Vec<T> {
    samples(Value::Null)
}

#[test]
fn every_variant_that_is_no_finding_has_words() {
    assert_worded(all::<Note>());
    let old_debugger = json!({ "path": "gdb", "version": 8, "oldest": 9 });
    assert_worded(samples::<MachineFault>(json!({ "debugger-too-old": old_debugger })));
    assert_worded(all::<Absence>());
    assert_worded(all::<SetupFault>());
    assert_worded(all::<Skip>());
    assert_worded(all::<Reason>());
    assert_worded(all().into_iter().map(|breakage| MachineFault::CannotRun { breakage, setup: None }));
    assert_worded(all::<Feature>().into_iter().map(Unsupported::from));
    assert_worded(all().into_iter().map(|cause| Refusal {
        cause,
        tool: "make".into(),
        message: "f".into(),
        ..Refusal::default()
    }));
    let at_one = json!({ "quantity": "size", "value": 1 });
    assert_worded(samples::<Clue>(json!({ "RightOnlyAt": at_one, "WrongOnlyAt": at_one })));
    assert_worded([
        Unjudged::Unsupported(Feature::InlinePtx.into()),
        Unjudged::TooSlow { case: "large".into() },
        Unjudged::Unmeasured { case: "large".into(), obstacle: Obstacle::Fails(Box::new(Finding::Trap.into())) },
        Unjudged::NoExitRecord,
        Unjudged::IncompleteEvidence,
    ]);
}

#[test]
fn every_finding_has_words() {
    let mut findings: Vec<Finding> = samples(json!({
        "WrongSignature": { "kernel": "blur", "found": [["float", 4]], "wanted": [] },
        "OverBudget": { "cost": "BankConflicts", "operation": "shared-load", "ratio": 2, "limit": 1, "total": 9 },
        "Race": { "access": fields()["access"], "earlier_action": "Write" },
        "WrongText": { "fault": "Words", "line": 1, "words": "a", "wrong_lines": 1, "lines": 1, "yours": [[1, "a"]], "expected": [[1, "b"]] },
        "Shortcut": { "writers": { "found": 2, "limit": 1 } },
        "Divergence": { "in_warp": true },
        "LimitReached": { "limit": "files", "interrupted": true },
        "WrongOutput": { "pattern": "Unchanged", "shape": shape("u8", 8, 8, 3), "first": [0, 0] },
    }));
    findings.extend(all().into_iter().map(Finding::HostMisuse));
    findings.extend(all().into_iter().map(Finding::Slip));
    findings.extend(samples(json!({ "grid-barrier-missed": { "block": 1 } })).into_iter().map(Finding::Breach));
    let remarks = json!({ "memset-value": { "value": 1.5, "byte": 1 }, "aliased-shared-arrays": { "first": "a", "second": "b" } });
    findings.extend(samples(remarks).into_iter().map(Finding::Remark));
    let counted = |name: String| from(json!({ name: { "found": 1, "limit": 1 } }));
    findings.extend(variant_names::<Shortcut>().into_iter().map(counted).map(Finding::Shortcut));
    let causes = samples(json!({ "same-buffer": { "first": 1, "second": 2 } }));
    assert_worded(causes.into_iter().map(|cause| Located { cause: Some(cause), ..Finding::Trap.into() }));
    findings.extend(all().into_iter().map(|limit| Finding::LimitReached { limit, interrupted: false }));
    findings
        .extend(samples(json!({ "race": { "first": "Read", "second": "Write" } })).into_iter().map(Finding::Sanitizer));
    for thread in [None, Some(from(thread(1, 2)))] {
        assert_worded(findings.iter().map(|finding| Located { thread, ..finding.clone().into() }));
    }
}

#[test]
fn every_pattern_has_words_for_pictures_and_for_arrays() {
    let mut patterns: Vec<Pattern> = samples(json!({
        "Coverage": { "layout": "Scattered", "untouched": "zero", "is_right": true, "in_bytes": true, "width": 8, "total": 64, "fraction": 0.5 },
        "UntouchedChannels": { "channels": [1], "untouched": "input" },
        "Channel": "Grey",
        "Border": { "bands": [0, 0, 0, 0], "width": 2, "tone": "high" },
        "UntouchedBorder": { "bands": [1, 1, 0, 0], "untouched": "unwritten" },
        "Seams": [{ "unit": "Place", "period": 16, "before": 1, "after": 2 }],
        "Flip": { "columns": true, "rows": false, "channels": false, "displaced": true },
        "Stride": { "step": "store", "layout": "Planar", "row_length": 8 },
        "Rounding": { "fault": "either", "fraction": 1 },
        "Brightness": "AllZero",
        "Overflow": "unclamped",
        "LowTotal": { "found": 1, "wanted": 2, "wrong": 1 },
    }));
    let channels = json!({
        "Zero": [0], "AsInput": [0, 1], "Swapped": [0, 2], "Moved": [[0, 1]],
        "Copied": { "channels": [0, 1], "from": 2 }, "SomeWrong": { "right": [0], "wrong": [1, 2] },
    });
    patterns.extend(samples(channels).into_iter().map(Pattern::Channel));
    patterns.extend(all().into_iter().map(Pattern::Brightness));
    patterns.extend(all().into_iter().map(|fault| Pattern::Rounding { fault, fraction: 0.5 }));
    patterns
        .extend(samples(json!({ "too-high": { "by": 6, "or_too_low_by": 250 } })).into_iter().map(Pattern::Overflow));
    let layouts = samples(json!({ "RowPixels": { "pixels": 7, "sheared": true } }));
    patterns.extend(layouts.into_iter().map(|layout| Pattern::Stride {
        step: StrideStep::Store,
        layout,
        row_length: 7.0,
    }));
    for shape in [shape("u8", 8, 8, 3), shape("f32", 64, 1, 1), shape("i32", 8, 8, 1)].map(from) {
        let finding = |pattern| Finding::WrongOutput { pattern, shape, first: [0, 0], unwritten: Some(0.1) };
        assert_worded(patterns.iter().cloned().map(finding).map(Located::from));
    }
}

fn family<T: DeserializeOwned + Serialize>(name: &str) -> Vec<String> {
    variant_names::<T>().iter().map(|variant| variant_id(name, variant)).collect()
}

/// The ids that are made from the names of variants.
fn variant_ids() -> Vec<String> {
    let families = [
        family::<Absence>("absence"),
        family::<Breakage>("breakage"),
        family::<Cause>("cause"),
        family::<Clue>("clue"),
        family::<Feature>("feature"),
        family::<Gap>("gap"),
        family::<Idea>("idea"),
        family::<Limit>("limit"),
        family::<MachineFault>("machine"),
        family::<Misuse>("misuse"),
        family::<Note>("note"),
        family::<Operation>("operation"),
        family::<Overflow>("overflow"),
        family::<Quantity>("quantity"),
        family::<Reason>("reason"),
        family::<RefusalCause>("refusal-cause"),
        family::<Relation>("role"),
        family::<Remark>("remark"),
        family::<Slip>("slip"),
        family::<Breach>("breach"),
        family::<RoundingFault>("rounding"),
        family::<RuntimeFeature>("runtime"),
        family::<SanitizerError>("sanitizer"),
        family::<SetupFault>("setup"),
        family::<Shortcut>("shortcut"),
        family::<Skip>("skip"),
        family::<Support>("support"),
    ];
    families.concat()
}

/// The text of every file below `path`, without these tests.
fn text_below(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(_) if path.ends_with("tests") => String::new(),
        Ok(entries) => entries.map(|entry| text_below(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

/// The code of every crate that names messages.
fn code() -> String {
    ["src", "templates", "../src", "../model/src", "../lab/src", "../backend/src"]
        .map(|folder| text_below(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)))
        .concat()
}

fn defined_ids() -> BTreeSet<&'static str> {
    let definitions = files_of("en").flat_map(|file| file.lines()).filter(|line| line.starts_with(char::is_alphabetic));
    definitions.map(|line| line.split_once(" =").unwrap().0).collect()
}

#[test]
fn every_id_that_is_used_is_in_the_catalogue() {
    let code: String = code().lines().filter(|line| !line.trim_start().starts_with("//")).map(str::trim).collect();
    let calls = ["text!(\"", "phrase!(\"", "message!(\""].into_iter().flat_map(|opening| code.split(opening).skip(1));
    let named = calls.map(|call| call.split('"').next().unwrap().to_owned());
    let defined = defined_ids();
    let missing: Vec<_> = named.chain(variant_ids()).filter(|id| !defined.contains(id.as_str())).collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn every_id_in_the_catalogue_is_used() {
    let (users, variants) = (code() + &files_of("en").collect::<String>(), variant_ids());
    let is_used = |id: &str| {
        let key = id.strip_prefix("noun-").unwrap_or(id);
        users.contains(&format!("\"{key}\"")) || users.contains(&format!("{{ {id} }}")) || variants.contains(&id.into())
    };
    assert_eq!(defined_ids().into_iter().filter(|id| !is_used(id)).collect::<Vec<_>>(), [""; 0]);
}

/// The names of the variables that a macro's call sets. `rest` starts after the id.
fn variables_set(rest: &str) -> BTreeSet<&str> {
    let (mut names, mut depth, mut is_quoted) = (BTreeSet::new(), 0, false);
    for (at, letter) in rest.char_indices() {
        match letter {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth == 0 => break,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 0 => _ = names.insert(leading_name(rest[at + 1..].trim_start())),
            _ => {}
        }
    }
    names
}

fn leading_name(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
}

fn variables_used(id: &str) -> BTreeSet<&'static str> {
    let from_its_line =
        files_of("en").flat_map(|file| file.lines()).skip_while(|line| !line.starts_with(&format!("{id} =")));
    let is_its_own = |(index, line): &(usize, &str)| {
        *index == 0 || !line.starts_with(|letter: char| letter.is_alphabetic() || letter == '#')
    };
    let lines = from_its_line.enumerate().take_while(is_its_own);
    lines.flat_map(|(_, line)| line.split('$').skip(1)).map(leading_name).collect()
}

/// Many messages are for errors that no other test provokes.
#[test]
fn every_call_sets_the_variables_that_its_message_uses() {
    let code: String = code().lines().filter(|line| !line.trim_start().starts_with("//")).map(str::trim).collect();
    let calls: Vec<_> =
        ["text!(\"", "phrase!(\""].into_iter().flat_map(|opening| code.match_indices(opening)).collect();
    assert!(calls.len() > 400, "only {} calls were found", calls.len());
    for (at, opening) in calls {
        let (id, rest) = code[at + opening.len()..].split_once('"').unwrap();
        let (used, set) = (variables_used(id), variables_set(rest));
        assert!(used.is_subset(&set), "{id} uses {used:?}, and is given {set:?}");
    }
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "unset-local")]
fn a_missing_variable_fails_a_test() {
    Message::new("unset-local").text();
}
