//! French, and a language that a lab brings.

use crate::{Suite, add, browser::Browser, support::*};
use grader_lab::Lab as Course;
use serde_json::Value;

const MANIFEST: &str = "exercises/vector-add/exercise.toml";

pub fn tests(suite: &mut Suite) {
    add!(suite, []; the_flag_comes_before_the_course_and_that_before_the_locale, json_keeps_its_keys_and_kinds,
        the_whole_course_has_its_french, hints_fall_back_to_english, a_handout_keeps_the_limit_in_every_language,
        a_lab_brings_a_language_of_its_own, mistakes_in_languages_are_explained, a_class_gets_its_feedback_in_french);
    add!(suite, [Need::Program("chromium")]; the_pages_are_in_french);
    for name in Course::open(Some(&repository())).unwrap().names().unwrap() {
        let is_sample = ["tp0", "memory"].contains(&name.as_str());
        suite.add_one_of_many(is_sample, format!("languages::every_stage::{name}"), &[], move || every_stage(&name));
    }
}

fn lab() -> Lab {
    Lab::cpp_course(Device::Cpu)
}

fn speak(lab: &Lab, code: &str) {
    lab.edit("exercises/course.toml", "order", &format!("language = \"{code}\"\norder"));
}

fn the_flag_comes_before_the_course_and_that_before_the_locale() {
    let (french, english) = ("Piste 1 sur 3", "Hint 1 of 3");
    let lab = lab();
    let check = |words: &str, variables: &[(&str, &str)]| {
        Ran::of(lab.command(&format!("{words} check vector-add")).envs(variables.iter().copied())).exits(1)
    };
    check("", &[]).says(english);
    check("--lang fr", &[]).says(french).says("Le thread").never_says("Thread");
    check("--lang FR-ca", &[]).says(french);
    check("", &[("LANG", "fr_FR.UTF-8")]).says(french);
    check("", &[("LANG", "fr_FR.UTF-8"), ("LC_ALL", "C")]).says(english);
    check("", &[("LANG", "de_DE.UTF-8")]).says(english).never_says("no messages");
    speak(&lab, "fr");
    check("", &[("LANG", "en_US.UTF-8")]).says(french);
    check("", &[("GRADER_LANG", "en")]).says(english);
    check("--lang en", &[("GRADER_LANG", "fr")]).says(english);
    lab.grader("check nothing").exits(2).says("erreur\u{a0}: ");

    lab.grader("init new --host cpp --lang fr").exits(0).says("README.fr.md");
    lab.grader("--lab new check").exits(1).says(french);
}

fn json_keeps_its_keys_and_kinds() {
    fn without_words(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(without_words),
            Value::Object(entries) => entries.iter_mut().for_each(|(key, value)| match key.as_str() {
                "title" | "message" | "advice" | "hint" | "clues" | "notes" | "input" | "built_with" => {
                    *value = Value::Null
                }
                _ => without_words(value),
            }),
            _ => {}
        }
    }
    let lab = lab();
    let [mut english, mut french] =
        ["en", "fr"].map(|code| lab.grader(&format!("check vector-add --again --json --lang {code}")).json());
    assert_ne!(english["findings"][0]["message"], french["findings"][0]["message"]);
    [&mut english, &mut french].into_iter().for_each(without_words);
    assert_eq!(english, french);
}

fn the_whole_course_has_its_french() {
    let french = "fr".parse().unwrap();
    for exercise in Course::open(Some(&repository())).unwrap().exercises(None).unwrap() {
        let (name, manifest) = (&exercise.name, &exercise.manifest);
        assert!(manifest.title.translations().contains_key(&french), "{name}'s title");
        assert!(manifest.stages.iter().all(|stage| stage.hints.translations().contains_key(&french)), "{name}'s hints");
        assert!(read(exercise.folder().join("README.fr.md")).contains(&format!("grader check {name}")), "{name}");
    }
}

/// A message that cannot be formatted stops a grader that is built for the tests.
fn every_stage(name: &str) {
    let lab = lab().with("GRADER_LANG", "fr");
    let stages = Course::open(Some(&lab.root)).unwrap().exercise(name).unwrap().manifest.stages;
    for stage in stages {
        lab.grader(&format!("seed {name} --only {}", stage.id())).exits(0);
        let hints = stage.hints.translations().values().next().unwrap();
        lab.grader(&format!("check {name}")).exits(1).says(&hints[0]);
        lab.grader(&format!("hint {name} --all")).exits(0).says(&hints[2]).never_says(&stage.hints.english()[2]);
        lab.grader(&format!("explain {name}")).never_says("panicked").never_says(" the ");
    }
}

