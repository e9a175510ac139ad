//! Real nvcc, with no GPU: it takes every kernel, and its word rules.

use crate::{Suite, add, add_exhaustive, support::*};
use std::process::Command;

pub fn tests(suite: &mut Suite) {
    let folders = ["exercises", "solutions", "grader/tests"];
    let kernels = folders.into_iter().flat_map(|folder| cuda_files(repository().join(folder)));
    // A compiler may be installed without NVIDIA's libraries. The tests on a GPU have nvcc build these.
    let needs_a_library = |text: String| ["<cublas", "<cufft", "<curand"].iter().any(|header| text.contains(header));
    for (index, path) in kernels.filter(|path| !needs_a_library(read(path))).enumerate() {
        let name = format!("nvcc::{}", path.strip_prefix(repository()).unwrap().display());
        suite.add_one_of_many(index % 32 == 0, name, &[NVCC], move || {
            let folder = tempfile::tempdir().unwrap();
            let mut nvcc = Command::new("nvcc");
            // The versions of a whole lab share its solution's headers.
            nvcc.arg("-I").arg(path.with_file_name("../solved"));
            nvcc.args(["-g", "-G", "-arch=sm_80", "--extended-lambda", "-rdc=true", "-cubin", "-o"])
                .arg(folder.path().join("out"))
                .arg(&path);
            let ran = Ran::of(&mut nvcc);
            let is_refused = stem(&path) == "misspelt-builtin" || read(&path).starts_with("// expect: compile-error\n");
            assert_eq!(ran.status == Some(0), !is_refused, "{}", ran.printed());
            if path.starts_with(repository().join("exercises")) {
                // A warning would give a bug away.
                assert_eq!(ran.printed(), "");
            }
        });
    }
    add!(suite, [NVCC];
        nvcc_refuses_what_only_it_can_see,
        the_report_names_nvcc_when_it_ran,
    );
    add!(suite, [Need::Program("g++-11")]; the_lab_works_with_gcc_11);
    add!(suite, [Need::Program("clang++")]; the_lab_works_with_clang);
    add_exhaustive!(suite, [NVCC]; the_stand_in_refuses_the_options_that_nvcc_refuses);
}

fn nvcc_refuses_what_only_it_can_see() {
    let lab = Lab::solved(Device::Cpu);
    let line = lab.edit(KERNEL, "int count = 0;", "int count = 0; try {} catch (...) {}");
    lab.check().is("pass");
    let lab = lab.with("GRADER_NVCC", "nvcc");
    lab.grader("check tp0 --json --device cpu").report().is("compile-error").at("kernel.cu", line).says("nvcc");
}

fn the_report_names_nvcc_when_it_ran() {
    let lab = Lab::solved(Device::Cpu).with("GRADER_NVCC", "nvcc");
    // nvcc's default architecture lacks this, and the CPU device has it.
    lab.edit(KERNEL, "int count = 0;", "int count = __reduce_add_sync(__activemask(), 0);");
    lab.grader("check tp0 --device cpu").exits(0).says("and nvcc 1").says("-g -G").never_says("nvcc did not run");
}

fn the_stand_in_refuses_the_options_that_nvcc_refuses() {
    let (without, with) = (Lab::solved(Device::Cpu), Lab::solved(Device::Cpu).with("GRADER_NVCC", "nvcc"));
    let makefile = with.read("exercises/tp0/Makefile");
    for (flags, accepted) in [
        ("-arch sm_86 -std=c++17 -DX=1 -Xcompiler -Wall", true),
        ("--gpu-architecture=sm_80 -O0", true),
        ("-gencode arch=compute_75,code=sm_75", true),
        ("", true),
        // These are right for a student who has an older GPU and CUDA 12.
        ("-arch=sm_61", true),
        ("-gencode arch=compute_70,code=sm_70", true),
        ("-arch=compute_61", false),
        ("-arch=sm75", false),
        ("-arch=sm_35", false),
        ("-arch=compute_75", false),
        ("-std=c++18", false),
        ("--debgu", false),
        ("kernel.c", false),
    ] {
        for lab in [&without, &with] {
            lab.write("exercises/tp0/Makefile", makefile.replace("-arch=sm_75", flags));
            let ran = lab.grader("build tp0 --device cpu");
            assert_eq!(ran.status, Some(i32::from(!accepted)), "{flags}: {}", ran.printed());
        }
    }
}

fn the_lab_works_with(compiler: &str, name: &str) {
    let lab = Lab::seeded(Device::Cpu, "third").with("CXX", compiler);
    assert_eq!(lab.check().stage(), Some("third"));
    lab.grader("check tp0 --solution").exits(0).says(name);
}

fn the_lab_works_with_gcc_11() {
    the_lab_works_with("g++-11", "g++ 11.");
}

fn the_lab_works_with_clang() {
    the_lab_works_with("clang++", "clang ");
}
