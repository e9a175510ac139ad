//! The score, the instructor's overrides, and the pages.

use super::*;
use crate::{add, add_exhaustive, add_on_both, browser::CHROMIUM, page::in_browser};

pub fn tests(suite: &mut Suite) {
    add_on_both!(suite; a_mixed_class_gets_the_right_grades);
    add!(suite, []; points_weigh_the_stages, overrides_survive_a_regrade,
        a_mistake_in_the_overrides_names_its_line);
    add!(suite, [CHROMIUM]; names_stay_text_in_the_sheet_and_the_pages);
    add_exhaustive!(suite, []; only_what_changed_is_graded_again, in_order_fixing_a_seeded_bug_never_lowers_a_score);
}

/// Under `make gpu-artifacts` this packs the class's hosts, and under `make gpu-test` it unpacks them.
fn carry_hosts(lab: &Lab) {
    if std::env::var_os("GRADER_TEST_BINARY").is_none() {
        return;
    }
    let mut ends = [cache().join("class"), lab.path("out/.state/hosts")];
    if lab.device == Device::Cpu {
        lab.grader("grade class --out out --build-only").exits(0);
        ends.reverse();
    }
    std::fs::create_dir_all(&ends[1]).unwrap();
    Ran::of(lab.program("cp").arg("-rT").args(ends)).exits(0);
}

fn a_mixed_class_gets_the_right_grades(device: Device) {
    let lab = Lab::starter(device);
    let expected = mixed_class(&lab);
    carry_hosts(&lab);
    lab.grader("grade class --out out").exits(0).says("3 stuck at build").says("1 passed");
    let graded = Graded::read(&lab, "out");
    for (student, grade) in &expected {
        graded.gives(student, grade);
    }
    assert!(graded.sheet().starts_with("student,exercise,status,score,max_score,stage,"));
    assert_eq!(rows(&graded.sheet()).len(), expected.len() + 1);
    graded.flags("cheating", "no kernel runs").flags("bad-kernel", "a mistake of its own");
    assert_eq!(graded.of("at-half")["review"], serde_json::json!([]));
    assert_eq!(graded.document["confined"], true);
    let report = graded.report("at-third");
    assert!(
        report["stage"]["id"] == "third"
            && report["grade"]["score"] == 3.0
            && report["device"]["kind"] == device.name()
    );
    let page = lab.read(&graded.file_of("at-third", "html"));
    assert!(page.contains("3 of 6") && page.contains("1/3 of the pixels"));
    let class = lab.read("out/index.html");
    assert!(class.contains("stuck at one-row") && class.contains("partial-coverage"));
}

fn in_order_fixing_a_seeded_bug_never_lowers_a_score() {
    let lab = small_lab(Device::Cpu);
    lab.edit(MANIFEST, "require_debug_info", "credit = \"in-order\"\nrequire_debug_info");
    // The student's own mistake fits no stage, and shows only once the seeded bugs are gone.
    let steps = ["runtime,third,half", "third,half", "half", "none"];
    for (step, left) in steps.iter().enumerate() {
        Work::seeded(&lab, left)
            .with("kernel.cu", "continue;", "{ count += radius == 3; continue; }")
            .hand_in(&lab, &format!("step-{step}"));
    }
    let solved = Work::solved(&lab);
    solved.with("kernel.cu", "sum[c] / count", "sum[c] / count + (width == 37)").hand_in(&lab, "one-case");
    solved.with("kernel.cu", "sum[c] / count", "255 - sum[c] / count").hand_in(&lab, "no-case");
    let graded = Graded::class(&lab);
    let scores = [0, 1, 2, 3].map(|step| graded.score(&format!("step-{step}")));
    assert!(scores.is_sorted() && scores[2] == 4.0 && scores[3] < 6.0, "{scores:?}");
    graded.flags("step-3", "fits no stage").flags("one-case", "fits no stage");
    assert!(graded.score("no-case") < graded.score("one-case") && graded.score("one-case") < 6.0, "{}", graded.sheet());
}

