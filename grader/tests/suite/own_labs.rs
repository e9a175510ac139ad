//! Whole programs as exercises: drafted by `new`, checked, debugged and handed out.

use crate::{
    Suite, add, add_on_both,
    authoring::follow,
    debugger::{self, WHO, debug},
    pty::Terminal,
    support::*,
};
use grader_lab::invocation::files_under;

pub fn tests(suite: &mut Suite) {
    add_on_both!(suite;
        a_program_that_checks_itself_is_solved_stage_by_stage,
        a_picture_program_with_a_makefile_is_handed_out_and_solved,
        printing_the_answer_does_not_pass,
    );
    add_on_both!(suite, debugger::needs; debug_stops_in_the_thread_of_a_programs_wrong_pixel);
    add!(suite, [];
        raw_arrays_standard_input_and_openmp_are_judged,
        a_program_that_misbehaves_gets_a_clear_verdict,
        a_solution_that_cannot_serve_is_refused,
        a_picture_of_the_programs_own_error_is_not_compared,
        what_a_program_prints_of_its_machine_is_no_fault,
        watch_sees_a_save_in_a_program,
    );
    add!(suite, [Need::Program("bash")]; the_guide_to_programs_works_as_typed);
}

/// A lab with one of `tests/labs/` as its exercise. The CPU device drafts it.
pub fn with_own(device: Device, name: &str) -> Lab {
    let lab = Lab::cpp_course(device).only_tp0();
    let arguments = match name {
        "grey" => "hills.ppm out.pgm",
        "sums" => "-e data/0/output.raw -i data/0/input0.raw,data/0/input1.raw -o result.raw",
        _ => "",
    };
    let mut new = lab.program(binary());
    new.args(["new", name, "--device=cpu"]);
    for side in ["solved", "broken"] {
        new.arg(format!("--{side}")).arg(fixture(&format!("labs/{name}/{side}")));
    }
    Ran::of(new.arg("--").args(arguments.split_whitespace())).exits(0).says("It is verified");
    lab
}

fn solve_in_another_way(lab: &Lab, name: &str, folder: &str) {
    let other = fixture(&format!("labs/{name}/other"));
    for file in files_under(&other, "") {
        lab.write(&format!("{folder}/{file}"), read(other.join(&file)));
    }
}

fn check(lab: &Lab, name: &str) -> Report {
    lab.grader(&format!("check {name} --json")).report()
}

fn a_program_that_checks_itself_is_solved_stage_by_stage(device: Device) {
    let (lab, source) = (with_own(device, "stencil"), "exercises/stencil/stencil.cu");
    assert_eq!(check(&lab, "stencil").stage(), Some("out-of-bounds"));
    lab.edit(source, "tile[BLOCK]", "tile[BLOCK + 2 * RADIUS]");
    assert_eq!(check(&lab, "stencil").stage(), Some("race"));
    lab.edit(source, "int sum = 0;", "__syncthreads(); int sum = 0;");
    assert_eq!(check(&lab, "stencil").says("NOT correct").stage(), Some("mismatch"));
    solve_in_another_way(&lab, "stencil", "exercises/stencil");
    check(&lab, "stencil").is("pass");
}

fn a_picture_program_with_a_makefile_is_handed_out_and_solved(device: Device) {
    let (lab, source) = (with_own(device, "grey"), "out/exercises/grey/student.cu");
    lab.grader("handout out --only grey").exits(0);
    lab.line_of("out/README.md", "grader check grey");
    for file in files_under(&lab.root, "out") {
        assert!(!String::from_utf8_lossy(&std::fs::read(lab.path(&file)).unwrap()).contains("pixel.x"), "{file}");
    }
    let check = || lab.grader("--lab out check grey --json").report();
    assert_eq!(check().stage(), Some("write"));
    solve_in_another_way(&lab, "grey", "out/exercises/grey");
    check().is("pass");
    lab.edit(source, "i < count", "i < count / 3");
    check().is("partial-coverage").says("`out.pgm`");
    lab.edit(source, "i < count / 3", "i <= count");
    check().is("out-of-bounds").at("student.cu", lab.line_of(source, "grey[i] ="));

    lab.grader("run grey --solution -- hills.ppm mine.pgm").exits(0).says("msecs");
    let written = |path: &str| std::fs::read(lab.path(path)).unwrap().len();
    assert_eq!(written(".grader/results/grey/run/mine.pgm"), written("output_examples/grey/first/out.pgm"));
}

