//! `init`, `seed`, `hint`, `build`, `run` and `compare`.

use crate::{Suite, add, add_on_both, support::*};
use grader_lab::data::{self, read_picture};
use grader_model::Data;

pub fn tests(suite: &mut Suite) {
    add_on_both!(suite; run_gives_what_the_reference_gives);
    add!(suite, [];
        a_lab_for_students_has_no_solutions_and_checks,
        init_never_overwrites,
        seed_keeps_a_copy_of_what_it_replaces,
        hints_come_one_at_a_time,
        a_failing_check_saves_pictures_and_changes_no_source,
        a_built_lab_moves_to_a_machine_without_cargo,
        run_reads_a_jpeg_and_drops_alpha,
        compare_counts_and_places_the_differences,
    );
    add!(suite, [Need::Program("bash")]; the_demo_shows_every_stage_and_ends_in_a_pass);
}

fn a_lab_for_students_has_no_solutions_and_checks() {
    let lab = Lab::empty(Device::Cpu);
    lab.grader("init lab").exits(0).says("grader check vector-add");
    assert!(!lab.path("lab/solutions").exists());
    let inside = Ran::of(lab.command("check").current_dir(lab.path("lab/exercises/tp0")));
    inside.exits(1).says("stage 1 of 6").says("Hint 1 of 3");
    lab.grader("--lab lab check tp0 --solution").cannot_judge("no solutions/tp0", "--instructor");
}

fn init_never_overwrites() {
    let lab = Lab::course(Device::Cpu);
    lab.write(KERNEL, "mine");
    std::fs::remove_file(lab.path(HOST)).unwrap();
    lab.grader("init .").exits(0).says("Wrote 1 file");
    assert_eq!(lab.read(KERNEL), "mine");
    assert_eq!(lab.read(HOST), read(repository().join(HOST)));
}

fn seed_keeps_a_copy_of_what_it_replaces() {
    let lab = Lab::starter(Device::Cpu);
    lab.write(KERNEL, "mine");
    lab.grader("seed tp0 --only thrid").cannot_judge("no stage `thrid`", "did you mean `third`?");
    lab.grader("seed tp0 --only third").exits(0).says(".grader/backups/tp0-1");
    assert_eq!(lab.read(&format!(".grader/backups/tp0-1/{KERNEL}")), "mine");
}

fn hints_come_one_at_a_time() {
    let lab = Lab::seeded(Device::Cpu, "third,half");
    lab.grader("check tp0").says("Hint 1 of 3").never_says("Hint 2");
    lab.grader("hint tp0").exits(0).says("Hint 2 of 3").never_says("Hint 3");
    lab.grader("check tp0").says("Hint 2 of 3");
    lab.grader("hint tp0").says("Hint 3 of 3");
    lab.grader("hint tp0").says("no more hints");
    lab.grader("seed tp0 --only half");
    lab.grader("check tp0").says("stage 5 of 6").says("Hint 1 of 3");
}

fn a_failing_check_saves_pictures_and_changes_no_source() {
    let lab = Lab::seeded(Device::Cpu, "third");
    let files = || {
        let entries = walkdir::WalkDir::new(lab.path("exercises")).sort_by_file_name().into_iter().flatten();
        entries.map(|entry| (entry.metadata().unwrap().modified().unwrap(), entry.into_path())).collect::<Vec<_>>()
    };
    let before = files();
    let ran = lab.grader("check tp0").exits(1);
    assert_eq!(files(), before);
    let [yours, difference] = ["Your output: ", "The difference: "].map(|label| {
        let path = ran.stdout.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap();
        read_picture(&lab.path(path), grader_model::picture::Channels::WithoutAlpha).unwrap().bytes
    });
    let expected =
        read_picture(&lab.path("output_examples/tp0/cat-1.png"), grader_model::picture::Channels::WithoutAlpha)
            .unwrap()
            .bytes;
    let third = expected.len() / 3;
    assert!(yours[..third] == expected[..third]);
    assert!(difference[third..].chunks(3).all(|pixel| pixel == [255, 0, 255]));
}

