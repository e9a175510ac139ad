//! `seed --student`, `handout` and `update`.

use crate::{Suite, add, authoring::with_saxpy, support::*};
use std::collections::BTreeSet;

pub fn tests(suite: &mut Suite) {
    add!(suite, [];
        a_student_always_gets_the_same_lab_and_most_get_another,
        a_handout_holds_no_secret_and_works,
        a_course_may_give_no_hints,
        a_leaked_hint_or_a_missing_rule_stops_the_handout,
        rosters_read_the_same_however_they_are_saved,
        an_unclear_roster_is_refused_before_anything_is_written,
        a_corrected_handout_keeps_student_edits,
    );
}

fn starter(lab: &Lab, under: &str) -> String {
    [KERNEL, HOST, "exercises/tp0/Makefile"].map(|file| lab.read(&format!("{under}{file}"))).concat()
}

fn a_student_always_gets_the_same_lab_and_most_get_another() {
    let lab = Lab::starter(Device::Cpu);
    let of = |id: &str| (lab.grader(&format!("seed tp0 --student {id}")).exits(0), starter(&lab, "")).1;
    assert_eq!(of("test-01"), of("TEST-01~"));
    assert!((0..30).map(|number| of(&format!("test-{number}"))).collect::<BTreeSet<_>>().len() >= 27);
    // Labs that are already handed out depend on this choice.
    let first = of("test-01");
    assert!(
        ["-out", "(THREADS, 0, 0)", "blockIdx.y", "size / CHANNELS", ">> 9", "== level"]
            .iter()
            .all(|bug| first.contains(bug)),
        "{first}"
    );
}

fn limited(hints: usize) -> Lab {
    let lab = with_saxpy();
    lab.edit("exercises/course.toml", "format = 1", &format!("format = 1\nhint_limit = {hints}"));
    lab
}

fn a_handout_holds_no_secret_and_works() {
    let lab = limited(2);
    lab.grader("seed tp0 --only none").exits(0);
    lab.edit(MANIFEST, "format = 1", "format = 1 # the guard counts pixels");
    for stray in ["mine.cu", "kernel.cu~", ".old/kernel.cu"] {
        lab.write(&format!("exercises/tp0/{stray}"), lab.read(KERNEL));
    }
    std::os::unix::fs::symlink(lab.path("solutions/tp0/bugs.toml"), lab.path("exercises/tp0/notes")).unwrap();
    lab.write("inputs/exam.png", "");
    lab.write("exercises/tp0/Solution.md", "the guard counts pixels");
    lab.grader("handout out --only tp0").exits(0).says("mine.cu holds a solved file").says("notes is a link");

    let entries =
        walkdir::WalkDir::new(lab.path("out")).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    for path in entries.map(walkdir::DirEntry::into_path) {
        let text = format!("{}{}", path.display(), String::from_utf8_lossy(&std::fs::read(&path).unwrap()));
        for secret in
            ["solutions/", "bugs.toml", "saxpy", "exam.png", "guard counts", "height * CHANNELS", "div_ceil(THREADS)"]
        {
            assert!(!text.contains(secret), "{} has `{secret}`", path.display());
        }
    }
    lab.grader("--lab out check").exits(1).says("stage 1 of 6").says("Hint 1 of 2");
    lab.grader("--lab out hint").says("Hint 2 of 2");
    lab.grader("--lab out hint").says("no more hints");
    for file in [KERNEL, HOST, "exercises/tp0/Makefile"] {
        lab.write(&format!("out/{file}"), lab.read(file));
    }
    lab.grader("--lab out check").exits(0);
    lab.grader("--lab out run tp0 -- inputs/cat.png blurred.png 1 cpu").exits(0);
    lab.grader("handout out").cannot_judge("not empty", "new folder");
}

fn a_course_may_give_no_hints() {
    let lab = limited(0);
    lab.grader("handout out").exits(0);
    lab.grader("--lab out check saxpy").exits(1).says("stage 1 of 2").never_says("Hint");
    lab.grader("--lab out hint saxpy").exits(0).says("no more hints");
}

