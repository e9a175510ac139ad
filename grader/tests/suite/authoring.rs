//! `new`, `verify` and `bless`, and the instructor's guide.

use crate::{Suite, add, add_exhaustive, add_on_both, support::*};

pub fn tests(suite: &mut Suite) {
    add_on_both!(suite; the_templates_verify_at_once);
    add!(suite, [];
        a_ported_kernel_gets_a_host_and_its_bugs_in_a_workable_order,
        the_size_of_a_smaller_output_is_found,
        new_refuses_what_it_cannot_use_and_loses_nothing,
        a_missing_rule_is_suggested_and_then_fits,
        stages_that_look_alike_are_named,
        a_bug_that_stops_showing_fails,
        a_stage_that_hides_an_earlier_one_is_named,
        a_stale_starter_and_stale_references_fail,
        a_node_without_cargo_verifies_after_a_build,
    );
    add!(suite, [Need::Program("bash")]; the_instructor_guide_works_as_typed);
    add_exhaustive!(suite, []; many_stages_are_sampled);
}

const SAXPY: &str = "exercises/saxpy/exercise.toml";
const SAXPY_BUGS: &str = "solutions/saxpy/bugs.toml";

pub fn with_saxpy() -> Lab {
    let lab = Lab::starter(Device::Cpu);
    lab.grader("new saxpy --template array").exits(0);
    lab
}

fn the_templates_verify_at_once(device: Device) {
    let lab = Lab::starter(device);
    for template in ["image", "array"] {
        lab.grader(&format!("new my-{template} --template {template}")).exits(0).says("2 stages");
        lab.grader(&format!("verify my-{template}")).exits(0).says("all 4 mixes");
    }
}

/// With nvcc where there is one, so that a seeded build bug must fail under it too.
fn a_ported_kernel_gets_a_host_and_its_bugs_in_a_workable_order() {
    let lab = Lab::starter(Device::Cpu);
    let solved =
        "// Doubles.\r\n__global__ void scale(uchar3* in, uchar3* result, int numCols, int numRows, float gain) {
        int x = blockIdx.x * blockDim.x + threadIdx.x;
        int y = blockIdx.y * blockDim.y + threadIdx.y;
        if (x >= numCols || y >= numRows) return;
        uchar3 p = in[y * numCols + x];
        result[y * numCols + x] = make_uchar3(p.x / gain, p.y / gain, p.z / gain);\n}\n";
    lab.write("solved.cu", solved);
    let broken = solved
        .replace("Doubles", "Dims")
        .replace("y >= numRows", "y >= numRows / 2")
        .replace("in[y *", "in[(numRows - 1 - y) *");
    lab.write("broken.cu", broken);
    lab.grader("new dim --solved solved.cu --broken broken.cu").exits(0).says("2 stages");
    assert_eq!(lab.grader("check dim --json").report().stage(), Some("flip"));
}

fn the_size_of_a_smaller_output_is_found() {
    let lab = Lab::starter(Device::Cpu);
    for (name, body, length) in [
        (
            "counts",
            "int some = __syncthreads_count(i < n && in[i] > 9); if (!threadIdx.x) out[blockIdx.x] = some;",
            "ceil(n / 256)",
        ),
        ("bins", "if (i < n) atomicAdd(out + in[i], 1);", "256"),
        ("total", "if (i < n) atomicAdd(out, in[i]);", "1"),
    ] {
        let kernel = format!(
            "__global__ void k(const int* in, int* out, int n) {{ int i = blockIdx.x * 256 + threadIdx.x; {body} }}"
        );
        lab.write("solved.cu", &kernel);
        lab.write("broken.cu", kernel.replace("i < n", "i <= n"));
        lab.grader(&format!("new {name} --solved solved.cu --broken broken.cu")).exits(0);
        lab.line_of(&format!("exercises/{name}/exercise.toml"), &format!("out_columns = \"{length}\""));
    }
}

