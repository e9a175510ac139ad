//! Drafts the host and the cases of a kernel's exercise.

mod candidates;
mod cpp_host;
mod manifest;
mod plan;
mod probe;
mod prototype;
mod rust_host;
mod types;

use super::{Draft, outputs};
use crate::{author::quoted, check};
use anyhow::{Result, bail};
use grader_backend::{Backends, Device, Machine, Subject};
use grader_lab::{HostLanguage, Lab, data};
use grader_model::{CPP_HOST, Goal, HOST, Located, Sources, manifest::FILE, picture::Channels};
use grader_report::{summary, text};
use grader_sys::{files, pattern};
use manifest::Tables;
use plan::{Plan, Start, size_keys};
use probe::{Found, Prober};
use prototype::Prototype;
use std::collections::BTreeMap;

fn is_two_dimensional(code: &str) -> bool {
    pattern(r"(blockIdx|threadIdx)\s*\.\s*y").is_match(code)
}

fn has_dynamic_shared(prototype: &Prototype) -> bool {
    pattern(r"extern\s+__shared__").is_match(&prototype.code)
}

/// A Rust host loads a kernel by its plain name.
fn unmangled(source: &str) -> String {
    let marked = pattern(r"(?m)^([ \t]*)((?:void\s+)?__global__)").replace_all(source, "${1}extern \"C\" $2");
    if source.contains("extern \"C\"") { source.into() } else { marked.into() }
}

/// The smallest picture in `inputs/`.
fn photograph(lab: &Lab) -> Option<String> {
    let entries = lab.root.join("inputs").read_dir().ok()?.flatten();
    let pictures = entries.filter_map(|entry| {
        let shape = data::read_picture(&entry.path(), Channels::WithoutAlpha).ok()?.shape;
        Some((shape.pixels(), entry.file_name().into_string().ok()?)).filter(|_| shape.channels == 3)
    });
    pictures.min().map(|(_, name)| name)
}

fn language(draft: &mut Draft, prototype: &Prototype, wanted: Option<HostLanguage>) -> Result<HostLanguage> {
    let usual = wanted.or(draft.lab.course.host).unwrap_or_default();
    match prototype.need_for_cpp().filter(|_| usual == HostLanguage::Rust) {
        Some(reason) if wanted.is_some() => bail!(text!("new-needs-cpp", reason)),
        Some(reason) => draft.guess(text!("new-host-in-cpp", reason)),
        None => return Ok(usual),
    }
    Ok(HostLanguage::Cpp)
}

