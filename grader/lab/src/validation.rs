//! Checks that a manifest makes sense, beyond what its types say.

use crate::{ExerciseFolder, STARTER, suggestion, toml_file::TomlFile};
use anyhow::{Result, bail, ensure};
use grader_model::{
    Element, MAKEFILE, Phrase, Shape,
    data::MAX_PIXELS,
    is_source,
    manifest::{CaseEntry, Input, Manifest, Needs, Parameter, Rule, Spanned, Stage},
    phrase, sizes,
};
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    path::{Component, Path},
};

/// Whether a relative path stays inside the folder that it starts from.
pub fn stays_inside(path: &str) -> bool {
    !path.is_empty() && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

/// Names become file names and command-line words.
pub fn is_plain_name(name: &str) -> bool {
    let plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    name.starts_with(char::is_alphanumeric) && name.chars().all(plain) && name.len() <= 64
}

/// The values that a parameter takes, as in `a whole number from 1 to 8`.
pub fn accepted_values(parameter: &Parameter) -> Phrase {
    let shown = |bound: f64| if bound.abs() < 1e15 { bound.to_string() } else { format!("{bound:.4e}") };
    let (min, max) = parameter.bounds();
    phrase!("manifest-accepted-values", is_float = parameter.float, min = shown(min), max = shown(max))
}

struct Validator<'a> {
    exercise: &'a ExerciseFolder,
    file: &'a TomlFile,
}

pub fn check(exercise: &ExerciseFolder, file: &TomlFile, needs_hints: bool) -> Result<()> {
    let Manifest { editable, parameters, cases, stages, benches, time_limit, .. } = &exercise.manifest;
    let validator = Validator { exercise, file };
    validator.require(!cases.is_empty(), 0..0, phrase!("manifest-no-case"))?;
    let is_sensible = (0.1..=3600.0).contains(time_limit);
    validator.require(is_sensible, file.find("time_limit", 0), phrase!("manifest-time-limit"))?;
    validator.distinct("case", cases.iter().map(|case| &case.name))?;
    validator.distinct("bench", benches.iter().map(|bench| &bench.name))?;
    validator.distinct("stage", stages.iter().map(|stage| &stage.id))?;
    validator.distinct("parameter", parameters.iter().map(|parameter| &parameter.name))?;
    editable.iter().try_for_each(|name| validator.editable_file(name))?;
    validator.program()?;
    for case in cases {
        validator.invocation(case)?;
        validator.limits(case)?;
        validator.parameters(&case.parameters, case.name.span())?;
        case.inputs.iter().try_for_each(|input| validator.input(input))?;
        validator.sizes(case)?;
    }
    for bench in benches {
        let is_sensible = (1e-3..=1e6).contains(&bench.passes);
        validator.require(is_sensible, bench.name.span(), phrase!("manifest-passes"))?;
        validator.parameters(&bench.parameters, bench.name.span())?;
        bench.inputs.iter().try_for_each(|input| validator.input(input))?;
    }
    stages.iter().try_for_each(|stage| validator.stage(stage, needs_hints))
}

