//! Exact sentences, where code or a selector chooses among several.

use super::{from, shape, thread};
use crate::{FindingReport, describe, describe_error, say};
use anyhow::anyhow;
use grader_model::{
    Finding, Located, MachineFault, Note, Place, Unjudged,
    finding::{Clue, pattern::Bits},
};
use serde_json::{Value, json};

/// A finding of thread 15 of block 39, on line 7 of kernel.cu.
fn located(finding: Value) -> Located {
    let found = from::<Finding>(finding).at(Some(Place { file: "kernel.cu".into(), line: 7 }));
    Located { thread: Some(from(thread(39, 15))), ..found }
}

fn advice(found: &Located) -> Option<String> {
    FindingReport::new(found, &|_| None).advice
}

/// A read of one element of `in`, which has 4,000 bytes.
fn access(offset: i64, element: usize, extents: &[usize]) -> Value {
    let buffer = json!({ "Allocation": { "parameter": [0, 0] } });
    json!({
        "touch": { "action": "Read", "buffer": buffer, "offset": offset, "size": element, "buffer_size": 4000 },
        "variable": { "name": "in", "element": element, "extents": extents },
    })
}

fn wrong_output(pattern: Value, shape: Value) -> Located {
    located(json!({ "WrongOutput": { "pattern": pattern, "shape": shape, "first": [0, 0] } }))
}

#[test]
fn an_address_is_told_in_the_terms_of_its_variable() {
    for (access, expected) in [
        (access(4000, 1, &[0]), "`in[4000]`, one past its 4,000 bytes"),
        (access(4008, 4, &[0]), "`in[1002]`, 3 past its 1,000 elements"),
        (access(-4, 4, &[0]), "`in[-1]`, before the start of its 1,000 elements"),
        (access(4004, 4, &[100, 10]), "`in[100][1]`, 2 past its 1,000 elements"),
        (access(3999, 3, &[0]), "`in[1333]`, which runs past the end of its 4,000 bytes"),
        (
            access(u32::MAX.into(), 1, &[0]),
            "`in[4294967295]`, past its 4,000 bytes: the index is unsigned, and -1 wraps around to this",
        ),
    ] {
        assert_eq!(say(&located(json!({ "OutOfBounds": access }))), format!("thread 15 of block 39 reads {expected}"));
    }
    let array = json!({ "name": "tile", "element": 4, "extents": [4, 8] });
    let bad_index = located(json!({ "BadIndex": { "index": 8, "array_type": "'int [8]'", "array": array } }));
    assert_eq!(say(&bad_index), "thread 15 of block 39 uses `tile[…][8]`, one past its 8 elements");
}

#[test]
fn a_race_names_the_other_side_and_advises_by_how_far_apart_the_threads_are() {
    for (earlier, file, line, there, remedy) in [
        (thread(39, 14), "kernel.cu", 7, "on the same line", "`__syncwarp()`."),
        (thread(39, 99), "kernel.cu", 1200, "on line 1200", "need an atomic."),
        (thread(3, 15), "tile.h", 2, "at tile.h:2", "write to another."),
    ] {
        let race = json!({ "Race": { "access": access(0, 4, &[0]), "earlier": earlier, "earlier_action": "Atomic" } });
        let found = Located { other: Some(Place { file: file.into(), line }), ..located(race) };
        assert!(say(&found).ends_with(&format!("atomically updates it {there}, with nothing to order the two")));
        assert!(advice(&found).unwrap().ends_with(remedy));
    }
}

#[test]
fn a_whole_program_knows_an_error_by_the_runtime_name_and_only_a_host_is_told_that_it_comes_late() {
    let error = |name, process, reason: Value| {
        located(
            json!({ "DriverError": { "name": name, "process": process, "reason": reason, "refused_launch": false } }),
        )
    };
    let too_many = json!({ "too-many-threads": { "block": [64, 64, 1], "limit": 1024 } });
    assert_eq!(
        say(&error("CUDA_ERROR_INVALID_VALUE", "Program", too_many)),
        "a CUDA call fails with cudaErrorInvalidValue: a block of 64×64×1 has 4096 threads, and the limit is 1024"
    );
    let is_advised = |name, process| advice(&error(name, process, Value::Null)).is_some();
    assert!(is_advised("CUDA_ERROR_ILLEGAL_ADDRESS", "Host"));
    assert!(!is_advised("CUDA_ERROR_ILLEGAL_ADDRESS", "Program") && !is_advised("CUDA_ERROR_INVALID_VALUE", "Host"));
}