fn hints_fall_back_to_english() {
    let lab = lab();
    lab.write(MANIFEST, lab.read(MANIFEST).replace("hints.fr", "hints.de"));
    lab.grader("check vector-add --lang fr").exits(1).says("Piste 1 sur 3").says(&first_hints(&lab)[0]);
}

fn first_hints(lab: &Lab) -> Vec<String> {
    let exercise = Course::open(Some(&lab.root)).unwrap().exercise("vector-add").unwrap();
    exercise.manifest.stages[0].hints.english().clone()
}

fn a_handout_keeps_the_limit_in_every_language() {
    let lab = lab();
    lab.edit("exercises/course.toml", "order", "hint_limit = 1\norder");
    lab.grader("handout out --only vector-add --lang fr").exits(0);
    let manifest: toml::Table = lab.read(&format!("out/{MANIFEST}")).parse().unwrap();
    for stage in manifest["stage"].as_array().unwrap() {
        assert_eq!(["en", "fr"].map(|code| stage["hints"][code].as_array().unwrap().len()), [1, 1]);
    }
    assert!(lab.read("out/README.md").contains("(exercises/vector-add/README.fr.md)"));
    lab.grader("--lab out check").exits(1).says("Piste 1 sur 1");
}

fn a_lab_brings_a_language_of_its_own() {
    let lab = lab();
    speak(&lab, "de");
    lab.write(
        "exercises/de.ftl",
        "hint = Tipp { $number } von { $of }: { $text }\nstage-reached = Stufe { $misspelt }\n",
    );
    lab.grader("handout out --only vector-add").exits(0);
    lab.grader("--lab out check").exits(1).says("Tipp 1 von 3").says("stage 1 of 4").says("one past its");
    lab.write("exercises/de.ftl", "offer-hint = Mehr\n\nhint = Tipp { $number\n");
    lab.grader("check").cannot_judge("de.ftl:3", "close every brace");
}

fn mistakes_in_languages_are_explained() {
    let lab = lab();
    lab.grader("list --lang french").exits(2).says("such as en or fr");
    lab.grader("list --lang de").exits(0).says("no messages in `de`").says("en and fr");
    lab.edit(MANIFEST, "hints.fr = [", "hints.fr = [\"Une de trop.\",");
    lab.grader("check vector-add").cannot_judge("4 hints in `fr`", "the same number");
    speak(&lab, "français");
    lab.grader("list").cannot_judge("course.toml:", "such as en or fr");
}

fn a_class_gets_its_feedback_in_french() {
    let lab = lab();
    for name in ["kernel.cu", "host.cu"] {
        lab.write(
            &format!("class/Student A_1_assignsubmission_file_/{name}"),
            lab.read(&format!("exercises/vector-add/{name}")) + "// mine\n",
        );
    }
    lab.write(
        "sheet.csv",
        "Identifier,Full name,Grade,Maximum Grade,Feedback comments\nParticipant 1,Student A,,10,\n",
    );
    // Grading again in another language must not take the stored words.
    for (code, wanted, unwanted) in [("en", " of ", " sur "), ("fr", " sur ", "no points")] {
        lab.grader(&format!("grade class --exercise vector-add --out grades --worksheet sheet.csv --lang {code}"))
            .exits(0);
        let feedback = lab.read("grades/worksheet.csv");
        assert!(feedback.contains(wanted) && !feedback.contains(unwanted), "{feedback}");
        let files = grader_lab::invocation::files_under(&lab.root, "grades/students");
        let page = lab.read(files.iter().find(|it| it.ends_with(".html")).unwrap());
        assert_eq!([page.contains("one past its"), page.contains("Le thread")], [code == "en", code == "fr"]);
    }
}

fn the_pages_are_in_french() {
    let lab = lab();
    lab.grader("seed tp0 --only third").exits(0);
    lab.grader("check tp0 --lang fr --html page.html").exits(1);
    for page in ["page.html", "page-explain.html"] {
        let mut browser = Browser::open(&lab, page);
        assert_eq!(browser.value("document.documentElement.lang"), "fr");
        browser.await_that("document.querySelector('.zoom td, #yours canvas')");
        let text = browser.value("document.body.innerText.replace(/.*(\\/\\/|;).*/g, '')").to_string();
        assert!(
            text.contains("pixel") && ![" the ", " and ", " of ", "fail"].iter().any(|it| text.contains(it)),
            "{text}"
        );
    }
}