fn new_refuses_what_it_cannot_use_and_loses_nothing() {
    let lab = Lab::starter(Device::Cpu);
    lab.write("a.cu", "__global__ void k(Image image) {}");
    lab.write("b.cu", "__global__ void k(Image image) { return; }");
    lab.grader("new tp0").cannot_judge("already there", "another name");
    lab.grader("new ../up").cannot_judge("cannot name", "letters, digits");
    lab.grader("new x --solved a.cu --broken b.cu").cannot_judge("`Image image`", "a `main`");
    lab.grader(&format!("new x --solved {KERNEL} --broken {KERNEL}")).cannot_judge("the same", "put a bug");
    assert!(!lab.path("exercises/x").exists());

    lab.write("a.cu", "__global__ void k(float* v, int n) { v[n * n * n + 7] = 1; }");
    lab.write("b.cu", lab.read("a.cu").replace("= 1", "= 2"));
    lab.grader("new x --solved a.cu --broken b.cu")
        .exits(1)
        .says("could not tell")
        .says("[sizes]")
        .never_says("solution fails");
}

fn problems(lab: &Lab) -> Vec<serde_json::Value> {
    let result = lab.grader("verify saxpy --json").exits(1).json();
    let claims = result["exercises"][0]["claims"].as_array().unwrap();
    claims.iter().flat_map(|claim| claim["problems"].as_array().unwrap().clone()).collect()
}

fn add_stage(lab: &Lab, id: &str, when: &str, solved: &str, broken: &str) {
    lab.write(SAXPY, format!("{}\n[[stage]]\nid = '{id}'\nhints = ['…']\n{when}\n", lab.read(SAXPY)));
    let bug = format!("[[bug]]\nstage = '{id}'\nfile = 'kernel.cu'\nsolved = '{solved}'\nbroken = '{broken}'\n");
    lab.write(SAXPY_BUGS, lab.read(SAXPY_BUGS) + &bug);
    lab.grader("seed saxpy").exits(0);
}

fn a_missing_rule_is_suggested_and_then_fits() {
    let lab = with_saxpy();
    add_stage(&lab, "sign", "", "+ y[i]", "- y[i]");
    let problem = problems(&lab).swap_remove(0);
    assert!(problem["observed"][0].as_str().unwrap().contains("on the case ragged"), "{problem}");
    let before = lab.read(SAXPY);
    lab.grader("verify saxpy --write").exits(0);
    assert!(lab.read(SAXPY).starts_with(before.split("[[stage]]").next().unwrap()));
    let rule = problem["rule"].as_str().unwrap();
    assert!(lab.read(SAXPY).contains(rule) && rule.contains("measured"), "{rule}");
    lab.grader("verify saxpy").exits(0);
}

fn stages_that_look_alike_are_named() {
    let lab = with_saxpy();
    add_stage(&lab, "twin", "when = { kind = 'partial-coverage' }", "out[i] =", "if (i < 256) out[i] =");
    lab.grader("verify saxpy")
        .exits(1)
        .says("`partial-coverage` and `twin` cannot be told apart")
        .says("fraction = 0.256");
}

fn a_bug_that_stops_showing_fails() {
    let lab = with_saxpy();
    add_stage(&lab, "order", "when = { kind = 'rounding' }", "a * x[i]", "x[i] * a");
    lab.grader("verify saxpy").exits(1).says("(stage `order`) passes; add a case");
}

fn a_stage_that_hides_an_earlier_one_is_named() {
    let lab = with_saxpy();
    add_stage(&lab, "typo", "when = { kind = 'compile-error' }", "+ y[i]", "+ z[i]");
    lab.grader("verify saxpy")
        .exits(1)
        .says("✓ each bug alone")
        .says("`typo` hides `out-of-bounds`, so put its stage first");
}

