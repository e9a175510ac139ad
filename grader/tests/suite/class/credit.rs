//! Credit for each bug that is gone, as properties over the whole course, and on the cases that once went wrong.

use super::*;
use crate::{add, add_on_both};
use grader::class::credit::per_bug::solution_of;
use grader_edits::patched;
use grader_lab::bugs::Bugs;
use grader_model::data::random;

pub fn tests(suite: &mut Suite) {
    add!(suite, []; the_bugs_that_remain_are_found_in_every_subset_of_every_lab, junk_earns_nothing_and_later_fixes_count,
        in_order_keeps_the_old_rule, work_that_is_written_anew_loses_only_its_one_bug);
    add_on_both!(suite; fixes_in_ones_own_way_count_whatever_else_is_wrong);
    for name in grader_lab::Lab::open(Some(&repository())).unwrap().names().unwrap() {
        for is_cpp in [false, true] {
            let (host, own) = (if is_cpp { "cpp" } else { "rust" }, name.clone());
            let test = format!("class::credit::subsets_earn_their_points_and_deleting_earns_nothing::{host}::{name}");
            suite.add_one_of_many(name == "vector-add" && is_cpp, test, &[], move || {
                subsets_and_deletions(&own, is_cpp)
            });
        }
    }
}

type Mix = Vec<Option<usize>>;

/// Every subset of the stages, each with some bug of those that a student may have been given.
fn subsets(bugs: &Bugs) -> impl Iterator<Item = Mix> {
    (0..1u64 << bugs.by_stage.len()).map(|bits| {
        let stages = bugs.by_stage.iter().enumerate();
        stages
            .map(|(stage, all)| (bits >> stage & 1 == 1).then(|| (random(bits, stage) * all.len() as f64) as usize))
            .collect()
    })
}

fn is_version(bugs: &Bugs, mix: &Mix, stage: usize) -> bool {
    mix[stage].is_some_and(|bug| bugs.by_stage[stage][bug].is_version())
}

/// A file that is replaced whole has none of the later stages' code.
fn points_of(exercise: &ExerciseFolder, bugs: &Bugs, mix: &Mix) -> f64 {
    let is_earned = |stage: &usize| mix[*stage].is_none() && !(0..*stage).any(|earlier| is_version(bugs, mix, earlier));
    (0..mix.len()).filter(is_earned).fold(0.0, |total, stage| total + exercise.manifest.stages[stage].points)
}

fn disguised(work: &Work) -> Work {
    disguise::reformatted(&disguise::renamed(work))
}

/// This needs no compiler, so it can try them all.
fn the_bugs_that_remain_are_found_in_every_subset_of_every_lab() {
    for lab in [Lab::course(Device::Cpu), Lab::cpp_course(Device::Cpu)] {
        for exercise in grader_lab::Lab::open(Some(&lab.root)).unwrap().exercises(None).unwrap() {
            let bugs = Bugs::read(&exercise).unwrap();
            let solution = solution_of(&exercise, &bugs);
            for mix in subsets(&bugs).filter(|mix| !(0..mix.len()).any(|stage| is_version(&bugs, mix, stage))) {
                let work = Sources { files: disguised(&Work::of(&exercise, &bugs.seed(&mix))).0, ..Sources::default() };
                let found = solution.find_bugs(&work);
                let remain: Vec<_> = found.iter().map(Option::is_some).collect();
                assert_eq!(remain, Vec::from_iter(mix.iter().map(Option::is_some)), "{} {mix:?}", exercise.name);
                let undone = patched(&work, found.iter().flatten().flatten());
                let left: Vec<_> =
                    solution.differences(&undone).into_iter().map(|difference| difference.patch).collect();
                let words = |sources: &Sources| {
                    let lines = sources.get("Makefile").unwrap_or_default().lines().filter(|it| !it.starts_with('#'));
                    Vec::from_iter(
                        lines
                            .map(|line| line.replace(" = ", "="))
                            .collect::<String>()
                            .split_whitespace()
                            .map(String::from),
                    )
                };
                if work.get("Makefile").is_some() {
                    assert_eq!(words(&undone), words(&bugs.solution), "{} {mix:?}", exercise.name);
                }
                assert!(left.is_empty(), "{} {mix:?}: {left:?}", exercise.name);
            }
        }
    }
}