#[test]
fn a_limit_says_where_the_code_was_stopped() {
    let found =
        located(json!({ "LimitReached": { "limit": { "block-time": { "seconds": 10.0 } }, "interrupted": true } }));
    assert_eq!(say(&found), "one block did not finish within 10 s; thread 15 of block 39 was at this line");
    assert!(advice(&found).unwrap().ends_with("nothing ends. If it is only slow, raise --time-limit."));
}

#[test]
fn nouns_and_verbs_agree_with_their_numbers() {
    let arguments =
        |needed: usize| say(&located(json!({ "MissingArguments": { "kernel": "blur", "needed": needed } })));
    assert_eq!(arguments(1), "`blur` has 1 parameter, and the launch passes fewer");
    assert_eq!(arguments(0), "`blur` has 0 parameters, and the launch passes fewer");
    assert_eq!([1, 1000].map(|len| describe(from(shape("f32", len, 1, 1)))), ["1 f32 value", "1,000 f32 values"]);
    let zero =
        |channels: &[usize]| say(&wrong_output(json!({ "Channel": { "Zero": channels } }), shape("u8", 8, 8, 3)));
    assert_eq!(zero(&[2]), "blue is 0 everywhere; the rest is right");
    assert_eq!(zero(&[0, 1]), "red and green are 0 everywhere; the rest is right");
}

#[test]
fn partial_coverage_is_told_by_its_layout() {
    let span = |start: usize, end: usize| json!({ "start": start, "end": end });
    let periodic = |cycle: &[bool]| json!({ "Periodic": { "axis": "Rows", "cycle": cycle } });
    let third = "only 1/3 of the pixels are filtered";
    for (layout, block, expected) in [
        (json!({ "Prefix": 1000 }), None, format!("{third}: rows 0–9 of 30 are right, the rest were never written")),
        (json!({ "Prefix": 101 }), None, format!("{third}: row 0 of 30 and 1 pixel more are right, the rest were never written")),
        (json!({ "Prefix": 1 }), None, "less than one row is filtered: the first 1 of 3,000 is right, the rest were never written".into()),
        (json!({ "Prefix": 2999 }), None, "all but the last pixel are right; it is never written".into()),
        (json!({ "Prefix": 2048 }), Some(1024), "the last partial block is missing: the first 2,048 of 3,000 pixels, a multiple of 1024, are right, and the last 952 were never written".into()),
        (json!({ "Run": span(1, 1001) }), None, format!("{third}: pixels 1–1,000 of 3,000 are right, and the rest are never written")),
        (json!({ "Rectangle": { "columns": span(0, 50), "rows": span(0, 20) } }), None, format!("{third}: columns 0–49 of 100 in rows 0–19 of 30 are right, and the rest are never written")),
        (periodic(&[true, false, false]), None, format!("{third}: every third row is right, and the rest are never written")),
        (periodic(&[true, true, true, false]), None, format!("{third}: every 4th row is never written")),
        (periodic(&[true, true, false, false]), None, format!("{third}: the first 2 of every 4 rows are right, and the rest are never written")),
    ] {
        let coverage = json!({
            "layout": layout, "block": block, "untouched": "unwritten", "is_right": true, "in_bytes": false,
            "width": 100, "total": 3000, "fraction": 0.333,
        });
        assert_eq!(say(&wrong_output(json!({ "Coverage": coverage }), shape("u8", 100, 30, 3))), expected);
    }
}

