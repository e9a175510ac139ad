//! `grader new` on kernels with ordinary signatures. The solved ones are in `tests/labs/kernels/`.

use crate::{Suite, add, add_exhaustive, support::*};

pub fn tests(suite: &mut Suite) {
    add!(suite, [];
        each_pointer_that_is_written_is_an_output,
        the_launch_in_a_students_file_runs,
        inputs_have_shapes_of_their_own,
        a_histograms_bins_are_no_length,
        rgba_structs_templates_and_headers_are_taken,
        a_handout_carries_a_host_that_nobody_edits,
    );
    add_exhaustive!(suite, []; a_block_for_each_row_is_found);
}

/// An exercise called `own`, whose starter has one bug.
struct Drafted {
    lab: Lab,
    solved: String,
    said: Ran,
}

impl Drafted {
    #[track_caller]
    fn of(lab: Lab, kernel: &str, right: &str, wrong: &str) -> Self {
        let solved = read(fixture(&format!("labs/kernels/{kernel}.cu")));
        assert!(solved.contains(right), "{kernel} has no `{right}`");
        lab.write("mine/solved.cu", &solved);
        lab.write("mine/broken.cu", solved.replacen(right, wrong, 1));
        lab.write("mine/limits.cuh", read(fixture("labs/kernels/limits.cuh")));
        let said =
            lab.grader("new own --solved mine/solved.cu --broken mine/broken.cu").exits(0).says("It is verified");
        Self { lab, solved, said }
    }

    /// The report on the solution with one edit.
    #[track_caller]
    fn with(&self, old: &str, new: &str) -> Report {
        assert!(self.solved.contains(old), "no `{old}`");
        self.lab.write("exercises/own/kernel.cu", self.lab.read("solutions/own/kernel.cu").replacen(old, new, 1));
        self.lab.grader("check own --json").report()
    }
}

fn in_rust() -> Lab {
    Lab::starter(Device::Cpu)
}

fn in_cpp() -> Lab {
    Lab::cpp_course(Device::Cpu).only_tp0()
}

fn each_pointer_that_is_written_is_an_output() {
    let drafted = Drafted::of(in_rust(), "split", "floorf", "ceilf");
    drafted.with("whole[i] = below;", "").is("not-written").says("`whole`");
    drafted.with("rest[i] = ", "rest[i] = (i == 41) + ").is("mismatch").says("rest[41]");
    drafted.with("rest[i] = ", "rest[i] = 1 / (i % 999 * 1.0f) * (i % 999 == 0) + ").is("mismatch").says("infinit");
    drafted.said.says("`whole` is an output of n values of type int").says("`rest` is an output");
}

fn the_launch_in_a_students_file_runs() {
    let drafted = Drafted::of(in_rust(), "launcher", "i < n", "i <= n");
    drafted.with("(n + 127) / 128, 128", "1, 1").is("partial-coverage");
    drafted.with("(n + 127) / 128, 128", "n, 1").is("pass");

    let lab = drafted.lab;
    lab.grader("new other --solved mine/solved.cu --broken mine/broken.cu --host rust").cannot_judge("launch", "C++");
    lab.write(
        "solutions/tp0/kernel.cu",
        lab.read("solutions/tp0/kernel.cu") + "void run() { gpuBlur<<<1, 1>>>(0, 0, 0, 0, 0); }",
    );
    lab.grader("handout out --only tp0").exits(2).says("never runs");
}

fn inputs_have_shapes_of_their_own() {
    let drafted = Drafted::of(in_cpp(), "product", "k * columns + x", "x * inner + k");
    drafted.with("k = 0; k < inner; k++", "k = inner - 1; k >= 0; k--").is("pass");
    drafted.with("y * inner + k", "y * columns + k").is("out-of-bounds|mismatch");
    drafted.with("int y = blockIdx.y * blockDim.y", "int y = blockIdx.y % 16 * blockDim.y").is("partial-coverage");
    drafted.said.says("`left` is an input of inner × rows").says("`right` is an input of columns × inner");
}

fn a_histograms_bins_are_no_length() {
    let drafted = Drafted::of(in_cpp(), "histogram", "i < length", "i <= length");
    drafted.with("if (i < length)", "if (i < length && values[i] < num_bins)").is("pass");
    drafted.lab.line_of("exercises/own/exercise.toml", "`if (i <= length) atomicAdd(&own[values[i]], 1);` should read");
}

fn rgba_structs_templates_and_headers_are_taken() {
    let drafted = Drafted::of(in_cpp(), "fade", "pixel.z / 2", "pixel.z");
    drafted.with("pixel.w)", "0)").says("alpha");
    drafted.said.says("RGBA");
    let drafted = Drafted::of(in_rust(), "bodies", "+= ", "-= ");
    drafted.with("bodies[i].speed.y * step", "step * bodies[i].speed.y").is("pass");
    let drafted = Drafted::of(in_rust(), "clamp", "LOWEST", "HIGHEST");
    drafted.lab.line_of("exercises/own/limits.cuh", "HIGHEST");
}

fn a_block_for_each_row_is_found() {
    let drafted = Drafted::of(in_rust(), "extremes", "x < width", "x <= width");
    drafted.with("highest[row] = high[0]", "highest[row] = low[0]").says("`highest`");
    drafted.said.says("The grid is height, in blocks of 64");
}

fn a_handout_carries_a_host_that_nobody_edits() {
    let lab = Drafted::of(in_rust(), "split", "floorf", "ceilf").lab;
    lab.grader("handout out --only own").exits(0);
    let empty_cache = lab.path("out/.grader/cache");
    let lab = lab.without_cargo().with("GRADER_CACHE", empty_cache.display());
    lab.edit("out/exercises/own/kernel.cu", "ceilf", "floorf");
    lab.grader("--lab out doctor").exits(0);
    lab.grader("--lab out check own").exits(0);
}