/// The work without one line, or without a run of lines, of one file.
fn with_a_deletion(work: &Work, seed: u64) -> Work {
    let below = |index: usize, end: usize| (random(seed, index) * end as f64) as usize;
    let (name, text) = work.0.iter().nth(below(0, work.0.len())).unwrap();
    let mut lines: Vec<_> =
        text.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with("//")).collect();
    let first = below(1, lines.len());
    lines.drain(first..lines.len().min(first + [1, 1, 3, 8][below(2, 4)]));
    work.with_file(name, &(lines.join("\n") + "\n"))
}

fn subsets_and_deletions(name: &str, is_cpp: bool) {
    let lab = if is_cpp { Lab::cpp_course(Device::Cpu) } else { Lab::course(Device::Cpu) };
    let exercise = exercise(&lab, name);
    let bugs = Bugs::read(&exercise).unwrap();
    let mixes: Vec<_> = subsets(&bugs).collect();
    // Eight subsets are built and run, and the untouched starter is among them.
    let chosen = (0..7).map(|draw| (random(7, draw) * mixes.len() as f64) as usize).chain([mixes.len() - 1]);
    let chosen = std::collections::BTreeSet::from_iter(chosen);
    for &index in &chosen {
        let work = Work::of(&exercise, &bugs.seed(&mixes[index]));
        // A statement of the student's own makes the grader run what it has undone.
        let own = work.with_file("kernel.cu", &format!("__device__ void unused() {{}}\n{}", work.0["kernel.cu"]));
        disguised(&own).hand_in(&lab, &format!("subset-{index}"));
        with_a_deletion(&work, index as u64).hand_in(&lab, &format!("deleted-{index}"));
    }
    let words = format!("class --exercise {name}");
    let graded = Graded::run(&lab, &words, "out");
    for index in chosen {
        let (whole, less, points) =
            (format!("subset-{index}"), format!("deleted-{index}"), points_of(&exercise, &bugs, &mixes[index]));
        assert_eq!(graded.score(&whole), points, "{:?}: {:#}", mixes[index], graded.of(&whole));
        // A file that is still to be written cannot be told from a failed attempt, once the student has added to it.
        if !(0..mixes[index].len()).any(|stage| is_version(&bugs, &mixes[index], stage)) {
            graded.leaves_unflagged(&whole);
        }
        assert!(graded.score(&less) <= points, "{:?}: {:#}", mixes[index], graded.of(&less));
    }
}

fn fixes_in_ones_own_way_count_whatever_else_is_wrong(device: Device) {
    let lab = Lab::cpp_course(device);
    let exercise = exercise(&lab, "tp0");
    let bugs = Bugs::read(&exercise).unwrap();
    let with = |left: &[&str]| Work::of(&exercise, &bugs.seed(&STAGES.map(|stage| left.contains(&stage).then_some(0))));
    let own_way = |work: Work| work.with("kernel.cu", "size = width * height;", "size = 3 * (width * height);");
    let elsewhere = |work: Work| work.with("kernel.cu", "offset >= size", "pixel >= size");
    let slip = |work: Work| work.with("kernel.cu", "nx <= x + radius", "nx < x + radius");
    own_way(with(&["runtime", "third", "half"])).hand_in(&lab, "own-way");
    elsewhere(with(&["one-row", "third"])).hand_in(&lab, "elsewhere");
    slip(own_way(with(&["third", "passes"]))).hand_in(&lab, "own-way-and-slip");
    slip(elsewhere(with(&["third"]))).hand_in(&lab, "elsewhere-and-slip");
    with(&["third"]).with("kernel.cu", "width * height;", "width * height * 2;").hand_in(&lab, "wrong-fix");

    let graded = Graded::run(&lab, "class --exercise tp0", "out");
    for (student, earned, score) in [
        ("own-way", "build one-row third passes", 4.0),
        ("elsewhere", "build runtime third half passes", 5.0),
        ("own-way-and-slip", "build runtime one-row third half", 5.0),
        ("elsewhere-and-slip", "build runtime one-row third half passes", 5.5),
        ("wrong-fix", "build runtime one-row half passes", 5.0),
    ] {
        assert_eq!(
            (graded.earned(student).as_str(), graded.score(student)),
            (earned, score),
            "{:#}",
            graded.of(student)
        );
    }
    graded.leaves_unflagged("own-way").leaves_unflagged("elsewhere").flags("own-way-and-slip", "still fails");
    graded.flags("elsewhere-and-slip", "a mistake of its own").flags("wrong-fix", "the bug of third");

    // The instructor is told the line, and the student only the stage.
    assert_eq!(graded.of("elsewhere")["reasons"][2]["place"]["line"], 7);
    let reason = &graded.report("elsewhere")["grade"]["reasons"][2];
    assert!(reason["why"] == "the bug is still there" && reason["place"].is_null(), "{reason}");
}

