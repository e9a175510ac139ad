//! Gradescope's autograder, and JUnit XML.

use super::*;
use crate::add;

pub fn tests(suite: &mut Suite) {
    add!(suite, []; the_autograder_scripts_grade_a_submission, junit_has_a_test_for_each_stage);
}

fn the_autograder_scripts_grade_a_submission() {
    let lab = small_lab(Device::Cpu);
    let (half, solved) = (Work::at(&lab, "half"), Work::solved(&lab));
    lab.grader("export gradescope").exits(0).says("6 points");
    let root = tempfile::tempdir().unwrap();
    let root = root.path();
    zip::ZipArchive::new(std::fs::File::open(lab.path("autograder.zip")).unwrap())
        .unwrap()
        .extract(root.join("source"))
        .unwrap();
    // Nothing of the instructor's own lab is there.
    ["exercises", "solutions", "inputs", "output_examples"]
        .iter()
        .for_each(|part| std::fs::remove_dir_all(lab.path(part)).unwrap());
    let script =
        |name: &str| Ran::of(lab.program(root.join("source").join(name)).env("AUTOGRADER", root).current_dir(root));
    let mut unconfinable = lab.program(root.join("source/setup.sh"));
    confinement::without_landlock(unconfinable.env("AUTOGRADER", root)).exits(1).says("export again with --unconfined");
    script("setup.sh").exits(0);
    let results = |files: Vec<(String, Vec<u8>)>| -> Value {
        let _ = std::fs::remove_dir_all(root.join("submission"));
        std::fs::create_dir(root.join("submission")).unwrap();
        files
            .iter()
            .for_each(|(name, text)| grader_sys::files::write(&root.join("submission").join(name), text).unwrap());
        script("run_autograder");
        serde_json::from_str(&read(root.join("results/results.json"))).unwrap()
    };
    let partly = results(half.under(""));
    let test = &partly["tests"][0];
    assert!(
        partly["score"] == 4.0
            && test["max_score"] == 6.0
            && test["status"] == "failed"
            && test["output"].as_str().unwrap().contains("Hint: Each pixel"),
        "{partly:#}"
    );
    let peeks = solved
        .doing(&format!("assert!(std::fs::read({:?}).is_err());", root.join("source/lab/solutions/tp0/kernel.cu")));
    assert_eq!(results(peeks.under("exercises/tp0/"))["score"], 6.0);
    assert_eq!(results(Vec::new())["score"], 0.0);
    std::fs::remove_dir_all(root.join("source/lab/inputs")).unwrap();
    let broken = results(solved.under(""));
    assert!(broken["score"] == 0 && broken["output"].as_str().unwrap().contains("no verdict"), "{broken:#}");
}

/// Each test's name, and the element in it.
fn outcomes(xml: &str) -> Vec<String> {
    use quick_xml::events::Event;
    let (mut reader, mut found) = (quick_xml::Reader::from_str(xml), Vec::<String>::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Eof => return found,
            Event::Start(element) | Event::Empty(element) => match element.name().as_ref() {
                "testcase" => found.push(element.try_get_attribute("name").unwrap().unwrap().value.into()),
                name @ ("failure" | "error" | "skipped") => *found.last_mut().unwrap() += &format!(" {name}"),
                _ => {}
            },
            _ => {}
        }
    }
}

fn junit_has_a_test_for_each_stage() {
    let lab = small_lab(Device::Cpu);
    Work::at(&lab, "third").hand_in(&lab, "<a> & \"b\"");
    let expected =
        ["build", "runtime", "one-row", "third failure", "half skipped", "passes skipped", "all cases failure"];
    assert_eq!(outcomes(&lab.grader("export junit").exits(1).says("1/3 of the pixels").stdout), expected);
    Graded::class(&lab);
    lab.grader("export junit out --out class.xml").exits(0);
    assert_eq!(outcomes(&lab.read("class.xml")), expected.map(|test| test.replace("skipped", "failure")));
    assert!(lab.read("class.xml").contains("&lt;a&gt; &amp; &quot;b&quot;"));
    Work::solved(&lab);
    assert!(
        outcomes(&lab.grader("export junit").exits(0).stdout)
            .iter()
            .all(|test| !test.ends_with("failure") && !test.ends_with("skipped"))
    );
    lab.grader("export junit class").cannot_judge("grades.json", "grader grade");
}
