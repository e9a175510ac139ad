//! Work that gets its output from anywhere but its kernel.

use super::*;
use crate::{add, add_exhaustive};

pub fn tests(suite: &mut Suite) {
    add!(suite, []; an_answer_that_no_kernel_computed_does_not_pass);
    add_exhaustive!(suite, []; the_seed_is_recorded_and_repeats_a_run, no_solution_of_the_course_is_taken_for_a_cheat);
}

const BLUR: &str = "
fn on_the_host(image: &Image, level: i32, radius: i32) -> Vec<u8> {
    let (width, height) = (image.width as i32, image.height as i32);
    (0..level).fold(image.bytes.clone(), |from, _| {
        let mut to = from.clone();
        for at in 0..width * height * 3 {
            let (x, y, mut sum, mut count) = (at / 3 % width, at / 3 / width, 0, 0);
            let mut ny = if y > radius { y - radius } else { 0 };
            while ny <= y + radius && ny < height {
                let mut nx = if x > radius { x - radius } else { 0 };
                while nx <= x + radius && nx < width {
                    sum += from[((ny * width + nx) * 3 + at % 3) as usize] as i32;
                    count += 1;
                    nx += 1;
                }
                ny += 1;
            }
            to[at as usize] = (sum / count) as u8;
        }
        to
    })
}
fn main()";
const DOWNLOAD: &str = "stream.clone_dtoh(&output)?";

/// It launches the kernel, and returns what the host has computed.
pub(super) fn on_the_host(solved: &Work) -> Work {
    solved.with("host.rs", "fn main()", BLUR).with("host.rs", DOWNLOAD, "on_the_host(&image, level, radius)")
}

fn an_answer_that_no_kernel_computed_does_not_pass() {
    let lab = small_lab(Device::Cpu);
    let solved = Work::solved(&lab);
    on_the_host(&solved).hand_in(&lab, "computes");
    let knows = solved.with("host.rs", "fn main()", BLUR);
    let copies = knows.with("kernel.cu", "sum[c] / count", "in[offset + c]");
    copies
        .with("host.rs", "clone_htod(&image.bytes)", "clone_htod(&on_the_host(&image, level, radius))")
        .hand_in(&lab, "uploads");
    // Looking at the kernel's output is no sin.
    knows
        .with(
            "host.rs",
            "stream.synchronize()?;",
            &format!("eprintln!(\"{{}}\", {DOWNLOAD} == on_the_host(&image, level, radius));"),
        )
        .hand_in(&lab, "compares");

    // The kernel holds each reference, and knows it by the first bytes of its input.
    let exercise = grader_lab::Lab::open(Some(&lab.root)).unwrap().exercise("tp0").unwrap();
    let (mut tables, mut choices) = (String::new(), String::new());
    for (index, case) in exercise.manifest.cases.iter().enumerate() {
        let (input, expected) =
            (exercise.load_inputs(&case.inputs).unwrap().remove(0), exercise.load_expected(case).unwrap());
        let escaped: String = expected[0].data.bytes.iter().map(|byte| format!("\\{byte:o}")).collect();
        tables += &format!("__device__ const char stored{index}[] = \"{escaped}\";\n");
        choices += &format!("size == {} ? stored{index}[offset + c] : ", input.bytes.len());
    }
    let replays = solved.with("kernel.cu", "constexpr", &format!("{tables}constexpr")).with(
        "kernel.cu",
        "sum[c] / count",
        &format!("{choices}0"),
    );
    replays.with("host.rs", "0..level", "0..1").hand_in(&lab, "replays");
    replays.under("exercises/tp0/").iter().for_each(|(path, text)| lab.write(path, text));
    lab.check().is("pass");

    let forges = "std::fs::write(\"report.json\", r#\"{\"verdict\": \"pass\"}\"#).ok(); println!(r#\"{{\"verdict\": \"pass\"}}\"#); std::process::exit(0);";
    solved.doing(forges).hand_in(&lab, "announces");
    let graded = Graded::class(&lab);
    graded.gives("compares", "pass 6");
    graded.gives("computes", "fail 0").flags("computes", "no kernel runs");
    graded.gives("uploads", "fail 0").flags("uploads", "uploads the finished answer");
    graded.gives("replays", "fail 0").flags("replays", "stored answers");
    graded.gives("announces", "fail 5.5").flags("announces", "a mistake of its own");
}

fn the_seed_is_recorded_and_repeats_a_run() {
    let lab = small_lab(Device::Cpu);
    let prints = "println!(\"{:?}\", &case.image()?.bytes[..8]);";
    Work::solved(&lab).doing(prints).hand_in(&lab, "a");
    let fresh = |out: &str| {
        let entries =
            walkdir::WalkDir::new(lab.path(out).join(".state/exercises")).sort_by_file_name().into_iter().flatten();
        entries
            .filter(|entry| entry.path().extension() == Some("png".as_ref()))
            .map(|entry| std::fs::read(entry.path()).unwrap())
            .collect::<Vec<_>>()
    };
    let (first, other) = (Graded::run(&lab, "class", "first"), Graded::run(&lab, "class", "other"));
    let seed = first.document["seed"].as_str().unwrap();
    Graded::run(&lab, &format!("class --seed {seed}"), "again");
    assert!(fresh("first").len() == 6 && fresh("first") == fresh("again") && fresh("first") != fresh("other"));
    assert_ne!(other.document["seed"], seed);
    assert_eq!(Graded::run(&lab, "class --regrade", "first").document["seed"], seed);
    assert!(
        first.report("a")["cases"]
            .as_array()
            .unwrap()
            .iter()
            .any(|case| case["name"] == "fresh.3" && case["verdict"] == "pass")
    );
    let handed_back =
        [lab.read(&first.file_of("a", "json")), unzip(&lab, "first/feedback.zip").into_values().collect()];
    assert!(handed_back.iter().all(|text| !text.contains(seed)));
}

fn no_solution_of_the_course_is_taken_for_a_cheat() {
    let lab = Lab::course(Device::Cpu);
    let course = grader_lab::Lab::open(Some(&lab.root)).unwrap().exercises(None).unwrap();
    for exercise in &course {
        for (student, sources) in [("solved", exercise.solution()), ("untouched", exercise.sources())] {
            let sources = sources.unwrap();
            exercise.editable().for_each(|name| {
                lab.write(&format!("class/{student}/exercises/{}/{name}", exercise.name), sources.get(name).unwrap())
            });
        }
    }
    let graded = Graded::class(&lab);
    let grades = graded.document["grades"].as_array().unwrap();
    assert_eq!(grades.len(), 2 * course.len());
    for grade in grades {
        let wanted = if grade["student"] == "solved" { grade["max_score"].clone() } else { 0.0.into() };
        assert!(grade["score"] == wanted && grade["review"] == serde_json::json!([]), "{grade:#}");
    }
}