impl Validator<'_> {
    fn require(&self, holds: bool, span: Range<usize>, message: Phrase) -> Result<()> {
        ensure!(holds, self.file.error(span, message));
        Ok(())
    }

    /// `table` is the name of the manifest's table that they are the names of.
    fn distinct<'a>(&self, table: &str, names: impl Iterator<Item = &'a Spanned<String>>) -> Result<()> {
        let mut seen = BTreeSet::new();
        for name in names {
            let not_plain = phrase!("manifest-bad-name", name, table);
            self.require(is_plain_name(name.get_ref()), name.span(), not_plain)?;
            let taken = phrase!("manifest-name-taken", table, name);
            self.require(seen.insert(name.get_ref()), name.span(), taken)?;
        }
        Ok(())
    }

    fn editable_file(&self, spanned: &Spanned<String>) -> Result<()> {
        let (name, folder) = (spanned.get_ref(), self.exercise.folder());
        let places = [folder.clone(), folder.join(STARTER), self.exercise.solution_folder()];
        let objection = if !stays_inside(name) {
            phrase!("manifest-file-outside", name)
        } else if !places.iter().any(|place| place.join(name).is_file()) {
            phrase!("manifest-file-missing", suggestion = nearest_file(&folder, name), name)
        } else if !is_source(name) {
            phrase!("manifest-not-a-source", name)
        } else {
            return Ok(());
        };
        Err(self.file.error(spanned.span(), objection))
    }

    /// A file or a folder that a program is built from or is given. `from` is where its name is looked for.
    fn own_file(&self, name: &str, from: usize) -> Result<()> {
        let (folder, span) = (self.exercise.folder(), self.file.find(name, from));
        self.require(
            stays_inside(name.trim_start_matches("./")),
            span.clone(),
            phrase!("manifest-file-outside", name),
        )?;
        let may_be_missing = name.ends_with('/') || self.exercise.editable().any(|editable| editable == name);
        let missing = || phrase!("manifest-file-missing", suggestion = nearest_file(&folder, name), name);
        ensure!(may_be_missing || folder.join(name).exists(), self.file.error(span, missing()));
        Ok(())
    }

    fn program(&self) -> Result<()> {
        let Some(program) = &self.exercise.manifest.program else { return Ok(()) };
        let span = self.file.find("[program]", 0);
        let has_makefile =
            self.exercise.folder().join(MAKEFILE).exists() || self.exercise.editable().any(|it| it == MAKEFILE);
        self.require(has_makefile || !program.sources.is_empty(), span.clone(), phrase!("manifest-no-sources"))?;
        program.sources.iter().chain(&program.files).try_for_each(|name| self.own_file(name, span.start))
    }

    /// The keys that only a program's case has, and those that it lacks.
    fn invocation(&self, case: &CaseEntry) -> Result<()> {
        let span = case.name.span();
        if self.exercise.manifest.program.is_some() {
            self.require(case.inputs.is_empty(), span.clone(), phrase!("manifest-inputs-in-program"))?;
            return case.files.iter().chain(&case.stdin).try_for_each(|name| self.own_file(name, span.end));
        }
        let keys = [
            ("arguments", !case.arguments.is_empty()),
            ("stdin", case.stdin.is_some()),
            ("files", !case.files.is_empty()),
            ("status", case.status != 0),
            ("needs", case.needs != Needs::default()),
            ("generator", case.generator.is_some()),
        ];
        let Some((key, _)) = keys.into_iter().find(|(_, is_given)| *is_given) else { return Ok(()) };
        Err(self.file.error(self.file.find(key, span.end), phrase!("manifest-key-of-program", key)))
    }

    /// The size of a file is not known yet, and any will do to try the formulas.
    fn sizes(&self, case: &CaseEntry) -> Result<()> {
        let any = Shape { element: Element::U8, width: 83, height: 53, channels: 1 };
        let shapes: Vec<_> = case.inputs.iter().map(|input| input.get_ref().shape().unwrap_or(any)).collect();
        let parameters = self.exercise.with_defaults(&case.parameters);
        let values = sizes::evaluate(&self.exercise.manifest.sizes, &shapes, &parameters);
        values.map(drop).map_err(|fault| {
            let name = fault.variables.first().and_then(|(_, name)| name.as_str()).unwrap_or_default();
            let line = self.file.find(&format!("\n{name} "), self.file.find("[sizes]", 0).start);
            self.file.error(line.start + 1..line.end + 1, fault)
        })
    }

    /// A case's budget, its host rules and its rules on the work.
    fn limits(&self, case: &CaseEntry) -> Result<()> {
        let (budget, rules) = (case.budget.unwrap_or_default(), case.host.unwrap_or_default());
        let within = |limits: &[Option<f64>], min: f64, max: f64, message: Phrase| {
            self.require(limits.iter().flatten().all(|limit| (min..=max).contains(limit)), case.name.span(), message)
        };
        let counts = [
            budget.conflicts_per_request,
            budget.loads_per_output,
            budget.shared_loads_per_output,
            budget.atomics_per_output,
        ];
        within(&[budget.sectors_per_request], 1.0, 32.0, phrase!("manifest-sectors"))?;
        within(&counts, 0.0, f64::INFINITY, phrase!("manifest-negative-budget"))?;
        let work = case.work.unwrap_or_default();
        within(
            &[work.writers, work.shared_writers, work.blocks.map(|it| it as f64)],
            1.0,
            f64::INFINITY,
            phrase!("manifest-work-counts"),
        )?;
        within(&[work.thread_share, work.block_share, work.shared_memory], 0.0, 1.0, phrase!("manifest-work-shares"))?;
        self.require(case.work.is_none() || case.is_checked(), case.name.span(), phrase!("manifest-work-unchecked"))?;
        within(&[rules.occupancy, rules.waves, rules.overlap], 0.0, 1.0, phrase!("manifest-host-rules"))
    }

    fn known_parameter(&self, name: &str, span: Range<usize>) -> Result<()> {
        let names = || self.exercise.manifest.parameters.iter().map(|parameter| parameter.name.get_ref().as_str());
        ensure!(
            names().any(|known| known == name),
            self.file.error(span, phrase!("manifest-unknown-parameter", suggestion = suggestion(name, names()), name))
        );
        Ok(())
    }

    /// `span` is that of the name of the case or the bench.
    fn parameters(&self, given: &BTreeMap<String, f64>, span: Range<usize>) -> Result<()> {
        given.keys().try_for_each(|name| self.known_parameter(name, self.file.find(name, span.end)))?;
        let values = self.exercise.with_defaults(given);
        for parameter in &self.exercise.manifest.parameters {
            let name = parameter.name.get_ref();
            let objection = match values.get(name) {
                Some(&value) if parameter.accepts(value) => continue,
                Some(_) => phrase!("manifest-parameter-out-of-range", accepted = accepted_values(parameter), name),
                None => phrase!("manifest-parameter-missing", name),
            };
            bail!(self.file.error(span, objection));
        }
        Ok(())
    }

    fn input(&self, spanned: &Spanned<Input>) -> Result<()> {
        let (input, folder) = (spanned.get_ref(), self.exercise.inputs());
        let has_a_size = input.shape().is_some_and(|shape| (1..=MAX_PIXELS).contains(&(shape.pixels() as u64)));
        let objection = match (&input.file, input.generate) {
            (Some(name), None) if !stays_inside(name) => phrase!("manifest-input-outside", name),
            (Some(name), None) if !folder.join(name).is_file() => {
                phrase!("manifest-input-missing", suggestion = nearest_file(&folder, name), name)
            }
            (None, Some(_)) if !has_a_size => phrase!("manifest-input-size"),
            (Some(_), None) | (None, Some(_)) => return Ok(()),
            _ => phrase!("input-without-source"),
        };
        Err(self.file.error(spanned.span(), objection))
    }

    fn stage(&self, stage: &Stage, needs_hints: bool) -> Result<()> {
        self.require(!needs_hints || !stage.hints.is_empty(), stage.id.span(), phrase!("manifest-no-hint"))?;
        // A student's progress counts hints, whatever language they were read in.
        for (language, hints) in stage.hints.translations() {
            let (language, found, wanted) = (language.code(), hints.len(), stage.hints.english().len());
            self.require(found == wanted, stage.id.span(), phrase!("manifest-hint-count", language, found, wanted))?;
        }
        let points = self.file.find("points", stage.id.span().end);
        self.require((0.0..=1e6).contains(&stage.points), points, phrase!("manifest-points"))?;
        stage.when.iter().chain(&stage.or_when).try_for_each(|when| self.rule(when))
    }

    fn rule(&self, when: &Spanned<Rule>) -> Result<()> {
        let (rule, folder) = (when.get_ref(), self.exercise.folder());
        let cases = || self.exercise.manifest.cases.iter().map(CaseEntry::name);
        if let Some(name) = &rule.case
            && !cases().any(|known| known == name)
        {
            bail!(self.file.error(when.span(), phrase!("unknown-case", suggestion = suggestion(name, cases()), name)));
        }
        if let Some(name) = &rule.file
            && !folder.join(name).exists()
            && !self.exercise.editable().any(|known| known == name)
        {
            bail!(
                self.file.error(
                    when.span(),
                    phrase!("manifest-unknown-file", suggestion = nearest_file(&folder, name), name)
                )
            );
        }
        rule.passing.iter().flat_map(BTreeMap::keys).try_for_each(|name| self.known_parameter(name, when.span()))
    }
}

fn nearest_file(folder: &Path, name: &str) -> Phrase {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut present: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| !name.starts_with('.'))
        .collect();
    present.sort();
    suggestion(name, present.iter().map(String::as_str))
}