/// A PATH that has every program of the real one but these.
pub fn path_without(lab: &Lab, unwanted: impl Fn(&str) -> bool) -> String {
    let bin = lab.path("bin");
    std::fs::create_dir_all(&bin).unwrap();
    for folder in std::env::split_paths(&std::env::var_os("PATH").unwrap()) {
        let programs = folder.read_dir().into_iter().flatten().flatten();
        for program in programs.filter(|program| !unwanted(&program.file_name().to_string_lossy())) {
            let _ = std::os::unix::fs::symlink(program.path(), bin.join(program.file_name()));
        }
    }
    bin.display().to_string()
}

fn a_built_lab_moves_to_a_machine_without_cargo() {
    let mut lab = Lab::seeded(Device::Cpu, "third");
    lab.grader("build").exits(0).says("the host is built");
    let moved = lab.root.with_file_name("else: where");
    std::fs::rename(std::mem::replace(&mut lab.root, moved.clone()), moved).unwrap();
    let elsewhere = Lab::empty(Device::Cpu);
    let lab = lab.with("PATH", path_without(&elsewhere, |name| name == "cargo")).with("CARGO_HOME", "/nonexistent");
    assert_eq!(lab.check().stage(), Some("third"));
    lab.edit(HOST, "//! Blurs", "//! Never built anywhere. Blurs");
    lab.grader("check tp0").cannot_judge("no cargo", "grader build tp0");
}

fn run_gives_what_the_reference_gives(device: Device) {
    let lab = Lab::solved(device);
    let caveat = if device == Device::Cpu { "emulated on the CPU, so unfit" } else { "a -G build, so unfit" };
    lab.grader("run tp0 -- inputs/cat.png my~out.png 2 gpu --radius 3").exits(0).says("Time: ").says(caveat);
    lab.grader("run tp0 -- inputs/cat.png right.png 2 cpu --radius=3")
        .exits(0)
        .says("reference.rs")
        .never_says("unfit");
    lab.grader("compare my~out.png right.png").exits(0).says("Identical");
    lab.grader("compare my~out.png inputs/cat.png").exits(1);
}

fn run_reads_a_jpeg_and_drops_alpha() {
    let lab = Lab::solved(Device::Cpu);
    image::RgbImage::from_pixel(9, 5, [128; 3].into()).save(lab.path("in.jpg")).unwrap();
    image::RgbaImage::from_pixel(9, 5, [128, 128, 128, 7].into()).save(lab.path("in.png")).unwrap();
    for input in ["in.jpg", "in.png"] {
        lab.grader(&format!("run tp0 -- {input} out.png 1 gpu")).exits(0);
        assert_eq!(image::open(lab.path("out.png")).unwrap().as_bytes(), [128; 9 * 5 * 3]);
    }
}

fn compare_counts_and_places_the_differences() {
    let lab = Lab::empty(Device::Cpu);
    let mut picture = Data::rgb(5, 4, vec![100; 60]);
    data::write(&picture, &lab.path("a.png")).unwrap();
    (picture.bytes[3 * 7], picture.bytes[3 * 18 + 2]) = (101, 10);
    data::write(&picture, &lab.path("b.png")).unwrap();
    data::write(&Data::rgb(4, 5, vec![100; 60]), &lab.path("c.png")).unwrap();

    let ran = lab.grader("compare a.png b.png --diff d.png").exits(1);
    ran.says("2 of 20 pixels").says("first is (2, 1)").says("largest error is 90, at (3, 3)");
    let difference = read_picture(&lab.path("d.png"), grader_model::picture::Channels::WithoutAlpha).unwrap().bytes;
    assert_eq!((0..20).filter(|pixel| difference[3 * pixel] == 255).collect::<Vec<_>>(), [7, 18]);
    assert_eq!(lab.grader("compare a.png b.png --json").json()["differing"], 2);
    lab.grader("compare a.png c.png").exits(1).says("sizes differ");
    lab.grader("compare a.png b.png --diff a.png").cannot_judge("would replace", "another name");
}

fn the_demo_shows_every_stage_and_ends_in_a_pass() {
    let lab = Lab::empty(Device::Cpu);
    let demo = Ran::of(lab.program(repository().join("grader/scripts/demo.sh")).arg(binary())).exits(0);
    assert_eq!(demo.stdout.matches("Hint 1 of 3").count(), 6);
    (1..=6).fold(demo, |demo, stage| demo.says(&format!("stage {stage} of 6"))).says("✓ Pass");
}
