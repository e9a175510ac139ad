//! Checks that a manifest makes sense, beyond what its types say.

use crate::{ExerciseFolder, STARTER, suggestion, toml_file::TomlFile};
use anyhow::{Result, bail, ensure};
use grader_model::{
    data::MAX_PIXELS,
    is_source,
    manifest::{CaseEntry, Input, Manifest, Parameter, Spanned, Stage},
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
pub fn accepted_values(parameter: &Parameter) -> String {
    let shown = |bound: f64| if bound.abs() < 1e15 { bound.to_string() } else { format!("{bound:.4e}") };
    let (min, max) = parameter.bounds();
    format!("{} from {} to {}", if parameter.float { "a number" } else { "a whole number" }, shown(min), shown(max))
}

struct Validator<'a> {
    exercise: &'a ExerciseFolder,
    file: &'a TomlFile,
}

pub fn check(exercise: &ExerciseFolder, file: &TomlFile, needs_hints: bool) -> Result<()> {
    let Manifest { editable, parameters, cases, stages, benches, time_limit, .. } = &exercise.manifest;
    let validator = Validator { exercise, file };
    validator.require(!cases.is_empty(), 0..0, "add at least one [[case]]")?;
    let is_sensible = (0.1..=3600.0).contains(time_limit);
    validator.require(is_sensible, file.find("time_limit", 0), "`time_limit` must be from 0.1 to 3600 seconds")?;
    validator.distinct("case", cases.iter().map(|case| &case.name))?;
    validator.distinct("bench", benches.iter().map(|bench| &bench.name))?;
    validator.distinct("stage", stages.iter().map(|stage| &stage.id))?;
    validator.distinct("parameter", parameters.iter().map(|parameter| &parameter.name))?;
    editable.iter().try_for_each(|name| validator.editable_file(name))?;
    for case in cases {
        validator.limits(case)?;
        validator.parameters(&case.parameters, case.name.span())?;
        case.inputs.iter().try_for_each(|input| validator.input(input))?;
    }
    for bench in benches {
        let is_sensible = (1e-3..=1e6).contains(&bench.passes);
        validator.require(is_sensible, bench.name.span(), "`passes` must be from 0.001 to 1,000,000")?;
        validator.parameters(&bench.parameters, bench.name.span())?;
        bench.inputs.iter().try_for_each(|input| validator.input(input))?;
    }
    stages.iter().try_for_each(|stage| validator.stage(stage, needs_hints))
}