/// Returns whether the solution passes under the drafted host.
pub fn draft(draft: &mut Draft, wanted: Option<HostLanguage>) -> Result<bool> {
    let prototype = Prototype::read(&draft.given.code())?;
    let language = language(draft, &prototype, wanted)?;
    for texts in
        [&mut draft.given.solved, &mut draft.given.broken].into_iter().filter(|_| language == HostLanguage::Rust)
    {
        texts.values_mut().for_each(|text| *text = unmangled(text));
    }
    draft.write_sources()?;

    // Most of the launches that are tried are wrong, and those stay off a GPU.
    let machine = Machine { nvcc: None, ..Machine::find(draft.machine.cache.clone(), Device::Cpu)? };
    let sources = probe::sources(
        &prototype,
        Sources { origin: draft.path(""), files: draft.given.solved.clone(), ..Sources::default() },
    );
    let prober = Prober::new(&machine, &prototype, &sources)?;
    let found = prober.find()?;
    let is_a_guess = found.is_none();
    let Found { plan, needs_whole_blocks, unsure } =
        found.unwrap_or_else(|| Found { plan: prober.likeliest(), needs_whole_blocks: false, unsure: Vec::new() });

    let (host, contents) = match language {
        HostLanguage::Rust => (HOST, rust_host::written(&prototype, &plan)),
        HostLanguage::Cpp => (CPP_HOST, cpp_host::written(&prototype, &plan, false)),
    };
    files::write(&draft.path(host), contents)?;
    files::write(
        &draft.path("README.md"),
        text!("new-readme", name = draft.name, kernel = prototype.name, host) + "\n",
    )?;
    let tables = Tables { prototype: &prototype, plan: &plan, needs_whole_blocks, photograph: photograph(draft.lab) };
    tell(draft, &tables);

    let Some(failure) = settle_cases(draft, &tables)? else {
        let of_outputs = unsure.iter().filter(|buffer| !plan.is_input(**buffer));
        let keys = of_outputs.flat_map(|&buffer| size_keys(&prototype.values[buffer]));
        let keys: Vec<_> = keys.map(|key| format!("`{key}`")).collect();
        draft.created.remarks.extend((!keys.is_empty()).then(|| text!("new-unsure", keys, name = draft.name)));
        return Ok(true);
    };
    let what = if is_a_guess && prototype.is_kernel { "launch" } else { "size" };
    let keys: Vec<_> = plan.sizes(&prototype).iter().map(|(key, _)| format!("`{key}`")).collect();
    let path = files::shown(&draft.path(FILE));
    draft.created.remarks.push(text!(
        "new-cannot-tell",
        what,
        finding = summary(&failure),
        has_keys = !keys.is_empty(),
        keys,
        path,
        name = draft.name
    ));
    Ok(false)
}

/// Says what was guessed.
fn tell(draft: &mut Draft, tables: &Tables) {
    let Tables { prototype, plan, .. } = *tables;
    let name = format!("{}{}", prototype.name, prototype.template_arguments);
    let others: Vec<_> = prototype.other_kernels.iter().map(|other| format!("`{other}`")).collect();
    let mut guesses = Vec::new();
    guesses.extend((!prototype.is_kernel).then(|| text!("new-calls", name)));
    guesses.extend((!prototype.template_arguments.is_empty()).then(|| text!("new-template", name)));
    guesses.extend((!others.is_empty()).then(|| text!("new-other-kernels", name, others)));
    let product = |sides: [&str; 2]| {
        sides
            .iter()
            .filter(|side| **side != "1")
            .map(|side| tables.worded(side))
            .reduce(|a, b| format!("{a} × {b}"))
            .unwrap_or("1".into())
    };
    for buffer in prototype.buffers() {
        let (name, written) = (&prototype.values[buffer].path, plan.written.get(&buffer));
        let size = match written.filter(|written| written.start != Start::Input) {
            Some(written) => product(written.size.each_ref().map(String::as_str)),
            None => product(plan.reading.shapes[&buffer].map(|side| side.formula())),
        };
        let shape = text!(
            "new-shape",
            size,
            channels = plan.channels(prototype, buffer),
            element = prototype.values[buffer].type_name
        );
        guesses.push(match written {
            Some(written) => text!("new-role", name, shape, role = format!("{:?}", written.start).to_lowercase()),
            None => text!("new-input", name, shape),
        });
    }
    if let Some(launch) = &plan.launch {
        let [x, y] = launch.block.map(|side| side.to_string());
        guesses.push(text!(
            "new-launch",
            grid = product(launch.grid.each_ref().map(String::as_str)),
            block = product([&x, &y])
        ));
    }
    guesses.extend(
        plan.settings(prototype)
            .iter()
            .map(|value| text!("new-setting", name = value.key(), value = plan::setting(value))),
    );
    let sizes = &plan.reading.sizes;
    for (&index, side) in sizes {
        let first = sizes.iter().find(|other| other.1 == side && *other.0 < index);
        let name = &prototype.values[index].path;
        guesses.extend(first.map(|(&other, _)| text!("new-same-size", name, other = prototype.values[other].path)));
    }
    let bins = prototype.values.iter().filter(|value| plan::is_bin_count(value));
    guesses.extend(bins.map(|value| text!("new-bins", name = value.path, count = plan::BINS)));
    guesses.extend(tables.needs_whole_blocks.then(|| text!("new-whole-blocks")));
    draft.created.guesses.extend(guesses);
}