#[test]
fn a_pattern_is_told_in_the_terms_of_a_picture_or_of_an_array() {
    let seam =
        |unit, before, after| json!({ "Seams": [{ "unit": unit, "period": 1024, "before": before, "after": after }] });
    let halved = json!({ "slope": 0.5, "offset": 0, "noisy": true, "darker": true, "mainly": { "Factor": 0.4999 } });
    for (pattern, in_picture, in_array) in [
        (
            json!({ "Border": { "bands": [1, 2, 0, 0], "width": 2, "tone": "low" } }),
            "it is wrong only in a band up to 2 pixels wide on the left and right edges, darker",
            "it is wrong only in a run of up to 2 elements at each end, too low",
        ),
        (
            seam("Place", 2, 2),
            "it is wrong only at every 1024th pixel (2 on each side of the boundary), counted in memory order",
            "it is wrong only at every 1024th element (2 on each side of the boundary)",
        ),
        (
            json!({ "Shift": { "dx": -1, "dy": 2 } }),
            "the output is moved by (−1, 2): 1 pixel to the left and 2 pixels down",
            "the values are moved by −1: each stands 1 element too early",
        ),
        (
            json!({ "Brightness": { "Linear": halved } }),
            "the picture is too dark: every value is about 0.5 times the right one (1/2)",
            "the output is too low: every value is about 0.5 times the right one (1/2)",
        ),
    ] {
        assert_eq!(say(&wrong_output(pattern.clone(), shape("u8", 100, 30, 3))), in_picture);
        assert_eq!(say(&wrong_output(pattern, shape("f32", 4096, 1, 1))), in_array);
    }
}

#[test]
fn a_mismatch_shows_the_values_around_the_first_wrong_one() {
    let sample = |index: usize, actual: Option<f64>| json!({ "index": index, "actual": [actual.map(Bits::of)], "expected": [Bits::of(1.5)] });
    let first = sample(1000, Some(f64::NAN));
    let facts = json!({
        "wrong": 2, "extent": { "LastBlock": 32 }, "first": first, "around": [[first, sample(1001, None)]],
        "mean_error": 0.1234, "largest_error": 2, "not_finite": 1, "is_negative": false,
    });
    let finding = FindingReport::new(&wrong_output(json!({ "Mismatch": facts }), shape("f32", 1002, 1, 1)), &|_| None);
    assert_eq!(
        finding.message,
        "2 of 1,002 elements are wrong (0.2%), all in the last partial block of 32; the first, element 1,000, is NaN and \
         should be 1.5; values are off by 0.12 on average and 2 at most; 1 value is not a number (NaN)"
    );
    assert_eq!(
        finding.detail.unwrap(),
        "around element 1,000, marked *\nyours      *NaN     -\nexpected   *1.5   1.5\n"
    );
}

#[test]
fn a_clue_groups_the_digits_of_a_size_and_not_those_of_a_parameter() {
    let above = |quantity: Value| say(&from::<Clue>(json!({ "Above": { "quantity": quantity, "bound": 1024 } })));
    assert_eq!(above(json!("width")), "it is wrong only when the width is above 1,024");
    assert_eq!(above(json!({ "parameter": { "name": "level" } })), "it is wrong only when level is above 1024");
}

#[test]
fn a_note_words_the_fault_and_the_remedy_inside_it() {
    let setup = json!({ "compiler-too-new": { "newest": "12" } });
    let fault = json!({ "nvcc-unusable": { "version": "12.0", "message": "no", "setup": setup } });
    assert_eq!(
        say(&from::<Note>(json!({ "gpu-unusable": { "gpu": "T4", "fault": fault } }))),
        "the T4 was not used, as nvcc 12.0 cannot compile even a trivial kernel (no); the C++ compiler is newer than \
         this toolkit allows, so install g++-12 and set NVCC_PREPEND_FLAGS='-ccbin g++-12'"
    );
}

#[test]
fn typed_errors_are_worded_wherever_they_are_in_a_chain() {
    let words = say(&MachineFault::NoMake);
    assert_eq!(describe_error(&anyhow!(MachineFault::NoMake).context("outer")), format!("outer: {words}"));
    assert_eq!(describe_error(&anyhow!("inner").context(MachineFault::NoMake)), format!("{words}: inner"));
    assert_eq!(describe_error(&Unjudged::Machine(MachineFault::NoMake).into()), words);
}
