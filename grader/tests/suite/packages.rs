//! The wheel that `make dist` last built: in a real Jupyter kernel, and in a handout's dev container and workflow.

use crate::{Suite, add, support::*};
use serde_json::{Value, json};
use std::path::PathBuf;

const WHEEL: Need = Need::Package("whl");
const JUPYTER: Need = Need::Program("jupyter-execute");

pub fn tests(suite: &mut Suite) {
    add!(suite, [WHEEL, JUPYTER]; cells_are_checked_in_a_jupyter_kernel, a_handouts_notebook_works_alone);
    add!(suite, [WHEEL, Need::Program("actionlint"), Need::Program("gdb")]; a_handouts_workflow_installs_and_checks);
    add!(suite, [WHEEL, Need::Program("objdump")]; the_wheel_and_its_device_need_no_glibc_after_2_28);
    add!(suite, []; a_handout_says_when_it_has_no_package, an_exercises_name_stays_one_word);
}

/// A student's folder, with a Python that has Jupyter but not yet the grader.
fn with_jupyter() -> Lab {
    let lab = Lab::empty(Device::Cpu).without_cargo();
    let python = grader_sys::process::find("jupyter-execute").unwrap().with_file_name("python3");
    Ran::of(lab.program(&python).args(["-m", "venv", "--without-pip", "python"])).exits(0);
    let packages = |python: PathBuf| {
        let ran = Ran::of(lab.program(python).args(["-c", "import site; print(site.getsitepackages()[0])"]));
        ran.stdout.trim().to_owned()
    };
    std::fs::write(packages(lab.path("python/bin/python")) + "/jupyter.pth", packages(python)).unwrap();
    lab
}

/// Runs a notebook, and returns each cell's outputs as JSON text.
fn execute(lab: &Lab, notebook: &Value) -> Vec<String> {
    lab.write("work.ipynb", notebook.to_string());
    let script = "import nbclient, nbformat
notebook = nbformat.read('work.ipynb', 4)
nbformat.validate(notebook)
nbformat.write(nbclient.execute(notebook, allow_errors=True), 'work.ipynb')";
    Ran::of(lab.program(lab.path("python/bin/python")).args(["-c", script]).env("HOME", &lab.root)).exits(0);
    let executed: Value = serde_json::from_str(&lab.read("work.ipynb")).unwrap();
    executed["cells"].as_array().unwrap().iter().map(|cell| cell["outputs"].to_string()).collect()
}

fn cells_are_checked_in_a_jupyter_kernel() {
    let lab = with_jupyter();
    let solved = read(repository().join("solutions/invert/kernel.cu"));
    let race = "__global__ void k(int* sum) {\n*sum += threadIdx.x;\n}
        int main() { int* sum; cudaMalloc(&sum, 4); cudaMemset(sum, 0, 4); k<<<1, 64>>>(sum); cudaFree(sum); }";
    let cells: [(String, &[&str]); 10] = [
        (format!("%pip install --quiet --no-index '{}'", package("whl").unwrap().display()), &[]),
        ("%load_ext grader".into(), &[]),
        (format!("%%grader check invert\n{solved}"), &["✓ Pass"]),
        (
            format!("%%grader check invert\n{}", solved.replace("255 -", "254 - 20 -")),
            &["data:image/png", "<figcaption>difference", "grader hint invert"],
        ),
        ("%grader check vector-add --lang fr".into(), &["Piste 1 sur 3"]),
        ("%grader hint vector-add".into(), &["Hint 2 of 3"]),
        (format!("%%grader exec\n{race}"), &["race", "cell.cu:3"]),
        ("%%grader check tp0 ../../x.cu\n//".into(), &[]),
        ("!echo '// my evening' >>grader-lab/exercises/invert/kernel.cu".into(), &[]),
        ("%%grader check invert\n<script>".into(), &["changed outside this notebook", "&#60;script&#62;"]),
    ];
    let as_cell = |(index, (source, _)): (usize, &(String, _))| json!({ "cell_type": "code", "id": format!("c{index}"), "metadata": {}, "source": source, "execution_count": null, "outputs": [] });
    let sources = Vec::from_iter(cells.iter().enumerate().map(as_cell));
    let outputs = execute(&lab, &json!({ "nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": sources }));
    for ((source, wanted), output) in cells.iter().zip(&outputs) {
        assert!(wanted.iter().all(|part| output.contains(part)), "{source}\n{output}");
    }
    assert!(!outputs[3].contains("\\u001b"), "{}", outputs[3]);
    assert!(!outputs[6].contains("/cell.cu"), "{}", outputs[6]);
    assert!(outputs[7].contains("must be one of") && !lab.path("grader-lab/x.cu").exists());
    let kept = grader_lab::invocation::files_under(&lab.path("grader-lab/.grader"), "backups");
    assert!(kept.iter().any(|file| lab.read(&format!("grader-lab/.grader/{file}")).contains("my evening")));
}

