//! VS Code's launch configuration and build task. The files' other entries and their comments are kept.

use anyhow::{Context, Result, anyhow};
use grader_backend::{Debugger, Launch};
use grader_report::text;
use grader_sys::files;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

fn input(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => flag.into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.into(),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(input).collect()),
        Value::Object(entries) => {
            CstInputValue::Object(entries.into_iter().map(|(key, value)| (key, input(value))).collect())
        }
    }
}

/// The file's text with `entry` in `list`. One of the same name gets its keys, and keeps any others.
fn merged(path: &Path, version: &str, list: &str, naming: &str, entry: Value) -> Result<String> {
    let text = if path.exists() { files::read_text(path)? } else { String::new() };
    let unusable = |cause: &str| anyhow!(text!("vscode-unusable", path = files::shown(path), cause));
    let root = CstRootNode::parse(&text, &Default::default()).map_err(|error| unusable(&error.to_string()))?;
    let object = root.object_value_or_create().ok_or_else(|| unusable(&text!("vscode-no-object")))?;
    if object.get("version").is_none() {
        object.append("version", version.into());
    }
    let entries = object.array_value_or_create(list).ok_or_else(|| unusable(&text!("vscode-no-list", list)))?;
    let mut objects = entries.elements().into_iter().filter_map(|element| element.as_object());
    match objects.find(|known| known.to_serde_value().is_some_and(|known| known[naming] == entry[naming])) {
        None => drop(entries.append(input(entry))),
        Some(known) => {
            for (key, value) in entry.as_object().cloned().unwrap_or_default() {
                match known.get(&key) {
                    Some(property) => property.set_value(input(value)),
                    None => drop(known.append(&key, input(value))),
                }
            }
        }
    }
    Ok(root.to_string())
}

/// A launch configuration without its task. `placed` says how a path is written.
pub fn configuration(
    name: &str,
    debugger: &Debugger,
    launch: &Launch,
    placed: impl Fn(&Path) -> String,
) -> Result<Value> {
    let settings = format!("source {}", placed(&debugger.settings(launch)?));
    let arguments: Vec<_> = launch.arguments.iter().map(|argument| placed(Path::new(argument))).collect();
    let mut configuration = json!({
        "name": format!("grader: {name} ({})", if debugger.is_cuda { "cuda-gdb" } else { "gdb" }),
        "request": "launch", "program": placed(&launch.program()), "args": arguments,
        "cwd": placed(&launch.cwd),
    });
    let particular = if debugger.is_cuda {
        // Nsight takes the arguments as one line for a shell.
        let quoted: Vec<_> = arguments.iter().map(|word| format!("'{}'", word.replace('\'', r"'\''"))).collect();
        json!({ "type": "cuda-gdb", "args": quoted.join(" "), "debuggerPath": debugger.path, "initCommands": [settings] })
    } else {
        json!({ "type": "cppdbg", "MIMode": "gdb", "setupCommands": [{ "text": settings }] })
    };
    configuration.as_object_mut().context("not an object")?.extend(particular.as_object().cloned().unwrap_or_default());
    Ok(configuration)
}

/// `prepare` is the grader's command line that lays `launch` out anew. Returns the two files.
pub fn write(
    workspace: &Path,
    name: &str,
    debugger: &Debugger,
    launch: &Launch,
    prepare: &[String],
) -> Result<[PathBuf; 2]> {
    let placed = |path: &Path| match path.strip_prefix(workspace) {
        Ok(inside) => format!("${{workspaceFolder}}/{}", inside.display()),
        Err(_) => path.display().to_string(),
    };
    let (label, mut configuration) = (format!("grader: build {name}"), configuration(name, debugger, launch, placed)?);
    configuration["preLaunchTask"] = label.as_str().into();
    let task = json!({
        "label": label, "type": "process", "command": std::env::current_exe()?, "args": prepare,
        "options": { "cwd": placed(&std::env::current_dir()?) }, "group": "build", "problemMatcher": [],
    });
    let paths = ["launch.json", "tasks.json"].map(|file| workspace.join(".vscode").join(file));
    let texts = [
        merged(&paths[0], "0.2.0", "configurations", "name", configuration)?,
        merged(&paths[1], "2.0.0", "tasks", "label", task)?,
    ];
    paths.iter().zip(texts).try_for_each(|(path, text)| files::write(path, text))?;
    Ok(paths)
}
