//! A handout's dev container and its workflow for GitHub Actions, which both install the grader's wheel.

use super::handout::Files;
use anyhow::{Result, ensure};
use grader_lab::ExerciseFolder;
use grader_report::text;
use grader_sys::files;
use serde_json::json;
use std::path::Path;

const INSTALLER: &str = include_str!("../../templates/handout/install.sh");
const WORKFLOW: &str = include_str!("../../templates/handout/check.yml");
/// An exercise is checked even if an earlier one has failed.
const AFTER_INSTALLING: &str = "${{ !cancelled() && steps.install.outcome == 'success' }}";

/// Where students get the grader.
pub enum Package {
    Address(String),
    Wheel { name: String, contents: Vec<u8> },
}

impl Package {
    pub fn read(package: &str) -> Result<Self> {
        if ["https://", "http://"].iter().any(|scheme| package.starts_with(scheme)) {
            ensure!(!package.contains(char::is_whitespace), text!("handout-bad-package", package));
            return Ok(Self::Address(package.into()));
        }
        ensure!(package.ends_with(".whl"), text!("handout-bad-package", package));
        let name = package.rsplit('/').next().unwrap_or(package).into();
        Ok(Self::Wheel { name, contents: files::read(Path::new(package))? })
    }

    pub fn address(&self) -> Option<&str> {
        if let Self::Address(address) = self { Some(address) } else { None }
    }
}

pub fn files(exercises: &[ExerciseFolder], needs_cargo: bool, package: Option<&Package>) -> Result<Files> {
    let features = if needs_cargo { json!({ "ghcr.io/devcontainers/features/rust:1": {} }) } else { json!({}) };
    let container = json!({
        "name": "CUDA lab",
        "image": "mcr.microsoft.com/devcontainers/base:ubuntu-24.04",
        "features": features,
        // gdb needs this.
        "capAdd": ["SYS_PTRACE"],
        "postCreateCommand": "bash .devcontainer/install.sh",
    });
    let mut workflow = WORKFLOW.to_owned();
    for exercise in exercises {
        // A string in JSON is one in YAML too.
        let command = json!(format!("grader check {}", shlex::try_quote(&exercise.name)?));
        workflow += &format!("      - run: {command}\n        if: {AFTER_INSTALLING}\n");
    }
    let mut all = Files::from([
        (".devcontainer/devcontainer.json".into(), format!("{container:#}\n").into()),
        (".devcontainer/install.sh".into(), INSTALLER.into()),
        (".github/workflows/check.yml".into(), workflow.into()),
    ]);
    all.extend(package.map(|package| match package {
        Package::Address(address) => (".devcontainer/package.txt".into(), format!("{address}\n").into()),
        Package::Wheel { name, contents } => (format!(".devcontainer/{name}"), contents.clone()),
    }));
    Ok(all)
}
