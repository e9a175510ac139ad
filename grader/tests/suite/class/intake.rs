//! Submissions as they come.

use super::*;
use crate::add;

pub fn tests(suite: &mut Suite) {
    add!(suite, []; a_moodle_download_is_read_as_it_comes, a_canvas_download_is_read_as_it_comes, what_is_missing_or_unclear_is_reported,
        a_chosen_kernel_does_not_replace_a_cpp_host, the_labs_own_files_are_not_replaced, archives_have_limits_and_no_entry_lands_outside, several_exercises_get_a_row_each);
}

fn tar_gz(entries: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (name, contents) in entries {
        let mut header = tar::Header::new_gnu();
        // The crate's own setter refuses `..`.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(contents.len() as u64);
        header.set_cksum();
        tar.append(&header, &contents[..]).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

fn entry(name: &str, contents: impl Into<Vec<u8>>) -> Vec<(String, Vec<u8>)> {
    vec![(name.into(), contents.into())]
}

fn a_moodle_download_is_read_as_it_comes() {
    let lab = small_lab(Device::Cpu);
    let (other, work) = (Work::at(&lab, "third"), Work::at(&lab, "half"));
    lab.grader("pack").exits(0);
    let packed = std::fs::read(lab.path("submission.zip")).unwrap();
    let litter = other.under("__MACOSX/tp0/._");
    let whole_lab = [
        work.under("lab/exercises/tp0/"),
        other.under("lab/target/debug/build/"),
        other.under("lab/.grader/kept/tp0/"),
    ]
    .concat();
    let shouting = work
        .0
        .iter()
        .map(|(name, text)| {
            (format!("Test E_15_assignsubmission_file/{}", name.to_uppercase()), text.replace('\n', "\r\n").into())
        })
        .collect();
    let download = [
        work.under("Te\u{301}st A\u{308}_11_assignsubmission_file/"),
        entry("Test B_12_assignsubmission_file_/work.zip", zip(&[work.under("final/v2/tp0/"), litter].concat())),
        entry("Test C_13_assignsubmission_file/work.tar.gz", tar_gz(&entry("inner.zip", zip(&whole_lab)))),
        entry("Test D_14_assignsubmission_file_submission.zip", packed),
        shouting,
        work.under("Group 7_16_assignsubmission_file_"),
        other.under("Test B_17_assignsubmission_file/"),
        entry("Test F_18_assignsubmission_onlinetext/onlinetext.html", "sorry"),
    ];
    lab.write("Course-TP0-42.zip", zip(&download.concat()));
    let graded = Graded::run(&lab, "Course-TP0-42.zip", "out");
    for student in ["Tést Ä", "Test B (12)", "Test C", "Test D", "Test E", "Group 7"] {
        assert_eq!(graded.gives(student, "fail 4 half").of(student)["review"], serde_json::json!([]));
    }
    graded.gives("Test B (17)", "fail 3 third").gives("Test F", "missing 0");
    let feedback = unzip(&lab, "out/feedback.zip");
    assert_eq!(feedback.len(), 8);
    assert!(feedback["Tést Ä_11_assignsubmission_file_feedback-tp0.html"].contains("4 of 6"));
    assert!(feedback["Test B_17_assignsubmission_file_feedback-tp0.html"].contains("3 of 6"));
}

fn a_canvas_download_is_read_as_it_comes() {
    let lab = small_lab(Device::Cpu);
    let work = Work::at(&lab, "third");
    let file = |name: &str, own: &str| entry(name, work.0[own].clone());
    let download = [
        file("testa_101_9001_kernel-1.cu", "kernel.cu"),
        file("testa_101_9002_host.rs", "host.rs"),
        file("testa_101_9003_Makefile-2", "Makefile"),
        entry("testb_LATE_102_9004_my_work_2.zip", zip(&work.under("tp0/"))),
    ];
    lab.write("submissions.zip", zip(&download.concat()));
    // As downloaded, and unpacked with a folder around it.
    download.concat().iter().for_each(|(name, contents)| lab.write(&format!("class/submissions/{name}"), contents));
    for from in ["submissions.zip", "class"] {
        let graded = Graded::run(&lab, from, "out");
        graded.gives("testa", "fail 3 third").gives("testb", "fail 3 third");
        assert_eq!(graded.of("testb")["id"], "102");
    }
}

fn what_is_missing_or_unclear_is_reported() {
    let lab = small_lab(Device::Cpu);
    let (old, new) = (Work::at(&lab, "third"), Work::solved(&lab));
    old.hand_in(&lab, "two/old");
    new.hand_in(&lab, "two/new");
    new.hand_in(&lab, "renamed");
    std::fs::rename(lab.path("class/renamed/kernel.cu"), lab.path("class/renamed/blur.cu")).unwrap();
    lab.write("class/renamed/draft.cu", &old.0["kernel.cu"]);
    lab.write("class/report-only/report.pdf", "%PDF");
    lab.write("class/cut/work.zip", &zip(&new.under(""))[..200]);
    lab.write("class/rar/work.rar", "Rar!");
    lab.write("class/stray.txt", "");
    lab.grader("grade class --out out").exits(0).says("5 to review").says("stray.txt");
    let graded = Graded::read(&lab, "out");
    graded.gives("two", "error").flags("two", "new/kernel.cu and old/kernel.cu differ");
    graded.gives("renamed", "error").flags("renamed", "blur.cu and draft.cu differ");
    graded.gives("report-only", "missing 0").flags("report-only", "report.pdf");
    graded
        .gives("cut", "error")
        .flags("cut", "work.zip cannot be read")
        .gives("rar", "error")
        .flags("rar", "only zip, tar");
    lab.write("out/overrides.csv", "student,exercise,score,use\ntwo,tp0,,new\nrenamed,tp0,,blur.cu\n");
    Graded::class(&lab).gives("two", "pass 6").gives("renamed", "pass 6");
}

fn a_chosen_kernel_does_not_replace_a_cpp_host() {
    let lab = Lab::cpp_course(Device::Cpu);
    for (name, copy) in [("host.cu", "host.cu"), ("kernel.cu", "final/kernel.cu")] {
        lab.write(&format!("class/a/{copy}"), lab.read(&format!("solutions/vector-add/{name}")));
    }
    lab.write("class/a/draft/kernel.cu", "// A draft.");
    lab.write("out/overrides.csv", "student,exercise,score,use\na,vector-add,,final/kernel.cu\n");
    lab.grader("grade class --exercise vector-add --out out").exits(0).says("a mean of 4 of 4");
}

fn the_labs_own_files_are_not_replaced() {
    let lab = small_lab(Device::Cpu);
    let work = Work::at(&lab, "passes");
    work.hand_in(&lab, "a/exercises/tp0");
    lab.write("class/a/exercises/tp0/exercise.toml", lab.read(MANIFEST).replace("level = 2", "level = 1"));
    lab.write("class/a/exercises/tp0/reference.rs", "fn main() {}");
    lab.write("class/a/output_examples/tp0/noise-2.png", "");
    Graded::class(&lab).gives("a", "fail 5 passes");
}

fn archives_have_limits_and_no_entry_lands_outside() {
    let lab = small_lab(Device::Cpu);
    let work = Work::solved(&lab);
    lab.write(
        "class/climbs.zip",
        zip(&[work.under("../../"), work.under(&format!("{}/", lab.root.display()))].concat()),
    );
    lab.write("class/climbs-too.tar.gz", tar_gz(&work.under("../../")));
    lab.write("class/nested.zip", (0..5).fold(zip(&work.under("")), |inner, _| zip(&entry("again.zip", inner))));
    lab.write("class/deep.zip", zip(&work.under(&"a/".repeat(40))));
    lab.write("class/long.zip", zip(&entry("kernel.cu", vec![b' '; 5 << 20])));
    lab.write("class/many.tar.gz", tar_gz(&vec![("empty".to_owned(), Vec::new()); 100_001]));
    let mut header = tar::Header::new_gnu();
    header.set_path("zeros").unwrap();
    header.set_size(2 << 30);
    header.set_cksum();
    lab.write("class/large.tar", header.as_bytes());
    let kernels = cuda_files(lab.root.parent().unwrap());
    let graded = Graded::class(&lab);
    graded.gives("climbs", "pass 6").gives("climbs-too", "pass 6");
    for (student, limit) in [
        ("nested", "4 archives"),
        ("deep", "32 folders"),
        ("long", "4 MiB"),
        ("many", "100,000 entries"),
        ("large", "when unpacked"),
    ] {
        graded.gives(student, "error").flags(student, limit);
    }
    assert_eq!(cuda_files(lab.root.parent().unwrap()), kernels);
}

fn several_exercises_get_a_row_each() {
    let lab = Lab::course(Device::Cpu);
    let kernel = lab.read("solutions/invert/kernel.cu");
    lab.write("class/a/Invert/kernel.cu", &kernel);
    lab.write("class/b/exercises/grayscale/kernel.cu", lab.read("exercises/grayscale/kernel.cu"));
    let statuses = |words: &str| {
        rows(&Graded::run(&lab, words, "out").sheet())[1..].iter().map(|row| row[..3].join(" ")).collect::<Vec<_>>()
    };
    assert_eq!(statuses("class"), ["a invert pass", "a grayscale missing", "b invert missing", "b grayscale fail"]);
    assert_eq!(statuses("class --exercise invert"), ["a invert pass", "b invert missing"]);
    lab.write("loose/c/kernel.cu", &kernel);
    lab.grader("grade loose --out out").exits(0).says("taken for invert");
    lab.write("loose/c/kernel.cu", "// nothing yet");
    lab.grader("grade loose --out out").cannot_judge("do not show which", "--exercise");
}