fn a_handouts_notebook_works_alone() {
    let course = Lab::cpp_course(Device::Cpu);
    course.grader("handout out --only tp0,heat --notebook --lang fr").exits(0);
    let mut notebook: Value = serde_json::from_str(&course.read("out/tp0.ipynb")).unwrap();
    let lab = with_jupyter();
    assert!(execute(&lab, &notebook)[1].contains("Déposez son wheel"));

    let wheel = package("whl").unwrap();
    std::fs::copy(&wheel, lab.root.join(wheel.file_name().unwrap())).unwrap();
    let outputs = execute(&lab, &notebook).concat();
    assert!(outputs.contains("Piste 1 sur 3") && outputs.contains("Piste 2 sur 3"), "{outputs}");
    assert!(!lab.path("grader-lab/exercises/heat").exists());

    for cell in notebook["cells"].as_array_mut().unwrap() {
        let first_line = cell["source"].as_str().unwrap().lines().next().unwrap().to_owned();
        if let Some(file) = first_line.strip_prefix("%%grader check tp0 ") {
            cell["source"] = format!("{first_line}\n{}", course.read(&format!("solutions/tp0/{file}"))).into();
        }
    }
    let outputs = execute(&lab, &notebook);
    assert!(outputs.concat().contains("✓ Réussi"), "{outputs:?}");
    assert!(lab.path("submission.zip").exists());
}

fn a_handouts_workflow_installs_and_checks() {
    let course = Lab::cpp_course(Device::Cpu);
    Ran::of(course.command("handout out --only vector-add,heat --package").arg(package("whl").unwrap())).exits(0);
    Ran::of(course.program("actionlint").arg("out/.github/workflows/check.yml")).exits(0);
    let container: Value = serde_json::from_str(&course.read("out/.devcontainer/devcontainer.json")).unwrap();
    course.write("out/exercises/heat/host.cu", course.read("solutions/heat/host.cu"));
    course.write("out/exercises/heat/kernel.cu", course.read("solutions/heat/kernel.cu"));

    let (workflow, prefix) = (course.read("out/.github/workflows/check.yml"), Lab::empty(Device::Cpu));
    let steps = steps_of(&workflow);
    assert_eq!(container["postCreateCommand"], steps[0]);
    let run = |step: &str| {
        let mut shell = course.program("bash");
        shell.args(["-ec", step]).current_dir(course.path("out")).env("GRADER_PREFIX", &prefix.root);
        Ran::of(shell.env("PATH", format!("{}:/usr/bin:/bin", prefix.path("bin").display())))
    };
    assert_eq!(steps.len(), 3);
    run(&steps[0]).exits(0);
    run(&steps[1]).exits(1).says("Hint 1 of 3");
    run(&steps[2]).exits(0).says("Pass");
}

fn steps_of(workflow: &str) -> Vec<String> {
    let commands = workflow.lines().filter_map(|line| line.trim().strip_prefix("- run: "));
    commands.map(|command| serde_json::from_str(command).unwrap_or_else(|_| command.into())).collect()
}

fn an_exercises_name_stays_one_word() {
    let (lab, name) = (Lab::cpp_course(Device::Cpu), "my heat: $(id)");
    for folder in ["exercises", "solutions", "output_examples"] {
        std::fs::rename(lab.path(&format!("{folder}/heat")), lab.path(&format!("{folder}/{name}"))).unwrap();
    }
    lab.edit("exercises/course.toml", "\"heat\",", "");
    Ran::of(lab.command("handout out --notebook --only").arg(name)).exits(0);
    let steps = steps_of(&lab.read("out/.github/workflows/check.yml"));
    assert_eq!(steps[1], "grader check 'my heat: $(id)'");
    assert!(lab.read(&format!("out/{name}.ipynb")).contains("%%grader check 'my heat: $(id)' kernel.cu"));
}

/// maturin looks at the program, and cannot see the library that is inside it.
fn the_wheel_and_its_device_need_no_glibc_after_2_28() {
    let lab = Lab::empty(Device::Cpu);
    let mut wheel = zip::ZipArchive::new(std::fs::File::open(package("whl").unwrap()).unwrap()).unwrap();
    wheel.extract(lab.path("wheel")).unwrap();
    let named = |name: &str| {
        let files = walkdir::WalkDir::new(&lab.root).into_iter().flatten().filter(|entry| entry.path().is_file());
        files.map(|entry| entry.into_path()).find(|path| path.ends_with(name)).unwrap()
    };
    let grader = named("scripts/grader");
    lab.write("a.cu", "int main() { cudaFree(0); }");
    Ran::of(lab.program(&grader).args(["exec", "a.cu"]).env("GRADER_CACHE", lab.path("cache"))).exits(0);
    for file in [grader, named("libcuda.so")] {
        let symbols = Ran::of(lab.program("objdump").arg("-T").arg(&file)).exits(0).stdout;
        let versions = grader_sys::pattern(r"GLIBC_2\.(\d+)");
        let newest = versions.captures_iter(&symbols).map(|found| found[1].parse::<u32>().unwrap()).max().unwrap();
        assert!(newest <= 28, "{} needs glibc 2.{newest}", file.display());
    }
}

fn a_handout_says_when_it_has_no_package() {
    let lab = Lab::cpp_course(Device::Cpu);
    lab.grader("handout a --only heat").exits(0).says("--package");
    Ran::of(lab.program("bash").arg("a/.devcontainer/install.sh")).exits(1).says("Put its wheel");
    lab.grader("handout b --only heat --package grader.zip").cannot_judge("neither a wheel", "make dist");
    assert!(!lab.path("b").exists());
    lab.grader("handout b --only heat --package https://example.org/$(id).whl").exits(0).never_says("--package");
    assert_eq!(lab.read("b/.devcontainer/package.txt"), "https://example.org/$(id).whl\n");
}
