//! What a student's code may read while it is graded.

use super::{plan::Plan, store::Store};
use anyhow::Result;
use grader_backend::{Machine, ToolPaths};
use grader_model::Form;
use grader_sys::process::jail::Jail;
use std::path::{Path, PathBuf};

/// Also builds what all submissions share, which a confined tool could not.
pub fn jail(machine: &Machine, form: Form, plan: &Plan, store: &Store, scratch: &Path) -> Result<Jail> {
    let ToolPaths { tools, public } = machine.tool_paths(form)?;
    let graders = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .map(|folder| folder.join("grader"))
        .collect::<Vec<_>>();
    let own = [
        std::env::current_exe()?,
        plan.lab.clone(),
        plan.submissions.clone(),
        store.out.clone(),
        machine.cache.shared().into(),
    ];
    let mut jail = Jail {
        scratch: scratch.into(),
        tools,
        public,
        // Other submissions are being graded beside this one's folder.
        secrets: own.into_iter().chain(graders).chain(scratch.parent().map(Path::to_owned)).collect(),
    };
    // A toolchain may well be installed inside the lab, or among the temporary files. That is no secret.
    let is_inside = |tool: &PathBuf| {
        [plan.lab.as_path(), scratch.parent().unwrap_or(scratch)]
            .iter()
            .any(|folder| tool.starts_with(folder) && tool != folder)
    };
    let holds_a_secret = |tool: &PathBuf| jail.secrets.iter().any(|secret| secret.starts_with(tool) && secret.exists());
    let inner: Vec<_> = jail
        .tools
        .iter()
        .filter(|tool| is_inside(tool) && !holds_a_secret(tool) && !tool.starts_with(&plan.submissions))
        .cloned()
        .collect();
    jail.public.extend(inner);
    Ok(jail)
}
