//! `grader explain`: the stories of the labs' bugs and of other mistakes, and the flow of data in whole programs.

mod flow;
mod page;

use crate::{Suite, add, support::*};
use serde_json::{Value, json};

pub fn tests(suite: &mut Suite) {
    add!(suite, [];
        a_value_that_was_never_written_is_told_by_the_threads_that_came_nearest,
        missing_inputs_are_known_in_a_handout_and_through_several_launches,
        a_race_is_told_with_its_barriers, a_photograph_is_explained_without_following_all_of_it,
        what_cannot_be_explained_gets_a_clear_error, bless_stores_only_what_changed_inputs_confirm,
        a_program_exercise_that_only_prints_is_compared_with_the_solutions_result,
        a_host_that_acts_on_other_blocks_results_is_traced_whole,
    );
    for (number, name) in exercises().into_iter().enumerate() {
        for (host, lab) in [("rust", Lab::course as fn(Device) -> Lab), ("cpp", Lab::cpp_course)] {
            let (is_sample, name) =
                (host == "rust" && name == "tiled-blur" || host == "cpp" && number == 0, name.clone());
            suite.add_one_of_many(is_sample, format!("explain::solved::{host}::{name}"), &[], move || {
                a_solution_misses_nothing_and_uses_nothing_extra(lab(Device::Cpu), &name)
            });
        }
    }
    flow::tests(suite);
    page::tests(suite);
}

fn exercises() -> Vec<String> {
    let folders = repository().join("solutions").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut names: Vec<_> = folders.filter(|path| path.is_dir()).map(|path| stem(&path)).collect();
    names.sort();
    names
}

fn story(lab: &Lab, words: &str) -> Value {
    lab.grader(&format!("explain {words} --json")).exits(0).json()
}

/// `in[0] in[3]`.
fn elements(list: &Value) -> String {
    let shown = |it: &Value| format!("{}[{}]", it["buffer"].as_str().unwrap(), it["index"]);
    list.as_array().unwrap_or_else(|| panic!("{list} is no list")).iter().map(shown).collect::<Vec<_>>().join(" ")
}

fn a_solution_misses_nothing_and_uses_nothing_extra(lab: Lab, name: &str) {
    lab.grader(&format!("seed {name} --only none")).exits(0);
    let story = story(&lab, name);
    assert!(story["writer"]["line"].is_u64() && !elements(&story["reads"]).is_empty(), "{story:#}");
    assert_eq!(story["value"].as_f64().map(f64::round), story["expected"].as_f64().map(f64::round));
    // In these, what a value depends on is decided by branches, or cancels out.
    let is_known = !["count-chars", "debugger", "fast-blur", "occupancy"].contains(&name);
    assert!(story["missing"] == json!([]) || !is_known && story["missing"].is_null(), "{story:#}");
    assert!(story["extra"] == json!([]) || (!is_known || name == "histogram") && story["extra"].is_null(), "{story:#}");
}

fn a_value_that_was_never_written_is_told_by_the_threads_that_came_nearest() {
    let lab = Lab::seeded(Device::Cpu, "third");
    let told = story(&lab, "tp0");
    let guard = lab.line_of("exercises/tp0/kernel.cu", "return;");
    // 1,467 is the first pixel whose offset is not below 83 × 53.
    assert_eq!((&told["case"], &told["at"], &told["writer"]), (&json!("landscape"), &json!([56, 17]), &Value::Null));
    let next = &told["nearest"]["threads"][1];
    assert_eq!((&next["block"][0], &next["thread"][0], &next["line"]), (&json!(5), &json!(187), &json!(guard)));
    let shown = lab.grader("explain tp0").exits(0).says("wrote nothing").says("if (offset >= size) return;");
    assert!(shown.printed().lines().count() <= 24, "{}", shown.printed());

    Lab::seeded(Device::Cpu, "half").grader("explain tp0").says("2,304 threads, for 4,399 pixels");
    Lab::seeded(Device::Cpu, "one-row").grader("explain tp0").says("overlap").never_says("no thread beyond");
}