fn printing_the_answer_does_not_pass(device: Device) {
    let (lab, source) = (with_own(device, "sums"), "exercises/sums/sums.cu");
    let on_the_host = "for (size_t i = 0; i < a.size(); i++) sum[i] = a[i] + b[i];";
    lab.edit(source, "//@@ Launch the kernel.", on_the_host);
    check(&lab, "sums").is("host-misuse").says("without launching");
    lab.edit(source, on_the_host, &format!("{on_the_host} add<<<1, 1>>>(0, 0, 0, 0); cudaDeviceSynchronize();"));
    check(&lab, "sums").is("host-misuse");
    solve_in_another_way(&lab, "sums", "exercises/sums");
    lab.edit(source, "float* both;", "float* both; puts(\"Copying now\");");
    check(&lab, "sums").is("pass");
    lab.edit(source, "+= more[blockIdx.x]", "+= more[blockIdx.x] + (blockIdx.x == 41) * 0.5f");
    let said = check(&lab, "sums").0["findings"].to_string();
    assert!(said.contains("line 42 of `result.raw`"), "{said}");
    lab.write(source, lab.read("solutions/sums/sums.cu").replace("(a.size() + 63) / 64", "a.size() / 64"));
    check(&lab, "sums").says("line 65 of `result.raw` comes from device memory that nothing wrote");
}

fn debug_stops_in_the_thread_of_a_programs_wrong_pixel(device: Device) {
    let (lab, source) = (with_own(device, "grey"), "exercises/grey/student.cu");
    solve_in_another_way(&lab, "grey", "exercises/grey");
    lab.edit(source, "+ 500)", "+ (i == 70 ? 9000 : 500))");
    debug(&lab, "grey", &[WHO, "print i"]).says("block 1 thread 6\n$1 = 70");
    lab.edit(source, "i < count", "i <= count");
    debug(&lab, "grey", &[WHO]).says("block 0 thread 25");
}

