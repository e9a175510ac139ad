//! Suggests rules that fit what a stage's bugs show, and not what other stages' bugs show.

use super::quoted;
use grader_model::{
    Finding, Kind, Source,
    finding::Measurement,
    manifest::{Condition, Rule},
};
use grader_report::{FindingReport, Report, Status};
use std::collections::BTreeMap;

/// A measured number may differ by this share on another device.
const SLACK: f64 = 0.02;
/// These say what a symptom is, so a hint would mislead without them.
const ALWAYS: [&str; 9] = ["access", "axis", "call", "fault", "fraction", "layout", "limit", "memory", "output"];
/// Any mistake at all may be a `mismatch`, so a rule for one holds each of these that the finding has.
const PINS: [&str; 4] = ["largest", "says", "value", "wrong"];
/// A pin's range ends at no more than this many times its start.
const WIDEST_PIN: f64 = 1.25;
/// These change with how the code is written or where it runs.
const NEVER: [&str; 4] = ["between", "cause", "sanitizer", "untouched"];

pub fn holds(rule: &Rule, report: &Report) -> bool {
    let mut needed = report.cases.iter().filter(|case| rule.needs_passing(&case.parameters));
    report.unfolded.iter().any(|finding| rule.describes(finding)) && needed.all(|case| case.verdict != Status::Fail)
}

/// What all of these findings have under this name.
fn condition(leads: &[&FindingReport], name: &str) -> Option<Condition> {
    let values: Vec<_> = leads.iter().map(|lead| lead.measurements.get(name)).collect::<Option<_>>()?;
    let numbers = values.iter().map(|value| if let Measurement::Number(number) = value { Some(*number) } else { None });
    let same = values.iter().all(|value| *value == values[0]);
    match values[0] {
        Measurement::Word(word) => same.then(|| Condition::Word(word.clone())),
        &Measurement::Number(number) if same && number.fract() == 0.0 => Some(Condition::Number(number)),
        Measurement::Number(_) => {
            let numbers: Vec<_> = numbers.collect::<Option<_>>()?;
            let edge = |pick: fn(f64, f64) -> f64, sign: f64| {
                let edge = numbers.iter().copied().reduce(pick)?;
                format!("{:.2e}", edge + sign * SLACK * edge.abs()).parse().ok()
            };
            Some(Condition::Between([edge(f64::min, -1.0)?, edge(f64::max, 1.0)?]))
        }
    }
}

/// A parameter's value with which every case passes, in all of these reports.
fn passing(own: &[&Report]) -> Option<BTreeMap<String, f64>> {
    let cases = || own.iter().flat_map(|report| &report.cases);
    let mut values = cases().filter(|case| case.verdict == Status::Pass).flat_map(|case| case.parameters.clone());
    let spared = |(name, value): &(String, f64)| {
        cases().filter(|case| case.parameters.get(name) == Some(value)).all(|case| case.verdict == Status::Pass)
    };
    values.find(spared).map(|found| [found].into())
}

/// Rules that together fit all of `own` and none of `others`. Those of `present` that keep the others out are kept.
pub fn cover<'a>(present: impl Iterator<Item = &'a Rule>, own: &[&Report], others: &[&Report]) -> Option<Vec<Rule>> {
    let is_sound = |rule: &Rule| !others.iter().any(|report| holds(rule, report));
    let is_used = |rule: &&Rule| own.iter().any(|report| holds(rule, report));
    let mut rules: Vec<_> = present.filter(is_used).filter(|rule| is_sound(rule)).cloned().collect();
    if rules.is_empty() {
        rules.extend(suggest(own, others).filter(is_sound));
    }
    for &report in own {
        if !rules.iter().any(|rule| holds(rule, report)) {
            let mut candidates = report.findings.iter().filter_map(|lead| suggest_for(&[lead], &[report], others));
            rules.push(candidates.find(is_sound)?);
        }
    }
    Some(rules)
}

/// The rule, as narrow as it must be to keep `others` out, if it can. There is none if the bugs have no symptom in common.
pub fn suggest(own: &[&Report], others: &[&Report]) -> Option<Rule> {
    let leads: Vec<_> = own.iter().map(|report| report.findings.first()).collect::<Option<_>>()?;
    suggest_for(&leads, own, others)
}

fn is_pinned(condition: &Condition) -> bool {
    match *condition {
        Condition::Between([min, max]) => min * max > 0.0 && (1.0 / WIDEST_PIN..=WIDEST_PIN).contains(&(max / min)),
        Condition::Word(_) | Condition::Words(_) | Condition::Number(_) => true,
    }
}