/// Writes the manifest with the cases on which the solution is sound, and their references.
/// If those are too few, it has them all and no references, and the result is what went wrong.
fn settle_cases(draft: &mut Draft, tables: &Tables) -> Result<Option<Located>> {
    let write = |draft: &mut Draft, outputs: &str, cases: &[(String, String)]| {
        let cases: String = cases.iter().map(|(_, table)| table.as_str()).collect();
        let (tolerance, outputs) = if outputs.starts_with('\n') { ("", outputs) } else { (outputs, "") };
        draft.write_head(
            &tables.prototype.name,
            &[tolerance, &tables.kernel(), &tables.parameters(), &tables.sizes(), outputs, &cases].concat(),
        )
    };
    let (mut cases, usual) = (tables.cases(), tolerances(tables.prototype, tables.plan, &BTreeMap::new()));
    write(draft, &usual, &cases)?;
    let exercise = draft.lab.exercise(draft.name)?;
    let solution = exercise.solution()?;
    let backends = Backends::new(draft.machine, Subject::Exercise(&solution));
    let (mut failures, mut values) = (Vec::new(), BTreeMap::new());
    for entry in &exercise.manifest.cases {
        let verdict =
            check::verdict(&backends, &exercise.with_one_case(Goal::CheckedOutput, exercise.load_question(entry)?))?;
        failures.extend(verdict.findings.first().map(|found| (entry.name(), found.clone())));
        for (name, data) in verdict.clean_run().into_iter().flat_map(|run| run.outputs()) {
            values.entry(name.to_owned()).or_insert_with(|| data.values());
        }
    }
    if 2 * failures.len() > cases.len() {
        return Ok(Some(failures.swap_remove(0).1));
    }
    for (case, found) in &failures {
        draft.created.remarks.push(text!("new-case-left-out", case, finding = summary(found)));
    }
    cases.retain(|(name, _)| failures.iter().all(|(failing, _)| failing != name));
    write(draft, &tolerances(tables.prototype, tables.plan, &values), &cases)?;
    draft.bless()?;
    let exercise = draft.lab.exercise(draft.name)?;
    let failure =
        check::verdict(&backends, &exercise.load(Goal::Check { every_case: false })?)?.findings.into_iter().next();
    if failure.is_some() {
        std::fs::remove_dir_all(exercise.references().folder)?;
    }
    Ok(failure)
}

/// A lone output's key, or the tables of several. `values` has those that were seen of each.
fn tolerances(prototype: &Prototype, plan: &Plan, values: &BTreeMap<String, Vec<f64>>) -> String {
    let computes_in_floats = pattern(r"\b(?:float|double)\b|\d\.\d*f\b").is_match(&prototype.code);
    let tolerance = |name: &str, element: grader_model::Element| match element {
        _ if element.is_float() => {
            outputs::written(outputs::tolerance_for(values.get(name).map_or(&[1.0], Vec::as_slice)))
        }
        // A GPU may fuse a product and a sum, and so round a pixel the other way.
        grader_model::Element::U8 if computes_in_floats => {
            outputs::written(grader_model::Tolerance { absolute: 1.0, relative: 0.0 })
        }
        _ => String::new(),
    };
    let outputs = plan.outputs(prototype);
    if plan.has_one_output(prototype) {
        return tolerance("", outputs[0].2);
    }
    let named =
        outputs.into_iter().map(|(buffer, member, element)| (prototype.values[buffer].array_name(member), element));
    let table =
        |(name, element): (String, _)| format!("\n[[output]]\nname = {}\n{}", quoted(&name), tolerance(&name, element));
    named.chain(prototype.result.map(|element| ("result".into(), element))).map(table).collect()
}
