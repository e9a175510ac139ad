//! Headers and modules of a student's own, sources under other names, and empty files.

use super::*;
use crate::add;

pub fn tests(suite: &mut Suite) {
    add!(suite, []; own_headers_and_modules_are_packed_and_built, a_lone_source_under_another_name_is_taken_and_an_empty_one_is_called_so);
}

fn own_headers_and_modules_are_packed_and_built() {
    let lab = small_lab(Device::Cpu);
    let work = Work::solved(&lab)
        .with("kernel.cu", "constexpr int CHANNELS = 3;", "#include \"lib/mine.cuh\"")
        .with_file("lib/mine.cuh", "#include \"three.h\"\nconstexpr int CHANNELS = THREE;\n")
        .with_file("lib/three.h", "#define THREE 3\n")
        .with("host.rs", "const THREADS: u32 = 256;", "mod sizes;\nuse sizes::THREADS;")
        .with_file("sizes.rs", "pub const THREADS: u32 = 256;\n");
    work.with_file("old/three.h", "#error\n").hand_in(&lab, "folder");
    work.under("exercises/tp0/").iter().for_each(|(path, text)| lab.write(path, text));
    lab.grader("pack tp0 --out class/packed.zip").exits(0).says("lib/three.h").says("sizes.rs").never_says("Warning");
    Graded::class(&lab).gives("folder", "pass 6").gives("packed", "pass 6");

    // Canvas has no folders, and numbers a second upload.
    for (number, (path, text)) in work.0.iter().enumerate() {
        let name = path.rsplit('/').next().unwrap().replace(".cuh", "-1.cuh");
        lab.write(&format!("canvas/testa_101_90{number}_{name}"), text);
    }
    Graded::run(&lab, "canvas", "out").gives("testa", "pass 6");
}

fn a_lone_source_under_another_name_is_taken_and_an_empty_one_is_called_so() {
    let lab = Lab::cpp_course(Device::Cpu);
    let kernel = lab.read("solutions/invert/kernel.cu");
    lab.write("class/renamed/invert_s011.cu", &kernel);
    lab.write("class/renamed/host.cu", lab.read("exercises/invert/host.cu"));
    lab.write("class/empty/invert_s012.cu", "");
    lab.write("class/blank/Lab1.CU", " \r\n");
    lab.grader("grade class --out out").exits(0).says("taken for invert");
    let graded = Graded::read(&lab, "out");
    graded.gives("renamed", "pass 5").flags("renamed", "invert_s011.cu was taken for kernel.cu");
    graded.gives("empty", "missing 0").flags("empty", "invert_s012.cu is empty").flags("blank", "Lab1.CU is empty");

    let lab = small_lab(Device::Cpu);
    Work::solved(&lab).with_file("kernel.cu", "").hand_in(&lab, "half-empty");
    Graded::class(&lab).gives("half-empty", "fail 4 one-row").flags("half-empty", "kernel.cu is empty");
}