/// `leads` has one finding of each of `own`.
fn suggest_for(leads: &[&FindingReport], own: &[&Report], others: &[&Report]) -> Option<Rule> {
    let first = *leads.first()?;
    let common = |part: fn(&FindingReport) -> &Option<String>| {
        part(first).clone().filter(|_| leads.iter().all(|lead| part(lead) == part(first)))
    };
    let kind = Some(first.kind).filter(|&kind| leads.iter().all(|lead| lead.kind == kind));
    let source = Some(first.kind.source()).filter(|&source| leads.iter().all(|lead| lead.kind.source() == source))?;
    let mut rule = Rule {
        kind,
        source: kind.is_none().then_some(source),
        file: common(|lead| &lead.file).filter(|_| source != Source::Checkers),
        error: common(|lead| &lead.error),
        passing: passing(own)
            .filter(|_| source == Source::Output && own.iter().all(|report| report.cases[0].verdict == Status::Pass)),
        ..Rule::default()
    };
    if kind.is_none() {
        return rule.passing.is_some().then_some(rule);
    }
    if kind == Some(Kind::Mismatch)
        && matches!(first.located.finding, Finding::WrongOutput { .. } | Finding::WrongText(_))
    {
        rule.case = Some(common(|lead| &lead.case)?);
        for name in PINS.into_iter().filter(|name| first.measurements.contains_key(name)) {
            rule.measured.insert(name.into(), condition(leads, name).filter(is_pinned)?);
        }
    }
    let mut names: Vec<_> = first.measurements.keys().copied().filter(|name| !NEVER.contains(name)).collect();
    names.sort_by_key(|name| (!ALWAYS.contains(name), name.starts_with("first_")));
    let confused = |rule: &Rule| others.iter().filter(|report| holds(rule, report)).count();
    for (name, condition) in names.into_iter().filter_map(|name| Some((name, condition(leads, name)?))) {
        let (mut narrower, is_word) = (rule.clone(), matches!(condition, Condition::Word(_)));
        // A number means something only on one case.
        if !is_word {
            narrower.case = common(|lead| &lead.case);
        }
        narrower.measured.insert(name.into(), condition);
        if (is_word || narrower.case.is_some()) && (ALWAYS.contains(&name) || confused(&narrower) < confused(&rule)) {
            rule = narrower;
        }
    }
    Some(rule)
}

/// A stage's `when` and `or_when`, as a manifest has them.
pub fn written(rules: &[Rule]) -> String {
    let Some((first, rest)) = rules.split_first() else { return String::new() };
    let others: String = rest.iter().map(|rule| format!("    {},\n", inline(rule))).collect();
    let others = if rest.is_empty() { others } else { format!("\nor_when = [\n{others}]") };
    format!("when = {}{others}", inline(first))
}

fn inline(rule: &Rule) -> String {
    let table = |entries: Vec<String>| format!("{{ {} }}", entries.join(", "));
    let entry = |key: &str, value: String| match key
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter))
    {
        true => format!("{key} = {value}"),
        false => format!("{} = {value}", quoted(key)),
    };
    let words = [
        ("kind", rule.kind.map(|kind| kind.to_string())),
        ("source", rule.source.map(|source| format!("{source:?}").to_lowercase())),
        ("case", rule.case.clone()),
        ("file", rule.file.clone()),
        ("error", rule.error.clone()),
    ];
    let mut entries: Vec<_> = words.into_iter().filter_map(|(key, word)| Some(entry(key, quoted(&word?)))).collect();
    let measured = rule.measured.iter().map(|(name, condition)| match condition {
        Condition::Word(word) => entry(name, quoted(word)),
        Condition::Words(words) => {
            entry(name, format!("[{}]", words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(", ")))
        }
        // TOML's whole numbers end at 2⁶³.
        Condition::Number(number) if number.abs() > 1e15 => entry(name, format!("{number:e}")),
        Condition::Number(number) => entry(name, number.to_string()),
        Condition::Between([min, max]) => entry(name, format!("[{min:?}, {max:?}]")),
    });
    entries.extend((!rule.measured.is_empty()).then(|| entry("measured", table(measured.collect()))));
    let values =
        |passing: &BTreeMap<String, f64>| passing.iter().map(|(name, value)| entry(name, value.to_string())).collect();
    entries.extend(rule.passing.iter().map(|passing| entry("passing", table(values(passing)))));
    table(entries)
}