impl Validator<'_> {
    fn require(&self, holds: bool, span: Range<usize>, message: impl AsRef<str>) -> Result<()> {
        ensure!(holds, self.file.error(span, message));
        Ok(())
    }

    fn distinct<'a>(&self, what: &str, names: impl Iterator<Item = &'a Spanned<String>>) -> Result<()> {
        let mut seen = BTreeSet::new();
        for name in names {
            let not_plain = format!("`{name}` cannot name a {what}; use up to 64 letters, digits, - and _");
            self.require(is_plain_name(name.get_ref()), name.span(), not_plain)?;
            let taken = format!("there is already a {what} `{name}`; rename one of the two");
            self.require(seen.insert(name.get_ref()), name.span(), taken)?;
        }
        Ok(())
    }

    fn editable_file(&self, spanned: &Spanned<String>) -> Result<()> {
        let (name, folder) = (spanned.get_ref(), self.exercise.folder());
        let places = [folder.clone(), folder.join(STARTER), self.exercise.solution_folder()];
        let objection = if !stays_inside(name) {
            format!("`{name}` leaves the exercise's folder; name a file inside it")
        } else if !places.iter().any(|place| place.join(name).is_file()) {
            format!("`{name}` is missing; restore it, or {}", nearest_file(&folder, name))
        } else if !is_source(name) {
            format!("`{name}` is no source file; name only CUDA, C++, Rust and make files")
        } else {
            return Ok(());
        };
        Err(self.file.error(spanned.span(), objection))
    }

    /// A case's budget and its host rules.
    fn limits(&self, case: &CaseEntry) -> Result<()> {
        let (budget, rules) = (case.budget.unwrap_or_default(), case.host.unwrap_or_default());
        let within = |limits: &[Option<f64>], min: f64, max: f64, message: &str| {
            self.require(limits.iter().flatten().all(|limit| (min..=max).contains(limit)), case.name.span(), message)
        };
        let counts = [
            budget.conflicts_per_request,
            budget.loads_per_output,
            budget.shared_loads_per_output,
            budget.atomics_per_output,
        ];
        within(&[budget.sectors_per_request], 1.0, 32.0, "`sectors_per_request` must be from 1 to 32")?;
        within(&counts, 0.0, f64::INFINITY, "a budget must be 0 or more")?;
        within(&[rules.occupancy, rules.waves], 0.0, 1.0, "`occupancy` and `waves` must be from 0 to 1")
    }

    fn known_parameter(&self, name: &str, span: Range<usize>) -> Result<()> {
        let names = || self.exercise.manifest.parameters.iter().map(|parameter| parameter.name.get_ref().as_str());
        ensure!(
            names().any(|known| known == name),
            self.file.error(span, format!("there is no [[parameter]] `{name}`; {}", suggestion(name, names())))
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
                Some(_) => format!("`{name}` must be {}", accepted_values(parameter)),
                None => format!("give this case a value for `{name}`, which has no default"),
            };
            bail!(self.file.error(span, objection));
        }
        Ok(())
    }

    fn input(&self, spanned: &Spanned<Input>) -> Result<()> {
        let (input, folder) = (spanned.get_ref(), self.exercise.inputs());
        let has_a_size = input.shape().is_some_and(|shape| (1..=MAX_PIXELS).contains(&(shape.pixels() as u64)));
        let objection = match (&input.file, input.generate) {
            (Some(name), None) if !stays_inside(name) => format!("`{name}` leaves inputs/; put the file there"),
            (Some(name), None) if !folder.join(name).is_file() => format!(
                "inputs/{name} is missing; restore it (`grader init` in a new folder writes the bundled ones), or {}",
                nearest_file(&folder, name)
            ),
            (None, Some(_)) if !has_a_size => "give a `width`, so that width × height is from 1 to 67,108,864".into(),
            (Some(_), None) | (None, Some(_)) => return Ok(()),
            _ => "an input needs either `file` or `generate`".into(),
        };
        Err(self.file.error(spanned.span(), objection))
    }

    fn stage(&self, stage: &Stage, needs_hints: bool) -> Result<()> {
        self.require(!needs_hints || !stage.hints.is_empty(), stage.id.span(), "give this stage at least one hint")?;
        let points = self.file.find("points", stage.id.span().end);
        self.require((0.0..=1e6).contains(&stage.points), points, "`points` must be from 0 to 1,000,000")?;
        let Some(when) = &stage.when else { return Ok(()) };
        let (rule, folder) = (when.get_ref(), self.exercise.folder());
        let cases = || self.exercise.manifest.cases.iter().map(CaseEntry::name);
        if let Some(name) = &rule.case
            && !cases().any(|known| known == name)
        {
            bail!(self.file.error(when.span(), format!("there is no case `{name}`; {}", suggestion(name, cases()))));
        }
        if let Some(name) = &rule.file
            && !folder.join(name).exists()
            && !self.exercise.editable().any(|known| known == name)
        {
            bail!(self.file.error(when.span(), format!("there is no file `{name}`; {}", nearest_file(&folder, name))));
        }
        rule.passing.iter().flat_map(BTreeMap::keys).try_for_each(|name| self.known_parameter(name, when.span()))
    }
}

fn nearest_file(folder: &Path, name: &str) -> String {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut present: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| !name.starts_with('.'))
        .collect();
    present.sort();
    suggestion(name, present.iter().map(String::as_str))
}
