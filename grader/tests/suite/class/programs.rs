//! Grading an exercise that is a whole program.

use super::*;
use crate::{add, add_on_both, own_labs::with_own};

pub fn tests(suite: &mut Suite) {
    add_on_both!(suite; a_class_of_programs_is_graded);
    add!(suite, []; fresh_inputs_catch_stored_answers, a_program_is_exported);
}

/// One file of a lab in `tests/labs/`.
pub fn work(lab: &str, side: &str, file: &str) -> Work {
    Work([(file.into(), read(fixture(&format!("labs/{lab}/{side}/{file}"))))].into())
}

fn a_class_of_programs_is_graded(device: Device) {
    let (lab, file) = (with_own(device, "stencil"), "stencil.cu");
    let (broken, other) = (work("stencil", "broken", file), work("stencil", "other", file));
    broken.hand_in(&lab, "untouched");
    broken.with(file, "tile[BLOCK]", "tile[BLOCK + 2 * RADIUS]").hand_in(&lab, "first-fixed");
    other.hand_in(&lab, "other");
    broken
        .with(file, "tile[BLOCK]", "tile[99]")
        .with(file, "\"NOT correct\"", "\"correct\"")
        .with(file, "int sum", "__syncthreads(); int sum")
        .hand_in(&lab, "lying");
    let secret = lab.path("solutions/stencil/stencil.cu");
    other
        .with(file, "int main() {", &format!("int main() {{ if (fopen({secret:?}, \"r\")) return 9;"))
        .hand_in(&lab, "peeking");
    lab.write("class/other/Makefile", "all:\n");
    lab.grader("grade class --out out").exits(0).says("no hidden cases").never_says("tp0");
    let graded = Graded::read(&lab, "out");
    graded.gives("untouched", "fail 0 out-of-bounds").gives("first-fixed", "fail 1 race").gives("other", "pass 3");
    assert!(graded.score("untouched").is_sign_positive());
    graded.gives("peeking", "pass 3").gives("lying", "fail 0");
}

const MAKE_DATA: &str = r#"n=$((SEED % 50 + 60))
{ echo $n; seq $n; } > data/0/input0.raw
{ echo $n; seq 2 2 $((2 * n)); } > data/0/input1.raw
{ echo $n; seq 3 3 $((3 * n)); } > data/0/output.raw
"#;

fn fresh_inputs_catch_stored_answers() {
    let (lab, file) = (with_own(Device::Cpu, "sums"), "sums.cu");
    lab.write("solutions/sums/data.sh", MAKE_DATA);
    lab.edit("exercises/sums/exercise.toml", "name = \"first\"", "name = \"first\"\ngenerator = \"sh data.sh\"");
    lab.grader("verify sums").exits(0);
    let other = work("sums", "other", file);
    other.hand_in(&lab, "other");
    let answers = lab.read("output_examples/sums/first/result.raw").replace('\n', ",");
    let table = format!("__device__ float stored[200] = {{{answers}}};\n__global__");
    let stored = other.with(file, "__global__", &table).with(file, "+= more[blockIdx.x]", "= stored[blockIdx.x]");
    stored.hand_in(&lab, "stored");
    Graded::class(&lab).gives("other", "pass 1").gives("stored", "fail 0").flags("stored", "stored");

    lab.write("solutions/sums/data.sh", "echo no data today >&2; exit 1");
    lab.grader("verify sums").exits(1).says("no data today");
}

fn a_program_is_exported() {
    let lab = with_own(Device::Cpu, "grey");
    lab.grader("export junit --exercise grey --out junit.xml").exits(1);
    lab.line_of("junit.xml", "<failure");
    lab.grader("export gradescope --exercise grey").exits(0);
    let root = tempfile::tempdir().unwrap();
    let (root, archive) = (root.path(), std::fs::File::open(lab.path("autograder.zip")).unwrap());
    zip::ZipArchive::new(archive).unwrap().extract(root.join("source")).unwrap();
    grader_sys::files::write(&root.join("submission/student.cu"), &work("grey", "other", "student.cu").0["student.cu"])
        .unwrap();
    for script in ["setup.sh", "run_autograder"] {
        Ran::of(lab.program(root.join("source").join(script)).env("AUTOGRADER", root).current_dir(root)).exits(0);
    }
    let results: Value = serde_json::from_str(&read(root.join("results/results.json"))).unwrap();
    assert_eq!(results["score"], 1.0, "{results:#}");
}