fn a_leaked_hint_or_a_missing_rule_stops_the_handout() {
    let lab = limited(2);
    lab.write("exercises/tp0/README.md", "The grid needs `pixels.div_ceil(THREADS)`\nblocks of `THREADS` threads.");
    lab.grader("handout out").cannot_judge("README.md quotes a hint", "hint_limit");
    lab.edit(MANIFEST, "when = {", "# when = {");
    lab.grader("handout out").cannot_judge("`build` has no `when` rule", "grader verify tp0");
    assert!(!lab.path("out").exists());
}

fn rosters_read_the_same_however_they_are_saved() {
    let lab = Lab::starter(Device::Cpu);
    lab.grader("seed tp0 --student test-é1").exits(0);
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let rosters = [
        "test-é1\n\n../test 2\n".into(),
        "\u{feff}Name,ID\r\n\"One, Test\",test-é1\r\n,\r\nTwo,../test 2\r\n".into(),
        b"Groupe B;;\r\nNom;Num\xe9ro d\x92identification;Note\r\nUn;test-\xe91;12,5\r\nDeux; ../test 2 ;9,5".to_vec(),
        utf16("\u{feff}ID number\tUSERNAME\n\ttest-é1\n\t../test 2\n"),
        "Student,ID,Section,Lab (7)\n    Points Possible,,,10\nOne,test-é1,A,\nTwo,../test 2,A,\n".into(),
    ];
    for (number, roster) in rosters.iter().enumerate() {
        lab.write("roster.csv", roster);
        lab.grader(&format!("handout out-{number} --roster roster.csv")).exits(0).says("2 labs");
        assert_eq!(starter(&lab, &format!("out-{number}/test-é1/")), starter(&lab, ""));
        assert!(lab.path(&format!("out-{number}/_test_2/{KERNEL}")).exists());
    }
}

fn an_unclear_roster_is_refused_before_anything_is_written() {
    let lab = Lab::starter(Device::Cpu);
    for (roster, cause, remedy) in [
        ("Badge,Room\ntest-1,A\n", "no column of ids", "choose from Badge, Room"),
        ("id,room\ntest-1,A\n,B\n", "roster.csv:3: this row has no id", "--column"),
        ("id\ntest-1\nTEST-1\n", "roster.csv:3", "line 2"),
        ("id\n", "no students", "one id a line"),
        ("PK\x03\x04\0\0\0\0", "not text", "as CSV"),
    ] {
        lab.write("roster.csv", roster);
        lab.grader("handout out --roster roster.csv").cannot_judge(cause, remedy);
    }
    assert!(!lab.path("out").exists());
    lab.write("roster.csv", "Badge,Room\ntest-1,A\n");
    lab.grader("handout out --roster roster.csv --column badge").exits(0).says("1 lab ");
}

fn a_corrected_handout_keeps_student_edits() {
    let lab = with_saxpy();
    lab.grader("handout student --only tp0").exits(0);
    let (kernel, host) = (format!("student/{KERNEL}"), format!("student/{HOST}"));
    lab.edit(&kernel, "blockIdx.y", "blockIdx.x");
    lab.write(&kernel, lab.read(&kernel).replace('\n', "\r\n"));
    lab.edit(&host, "THREADS: u32 = 256", "THREADS: u32 = 128");
    let own_host = lab.read(&host);

    lab.edit("solutions/tp0/kernel.cu", "pixel * CHANNELS;", "pixel * CHANNELS; // in bytes");
    lab.edit("solutions/tp0/host.rs", "THREADS: u32 = 256", "THREADS: u32 = 0x100");
    lab.edit(MANIFEST, "Nothing is compiled yet", "Rien n'est compilé");
    lab.grader("handout corrected").exits(0);
    lab.grader("--lab student update corrected").exits(1).says("kernel.cu has the correction").says("host.rs.new");
    assert!(["blockIdx.x", "// in bytes\r\n"].iter().all(|part| lab.read(&kernel).contains(part)));
    assert_eq!(lab.read(&host), own_host);
    assert!(lab.read(&format!("{host}.new")).contains("0x100"));
    lab.grader("--lab student check tp0").exits(1).says("Rien n'est compilé");
    lab.grader("--lab student check saxpy").exits(1).says("stage 1 of 2");
    lab.grader("--lab student update corrected").exits(0).says("Took in 0");
}
