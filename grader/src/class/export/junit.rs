//! JUnit XML, which every CI system shows: a suite for each report, and a test for each stage.

use super::{plain, report_of};
use crate::class::grades::Grades;
use anyhow::Result;
use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};
use serde_json::Value;
use std::path::Path;

/// Each report, under its suite's name.
pub fn of_class(out: &Path) -> Result<Vec<(String, Value)>> {
    let grades = Grades::read(out)?.grades;
    grades.iter().map(|grade| Ok((format!("{} · {}", grade.student, grade.exercise), report_of(out, grade)?))).collect()
}

/// Each test's name, and its element if it does not pass. The last is the exercise as a whole.
fn tests(report: &Value) -> Vec<(&str, Option<&'static str>)> {
    let whole = match report["verdict"].as_str() {
        Some("pass") => None,
        Some("error") if report["grade"]["status"] != "missing" => Some("error"),
        _ => Some("failure"),
    };
    let reached = report["stage"]["number"].as_u64();
    let outcome = |number: u64| match reached {
        Some(reached) if number <= reached => (number == reached).then_some("failure"),
        _ => whole.and(Some("skipped")),
    };
    let stages = report["stages"].as_array().into_iter().flatten().filter_map(Value::as_str);
    stages.zip(1..).map(|(id, number)| (id, outcome(number))).chain([("all cases", whole)]).collect()
}

pub fn render(reports: &[(String, Value)]) -> Result<Vec<u8>> {
    // XML cannot hold these at all.
    let clean = |text: &str| crate::words::printable(text).replace(['\u{fffe}', '\u{ffff}'], "");
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer.create_element("testsuites").write_inner_content(|writer| {
        reports.iter().try_for_each(|(name, report)| {
            let (name, tests, text) = (clean(name), tests(report), clean(&plain(report)));
            let count = |element| tests.iter().filter(|(_, outcome)| *outcome == Some(element)).count().to_string();
            let counts = [
                ("tests", tests.len().to_string()),
                ("failures", count("failure")),
                ("errors", count("error")),
                ("skipped", count("skipped")),
            ];
            let suite = writer.create_element("testsuite").with_attribute(("name", name.as_str()));
            suite
                .with_attributes(counts.iter().map(|(key, value)| (*key, value.as_str())))
                .write_inner_content(|writer| {
                    tests.iter().try_for_each(|&(test, outcome)| {
                        let case = writer
                            .create_element("testcase")
                            .with_attributes([("classname", name.as_str()), ("name", test)]);
                        match outcome {
                            None => case.write_empty(),
                            Some("skipped") => case
                                .write_inner_content(|writer| writer.create_element("skipped").write_empty().map(drop)),
                            Some(element) => case.write_inner_content(|writer| {
                                let message = ("message", text.lines().next().unwrap_or_default());
                                writer
                                    .create_element(element)
                                    .with_attribute(message)
                                    .write_text_content(BytesText::new(&text))
                                    .map(drop)
                            }),
                        }
                        .map(drop)
                    })
                })
                .map(drop)
        })
    })?;
    Ok([writer.into_inner(), b"\n".to_vec()].concat())
}