const ROOTS: &str = r#"#include <cstdio>
#include <cstdlib>
#include <vector>
__global__ void roots(float* values) { values[threadIdx.x] = sqrtf(values[threadIdx.x]); }
int main() {
    int n = 0;
    if (scanf("%d", &n) != 1) return 3;
    std::vector<float> values(n);
    #pragma omp parallel for
    for (int i = 0; i < n; i++) values[i] = i + 2;
    float* device;
    cudaMalloc(&device, n * sizeof(float));
    cudaMemcpy(device, values.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    roots<<<1, n>>>(device);
    cudaMemcpy(values.data(), device, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(device);
    FILE* file = fopen("roots.bin", "wb");
    fwrite(values.data(), sizeof(float), n, file);
    fclose(file);
    puts("done");
}
"#;
const NEW_ROOTS: &str = "new roots --solved solved.cu --broken broken.cu --stdin count.txt";
const ROOTS_SOURCE: &str = "exercises/roots/roots.cu";

/// Writes the files that `NEW_ROOTS` names.
fn write_roots(lab: &Lab, solved: &str) {
    lab.write("solved.cu", solved);
    lab.write("broken.cu", solved.replace("<<<1, n>>>", "<<<1, n / 2>>>"));
    lab.write("count.txt", "100\n");
}

fn with_roots() -> Lab {
    let lab = Lab::cpp_course(Device::Cpu).only_tp0();
    write_roots(&lab, ROOTS);
    lab.grader(NEW_ROOTS).exits(0).says("100 f32 values");
    lab
}

fn check_roots_with(lab: &Lab, old: &str, new: &str) -> Ran {
    assert!(ROOTS.contains(old));
    lab.write(ROOTS_SOURCE, ROOTS.replace(old, new));
    lab.grader("check roots --json")
}

fn raw_arrays_standard_input_and_openmp_are_judged() {
    let lab = with_roots();
    let with = |old, new| check_roots_with(&lab, old, new).report();
    with("sqrtf(values[threadIdx.x])", "expf(logf(values[threadIdx.x]) / 2)").is("pass");
    with("= sqrtf(", "= (threadIdx.x == 57) + sqrtf(").is("mismatch").says("roots.bin").says("57");
    with("roots.bin", "root.bin").says("roots.bin");
    with("puts(\"done\");", "puts(\"done\"); return 4;").is("exit-status");
    with("puts(\"done\");", "puts(\"done\"); puts(\"more\");").is("mismatch").says("more");
}

fn a_program_that_misbehaves_gets_a_clear_verdict() {
    let lab = with_roots();
    lab.edit("exercises/roots/exercise.toml", "time_limit = 10", "time_limit = 1");
    let ending_with = |code: &str| check_roots_with(&lab, "puts(\"done\");", code);
    ending_with("puts(\"done\"); getchar(); getchar();").report().is("pass");
    ending_with("for (volatile int i = 0; i < 1;) {}").report().is("timeout");
    ending_with("for (;;) puts(\"again\");").report().is("timeout").says("print");
    ending_with("for (file = fopen(\"big\", \"w\");;) fwrite(values.data(), 4, n, file);").report().says("too large");
    let outside = lab.path("outside.txt");
    ending_with(&format!("if (fopen({outside:?}, \"w\")) puts(\"done\");")).report().is("host-misuse").says("outside");
    assert!(!outside.exists());
    lab.write(ROOTS_SOURCE, ROOTS);
    lab.edit("exercises/roots/exercise.toml", "[program]", "[program]\nflags = ['-lnowhere']");
    lab.grader("check roots").cannot_judge("nowhere", "install");
}

fn a_solution_that_cannot_serve_is_refused() {
    let lab = Lab::cpp_course(Device::Cpu).only_tp0();
    let ending_with = |code: &str| {
        write_roots(&lab, &format!("#include <random>\n{}", ROOTS.replace("puts(\"done\");", code)));
        lab.grader(&format!("{NEW_ROOTS} --time-limit 1"))
    };
    let word = "std::random_device any; for (int i = 0; i < 20; i++) putchar('a' + any() % 26);";
    ending_with(word).exits(2).says("differs from run to run").says("line 1");
    ending_with("for (volatile int i = 0; i < 1;) {}").cannot_judge("did not finish", "--time-limit");
    write_roots(&lab, ROOTS);
    lab.grader("new roots --solved solved.cu --broken broken.cu").cannot_judge("standard input", "--stdin");
    assert!(!lab.path("exercises/roots").exists() && !lab.path("solutions/roots").exists());
}

fn a_picture_of_the_programs_own_error_is_not_compared() {
    let lab = Lab::cpp_course(Device::Cpu).only_tp0();
    let picture = r#"fprintf(fopen("check.pgm", "w"), "P2 2 1 255 0 %d\n", values[0] == sqrtf(2) ? 0 : 255);"#;
    let solved = ROOTS.replace("puts(\"done\");", picture);
    write_roots(&lab, &solved);
    lab.grader(NEW_ROOTS).exits(0).says("`check.pgm` is not compared").says("`generator`");
    lab.write(ROOTS_SOURCE, solved.replace("= sqrtf(values", "= 1e-6f + sqrtf(values"));
    check(&lab, "roots").is("pass");
}

fn what_a_program_prints_of_its_machine_is_no_fault() {
    let lab = Lab::cpp_course(Device::Cpu).only_tp0();
    let printing = r#"printf("%s\nOn %d threads\n", argv[0], omp_get_max_threads());"#;
    let solved = ROOTS
        .replace("puts(\"done\");", printing)
        .replace("int main()", "#include <omp.h>\nint main(int, char** argv)");
    write_roots(&lab, &solved);
    lab.grader(NEW_ROOTS).exits(0);
    lab.write(ROOTS_SOURCE, solved + "// Built anew.\n");
    let lab = lab.with("OMP_NUM_THREADS", 7);
    check(&lab, "roots").is("pass");
    lab.write("class/test-01/roots.cu", lab.read(ROOTS_SOURCE));
    lab.grader("grade class --out out").exits(0).says("1 passed");
}

fn watch_sees_a_save_in_a_program() {
    let lab = with_own(Device::Cpu, "grey");
    let mut terminal = Terminal::run(lab.command("watch grey"), 120);
    terminal.expect("stage 1 of 1").expect("q quit").send("h").expect("Hint 2 of 2").expect("q quit");
    solve_in_another_way(&lab, "grey", "exercises/grey");
    terminal.expect("Pass").expect("q quit").send("q").finish();
}

fn the_guide_to_programs_works_as_typed() {
    let page = read(repository().join("docs/programs.md"));
    let shown = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    follow("docs/programs.md").says(shown).says("stage 1 of 2").says("with a mean of 2 of 2");
}