const MEANS: &str = "#define THREADS 64
__global__ void spread(const float* in, float* mean, float* range, int width, int height) {
    __shared__ float sums[THREADS];
    __shared__ float tops[THREADS];
    int row = blockIdx.x, t = threadIdx.x;
    float sum = 0.0f, top = -1e30f;
    for (int column = t; column < width; column += THREADS) {
        sum += in[row * width + column];
        top = fmaxf(top, in[row * width + column]);
    }
    sums[t] = sum;
    tops[t] = top;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half) {
            sums[t] += sums[t + half];
            tops[t] = fmaxf(tops[t], tops[t + half]);
        }
    }
    if (t == 0) {
        mean[row] = sums[0] / width;
        range[row] = tops[0] - sums[0] / width;
    }
}
";

/// An instructor's own lab, with stages worth 2, 5 and 3, and its solution.
fn lab_of_means() -> (Lab, Work) {
    let lab = Lab::cpp_course(Device::Cpu).only_tp0();
    let broken = MEANS.replace("column < width", "column <= width").replace("        __syncthreads();\n", "");
    lab.write("broken.cu", broken.replace("tops[0] - sums[0] / width", "tops[0] - sums[0]"));
    lab.write("solved.cu", MEANS);
    lab.grader("new spread --solved solved.cu --broken broken.cu").exits(0).says("3 stages");
    let mut points = [2, 5, 3].into_iter();
    let weigh = |part: &regex_lite::Captures| format!("{}\npoints = {}", &part[0], points.next().unwrap());
    let manifest = lab.read("exercises/spread/exercise.toml");
    lab.write(
        "exercises/spread/exercise.toml",
        &*grader_sys::pattern(r"(?m)^\[\[stage\]\]").replace_all(&manifest, weigh),
    );
    let solved = Work::solution(&lab, "spread");
    (lab, solved)
}

fn hand_in_later_fixes_and_junk(lab: &Lab, solved: &Work) {
    solved.with("kernel.cu", "column < width", "column <= width").hand_in(lab, "later-fixes");
    let head = MEANS.split("    float sum").next().unwrap();
    let junk = "__syncthreads();\nif (t == 0) { mean[row] = in[row * width]; range[row] = 1.0f; }\n}\n";
    solved.with_file("kernel.cu", &format!("{head}{junk}")).hand_in(lab, "junk");
}

fn junk_earns_nothing_and_later_fixes_count() {
    let (lab, solved) = lab_of_means();
    hand_in_later_fixes_and_junk(&lab, &solved);
    let graded = Graded::run(&lab, "class --exercise spread", "out");
    assert_eq!(["later-fixes", "junk"].map(|student| graded.score(student)), [8.0, 0.0], "{}", graded.sheet());
    graded.leaves_unflagged("later-fixes").flags("junk", "could not be shown");
}

fn in_order_keeps_the_old_rule() {
    let lab = small_lab(Device::Cpu);
    lab.edit("exercises/course.toml", "order", "credit = \"in-order\"\norder");
    Work::seeded(&lab, "runtime").hand_in(&lab, "runtime-only");
    Work::seeded(&lab, "build,half").hand_in(&lab, "makefile-and-half");
    let graded = Graded::class(&lab);
    graded.gives("runtime-only", "fail 1 runtime").gives("makefile-and-half", "fail 3 build");
    assert_eq!(graded.of("makefile-and-half")["reasons"][6]["points"], -1.0);
    // The exercise's own word comes first.
    lab.edit(MANIFEST, "require_debug_info", "credit = \"per-bug\"\nrequire_debug_info");
    Graded::class(&lab).gives("runtime-only", "fail 5 runtime");
}

fn work_that_is_written_anew_loses_only_its_one_bug() {
    let lab = Lab::cpp_course(Device::Cpu);
    let starter = lab.read("exercises/invert/kernel.cu");
    let body =
        "for (int at = threadIdx.x + blockDim.x * blockIdx.x; at < 3 * width * height; at += blockDim.x * gridDim.x)
        out[at] = 254 - in[at];";
    lab.write("class/anew/kernel.cu", starter.replace("// Your code goes here.", body));
    lab.write("class/untouched/kernel.cu", starter);
    lab.write("class/untouched/host.cu", lab.read("exercises/invert/host.cu"));
    let graded = Graded::run(&lab, "class --exercise invert", "out");
    assert_eq!(graded.score("anew"), 4.0, "{:#}", graded.of("anew"));
    graded.flags("anew", "could not be shown").gives("untouched", "fail 0 write").leaves_unflagged("untouched");
}