fn a_stale_starter_and_stale_references_fail() {
    let lab = with_saxpy();
    lab.edit("exercises/saxpy/kernel.cu", "Computes", "Finds");
    lab.grader("verify saxpy").exits(1).says("run `grader seed saxpy`");

    let stored = || std::fs::read(lab.path("output_examples/saxpy/ragged.npy")).unwrap();
    let before = stored();
    lab.edit(SAXPY, "default = 2.5", "default = 3");
    lab.edit(SAXPY, "name = \"short\"", "name = \"brief\"");
    lab.grader("verify saxpy").exits(1).says("run `grader bless saxpy`");
    lab.grader("bless saxpy --dry-run")
        .exits(1)
        .says("ragged.npy changes in")
        .says("brief.npy is new")
        .says("short.npy belongs to no case");
    assert_eq!(stored(), before);
    let mut asking = crate::pty::Terminal::run(lab.command("bless saxpy"), 80);
    asking.expect("ragged.npy changes in").expect("[y/N]").send("n\n").finish();
    assert_eq!(stored(), before);
    lab.grader("bless saxpy").exits(0).says("The old ones are in");
    assert_ne!(stored(), before);
    lab.grader("bless saxpy --dry-run").exits(0);
}

fn a_node_without_cargo_verifies_after_a_build() {
    let (lab, host) = (with_saxpy(), "exercises/saxpy/host.rs");
    lab.write("solutions/saxpy/host.rs", format!("{}// Never built before: {}\n", lab.read(host), lab.root.display()));
    lab.edit(SAXPY, "\"kernel.cu\"]", "\"kernel.cu\", \"host.rs\"]");
    lab.edit(
        SAXPY,
        "[[stage]]",
        "[[stage]]\nid = 'launch'\nhints = ['…']\nwhen = { measured.call = 'launch' }\n[[stage]]",
    );
    let bug = "[[bug]]\nstage = 'launch'\nfile = 'host.rs'\nsolved = 'block_y\")?, 1)'\nbroken = 'block_y\")?, 0)'\n";
    lab.write(SAXPY_BUGS, lab.read(SAXPY_BUGS) + bug);
    lab.grader("seed saxpy").exits(0);
    let path = crate::commands::path_without(&lab, |name| name == "cargo");
    let on_the_node = || Ran::of(lab.command("verify saxpy").env("PATH", &path).env("CARGO_HOME", "/nonexistent"));
    on_the_node().cannot_judge("no cargo", "--bugs");
    lab.grader("build saxpy --bugs").exits(0);
    on_the_node().exits(0);
}

fn many_stages_are_sampled() {
    let lab = Lab::starter(Device::Cpu);
    let names = ["a", "b", "c", "d", "e", "f", "g"];
    let parameters = names.map(|name| format!("const int* {name}, ")).concat();
    let kernel = |past: &str| {
        let terms = names.map(|name| format!("    sum += {name}[i{past}];\n")).concat();
        format!(
            "__global__ void add({parameters}int* out, int n) {{
            int i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;\n if (i >= n) return;\n{terms} out[i] = sum;\n}}\n"
        )
    };
    lab.write("solved.cu", kernel(""));
    lab.write("broken.cu", kernel(" + 1"));
    lab.grader("new seven --solved solved.cu --broken broken.cu").exits(0).says("7 stages");
    lab.grader("verify seven").exits(0).says("(a sample of");
}

/// Runs the `sh` blocks of a page, in an empty folder.
pub fn follow(page: &str) -> Ran {
    let text = read(repository().join(page));
    let script: String = text.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap()).collect();
    let lab = Lab::empty(Device::Cpu);
    let path = grader_sys::process::prepend(binary().parent().unwrap(), "PATH");
    Ran::of(lab.program("bash").env("PATH", path).args(["-e", "-c", &script])).exits(0)
}

fn the_instructor_guide_works_as_typed() {
    let ran = follow("docs/instructors.md").says("this rule would fit").says("all 8 mixes of the starter's bugs");
    ran.says("Wrote 2 labs").says("stage 1 of 3").says("has the correction").says("✓ Pass");
}