fn missing_inputs_are_known_in_a_handout_and_through_several_launches() {
    let course = Lab::solved(Device::Cpu).only_tp0();
    let solved = course.read("exercises/tp0/kernel.cu");
    let host = course.read("exercises/tp0/host.rs");
    course.grader("handout student").exits(0);
    assert!(!course.path("student/solutions").exists());
    let put = |old: &str, new: &str| {
        course.write("student/exercises/tp0/kernel.cu", solved.replace(old, new));
        course.write("student/exercises/tp0/host.rs", &host);
        course.write("student/exercises/tp0/Makefile", course.read("exercises/tp0/Makefile"));
    };
    put("nx <= x + radius", "nx < x + radius");
    let told = story(&course, "tp0 --lab student");
    let (read, write) = (
        course.line_of("exercises/tp0/kernel.cu", "in[neighbour"),
        course.line_of("exercises/tp0/kernel.cu", "out[offset"),
    );
    let writer = json!({ "kernel": "gpuBlur", "launch": 0, "block": [0, 0, 0], "thread": [0, 0, 0], "file": "kernel.cu", "line": write });
    assert_eq!((&told["format"], &told["at"], &told["writer"]), (&json!(1), &json!([0, 0]), &writer));
    assert_eq!(told["reads"][0], json!({ "buffer": "in", "index": 0, "line": read }));
    assert_eq!(elements(&told["reads"]), "in[0] in[3] in[249] in[252] in[498] in[501]");
    assert_eq!((elements(&told["missing"]), &told["extra"]), ("in[6] in[255] in[504]".into(), &json!([])));
    course.grader("explain tp0 --lab student").says("● ● ○ ·");

    // Three passes of radius 1 reach 3 pixels up and down, and here none to the right.
    let told = story(&course, "tp0 --lab student --case noise-3 --at 20,20");
    let [reads, missing] = ["reads", "missing"].map(|key| told[key].as_array().unwrap().len());
    assert_eq!((reads, missing, &told["writer"]["launch"]), (4 * 7, 3 * 7, &json!(2)));

    put("in[neighbour + c]", "in[neighbour + 2 - c]");
    let told = story(&course, "tp0 --lab student --case one-pixel");
    assert_eq!([elements(&told["missing"]), elements(&told["extra"])], ["in[0]", "in[2]"]);
}

fn a_race_is_told_with_its_barriers() {
    let lab = Lab::course(Device::Cpu);
    lab.grader("seed count-chars --only update").exits(0);
    let (told, file) = (story(&lab, "count-chars"), "exercises/count-chars/kernel.cu");
    let line = lab.line_of(file, "found++");
    let sides = told["race"]["accesses"].as_array().unwrap();
    assert_eq!([&sides[0]["action"], &sides[1]["action"]], ["write", "read"]);
    assert_ne!(sides[0]["thread"], sides[1]["thread"]);
    for side in sides {
        assert_eq!(
            [&side["barrier_before"]["line"], &side["line"], &side["barrier_after"]["line"]],
            [line - 2, line, line + 1]
        );
    }
    lab.grader("explain count-chars").says(&format!("between the barriers on lines {} and {}", line - 2, line + 1));
}

fn a_photograph_is_explained_without_following_all_of_it() {
    let lab = Lab::solved(Device::Cpu);
    let told = story(&lab, "tp0 --case coffee-3 --at 599,200");
    assert_eq!((told["reads"].as_array().unwrap().len(), &told["complete"]), (4 * 7, &json!(true)));
    let pixel = 200 * 600 + 599;
    assert_eq!((&told["writer"]["block"][0], &told["writer"]["thread"][0]), (&json!(pixel / 256), &json!(pixel % 256)));
    assert!(told["missing"].is_null() && told["extra"].is_null());
}

fn what_cannot_be_explained_gets_a_clear_error() {
    let lab = Lab::seeded(Device::Cpu, "half");
    lab.grader("explain tp0 --at 83,0").cannot_judge("(83, 0) is outside", "83×53");
    lab.grader("explain tp0 --at 0,53 --json").exits(2).says("\"error\": \"(0, 53) is outside");
    lab.grader("explain tp0 --at -1").exits(2).says("whole numbers");
    lab.grader("explain tp0 --case landscap").cannot_judge("landscap", "landscape");
    lab.grader("explain tp0 --html exercises/tp0/kernel.cu").cannot_judge("kernel.cu", "explain.html");
    lab.write("output_examples/tp0/landscape.reads", "damaged");
    assert!(story(&lab, "tp0 --at 0,0")["missing"].is_null());
    Lab::seeded(Device::Cpu, "build").grader("explain tp0").exits(1).says("nothing to explain").says("sm75");
    let refused = story(&Lab::seeded(Device::Cpu, "runtime"), "tp0");
    assert_eq!((&refused["at"], &refused["finding"]["kind"]), (&Value::Null, &json!("driver-error")));

    lab.write("none.cu", "int main() {}");
    lab.grader("explain none.cu").exits(0).says("no value to explain");
    lab.write("asm.cu", "__global__ void k() { asm(\"membar.gl;\"); }\nint main() { k<<<1, 1>>>(); }");
    lab.grader("explain asm.cu").cannot_judge("inline PTX", "no mistake of yours");
}