fn points_weigh_the_stages() {
    let lab = small_lab(Device::Cpu);
    lab.edit(MANIFEST, "id = \"build\"", "id = \"build\"\npoints = 0.5");
    lab.edit(MANIFEST, "id = \"one-row\"", "id = \"one-row\"\npoints = 4");
    Work::at(&lab, "third").hand_in(&lab, "a");
    Work::seeded(&lab, "build").hand_in(&lab, "b");
    let graded = Graded::class(&lab);
    graded.gives("a", "fail 5.5 third").gives("b", "fail 8 build");
    assert_eq!(graded.of("a")["max_score"], 8.5);
}

fn overrides_survive_a_regrade() {
    let lab = small_lab(Device::Cpu);
    let work = Work::at(&lab, "third");
    ["élève-a", "b", "c"].iter().for_each(|student| work.hand_in(&lab, student));
    Graded::class(&lab);
    lab.write(
        "out/overrides.csv",
        "Corrections\n\nÉtudiant;Exercice;Note;Commentaire\nEleve-A;TP0;4,5;late, with leave\n",
    );
    // A score that is changed in the sheet itself counts too.
    lab.edit("out/grades.csv", "b,tp0,fail,3,", "b,tp0,fail,5,");
    for words in ["class", "class --regrade"] {
        let graded = Graded::run(&lab, words, "out");
        graded.gives("élève-a", "fail 4.5 third").gives("b", "fail 5 third").gives("c", "fail 3 third");
        assert!(lab.read(&graded.file_of("élève-a", "html")).contains("late, with leave"));
    }
}

fn a_mistake_in_the_overrides_names_its_line() {
    let lab = small_lab(Device::Cpu);
    Work::solved(&lab).hand_in(&lab, "student-a");
    for (rows, cause, remedy) in [
        ("student-a,tp0,7", "overrides.csv:2", "from 0 to 6"),
        ("student-a,tp0,five", "`five`", "from 0 to 6"),
        ("student-b,tp0,1", "not among the submissions", "student-a"),
        ("student-a,tp9,1", "overrides.csv:2", "tp0"),
        ("student-a,tp0,1\nstudent-a,tp0,2", "two rows", "keep one"),
    ] {
        lab.write("out/overrides.csv", format!("student,exercise,score\n{rows}\n"));
        lab.grader("grade class --out out").cannot_judge(cause, remedy);
    }
}

fn only_what_changed_is_graded_again() {
    let lab = small_lab(Device::Cpu);
    Work::at(&lab, "half").hand_in(&lab, "a");
    Work::at(&lab, "third").hand_in(&lab, "b");
    Graded::class(&lab);
    let before = results_in(&lab, "out");
    Work::at(&lab, "passes").hand_in(&lab, "b");
    Graded::class(&lab).gives("a", "fail 4 half").gives("b", "fail 5 passes");
    assert_eq!(results_in(&lab, "out"), before + 1);
    lab.edit(MANIFEST, "id = \"build\"", "id = \"build\"\npoints = 2");
    Graded::class(&lab).gives("a", "fail 5 half");
}

fn names_stay_text_in_the_sheet_and_the_pages() {
    let lab = small_lab(Device::Cpu);
    let (work, marked) = (Work::at(&lab, "third"), "<img src=x onerror=document.title='run'>#?");
    ["=SUM(1+1)", marked].iter().for_each(|student| work.hand_in(&lab, student));
    let graded = Graded::class(&lab);
    assert!(graded.sheet().contains("\n'=SUM(1+1),tp0,fail,3"), "{}", graded.sheet());
    let look = "return { title: document.title, text: document.body.innerText, planted: !!$('img[src=x]'),
        links: [...document.links].map((link) => decodeURIComponent(link.getAttribute('href'))) };";
    let class = in_browser(&lab, "out/index.html", look);
    for seen in [&class, &in_browser(&lab, &graded.file_of(marked, "html"), look)] {
        assert!(
            seen["text"].as_str().unwrap().contains(marked) && seen["planted"] == false && seen["title"] != "run",
            "{seen:#}"
        );
    }
    let links = class["links"].as_array().unwrap();
    assert!(
        links.len() >= 2 && links.iter().all(|link| lab.path("out").join(link.as_str().unwrap()).exists()),
        "{links:?}"
    );
    // The apostrophe is the sheet's, and no part of the name.
    lab.write("out/overrides.csv", "student,exercise,score\n'=SUM(1+1),tp0,1\n");
    Graded::class(&lab).gives("=SUM(1+1)", "fail 1 third");
}