/// Each sum is of three neighbours. The sliding one adds every earlier value too, and takes it off again.
fn bless_stores_only_what_changed_inputs_confirm() {
    let program = r#"#include <cstdio>
        __global__ void sums(const int* in, int* out) { BODY }
        int main() {
            int h[66], *in, *out;
            for (int i = 0; i < 66; i++) h[i] = i * i % 17 + 1;
            cudaMalloc(&in, sizeof h), cudaMalloc(&out, 256);
            cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
            sums<<<1, 1>>>(in, out);
            cudaMemcpy(h, out, 256, cudaMemcpyDeviceToHost);
            for (int i = 0; i < 64; i++) printf("%d\n", h[i]);
            cudaFree(in), cudaFree(out);
        }"#;
    let plain = "for (int i = 0; i < 64; i++) out[i] = in[i] + in[i + 1] + in[i + 2];";
    let sliding = "int s = in[0] + in[1]; for (int i = 0; i < 64; i++) s += in[i + 2], out[i] = s, s -= in[i];";
    let lab = Lab::solved(Device::Cpu).only_tp0();
    for (name, solved, missing) in
        [("plain", plain, json!([{ "buffer": "in", "index": 42 }])), ("sliding", sliding, Value::Null)]
    {
        lab.write("solved/a.cu", program.replace("BODY", solved));
        lab.write("broken/a.cu", program.replace("BODY", &plain.replace(" + in[i + 2]", "")));
        lab.grader(&format!("new {name} --solved solved --broken broken")).exits(0);
        assert_eq!(story(&lab, &format!("{name} --at 40"))["missing"], missing);
    }
    let stored = lab.path("output_examples/tp0/square.reads");
    let before = std::fs::read(&stored).unwrap();
    std::fs::remove_file(&stored).unwrap();
    lab.grader("bless tp0 --dry-run").exits(0);
    assert!(!stored.exists());
    lab.grader("bless tp0").exits(0).says("grader explain");
    assert_eq!(std::fs::read(&stored).unwrap(), before);
    lab.grader("bless tp0").never_says("grader explain");
}

fn a_program_exercise_that_only_prints_is_compared_with_the_solutions_result() {
    let program = r#"#include <cstdio>
        __global__ void twice(const float* x, float* y) { y[threadIdx.x] = 2 * x[INDEX]; }
        int main() {
            float h[40], *x, *y, total = 0;
            for (int i = 0; i < 40; i++) h[i] = i + 1;
            cudaMalloc(&x, sizeof h), cudaMalloc(&y, sizeof h);
            cudaMemcpy(x, h, sizeof h, cudaMemcpyHostToDevice);
            twice<<<1, 40>>>(x, y);
            cudaMemcpy(h, y, sizeof h, cudaMemcpyDeviceToHost);
            for (float value : h) total += value;
            printf("%g\n", total);
            cudaFree(x), cudaFree(y);
        }"#;
    let lab = Lab::solved(Device::Cpu).only_tp0();
    lab.write("solved/a.cu", program.replace("INDEX", "threadIdx.x"));
    lab.write("broken/a.cu", program.replace("INDEX", "threadIdx.x % 32"));
    lab.grader("new twice --solved solved --broken broken").exits(0);
    let told = story(&lab, "twice");
    assert_eq!((&told["at"], &told["value"], &told["expected"]), (&json!([32, 0]), &json!(2.0), &json!(66.0)));
    assert_eq!([elements(&told["missing"]), elements(&told["extra"])], ["x[32]", "x[0]"]);
}

/// If only the blocks behind the value ran, the host would stop before its second launch.
fn a_host_that_acts_on_other_blocks_results_is_traced_whole() {
    let lab = Lab::empty(Device::Cpu);
    let program = "__global__ void add(int* x, int step) { x[blockIdx.x] += step; }
        int main() {
            int h[4] = {1, 2, 3, 4}, *x, step;
            if (scanf(\"%d\", &step) != 1) return 1;
            cudaMalloc(&x, sizeof h);
            cudaMemcpy(x, h, sizeof h, cudaMemcpyHostToDevice);
            add<<<4, 1>>>(x, step);
            cudaMemcpy(h, x, sizeof h, cudaMemcpyDeviceToHost);
            if (h[3] == 14) add<<<4, 1>>>(x, h[3]);
            cudaMemcpy(h, x, sizeof h, cudaMemcpyDeviceToHost);
            cudaFree(x);
        }";
    lab.write("a.cu", program);
    lab.write("input", "10");
    let input = std::fs::File::open(lab.path("input")).unwrap();
    let told = Ran::of(lab.command("explain a.cu --at 1 --json").stdin(input)).exits(0).json();
    assert_eq!(
        (&told["value"], &told["writer"]["launch"], elements(&told["reads"])),
        (&json!(26.0), &json!(1), "x[1]".into())
    );
}
