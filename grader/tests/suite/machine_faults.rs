//! A fault of the machine is mended or explained, and is never blamed on the student.

use crate::{Suite, add, add_exhaustive, commands::path_without, support::*};
use std::{
    fs,
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

pub fn tests(suite: &mut Suite) {
    add!(suite, [];
        a_damaged_cache_is_mended_by_a_check_and_reported_by_doctor,
        a_percent_sign_in_the_path_of_the_lab_does_no_harm,
        a_limit_that_is_no_number_is_explained,
        a_program_with_many_launches_is_counted_to_its_end,
        a_report_is_repeated_only_if_the_code_read_nothing_but_its_case,
    );
    add_exhaustive!(suite, []; the_cache_keeps_to_its_limit_and_keeps_what_build_prepared);
    add!(suite, [Need::Mounts]; a_lab_that_cannot_be_written_names_the_variable_for_the_cache);
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    WalkDir::new(folder).into_iter().flatten().map(|found| found.into_path()).filter(|path| path.is_file())
}

/// Gives the lab a cache of its own. It starts with a copy of the hosts' libraries, which are slow to build.
fn with_own_cache(lab: Lab) -> (Lab, PathBuf) {
    lab.grader("build tp0").exits(0);
    let own = lab.path(".grader/cache");
    let entries = cache().join("crates").read_dir().unwrap().flatten().map(|entry| entry.path());
    let is_entry = |path: &PathBuf| path.join(".digest").exists();
    let latest = entries.filter(is_entry).max_by_key(|path| path.metadata().unwrap().modified().unwrap()).unwrap();
    for file in files_in(&latest) {
        let copy = own.join(file.strip_prefix(cache()).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
    (lab.with("GRADER_CACHE", own.display()), own)
}

fn find(cache: &Path, name: &str) -> PathBuf {
    files_in(cache).find(|path| path.ends_with(name)).unwrap_or_else(|| panic!("the cache has no {name}"))
}

fn truncate(file: &Path) {
    fs::File::options().write(true).open(file).unwrap().set_len(file.metadata().unwrap().len() / 2).unwrap();
}

fn a_damaged_cache_is_mended_by_a_check_and_reported_by_doctor() {
    let (lab, cache) = with_own_cache(Lab::solved(Device::Cpu));
    lab.check().is("pass");
    let files =
        ["host", "kernel.so", "cpu/libcuda.so", "prelude.h.gch", "macros", "nvcc"].map(|name| find(&cache, name));
    files.iter().for_each(|file| truncate(file));
    let halves = files.each_ref().map(|file| file.metadata().unwrap().len());
    lab.grader("check tp0 --again --json").report().is("pass");
    for (file, half) in files.iter().zip(halves) {
        assert!(file.metadata().unwrap().len() > half, "{} was not built again", file.display());
    }

    truncate(&find(&cache, "libgrader_host.rlib"));
    lab.grader("doctor").says("damaged").says("crates/");
    lab.grader("doctor").says("✓ cache").never_says("damaged");
}

fn a_percent_sign_in_the_path_of_the_lab_does_no_harm() {
    let mut lab = Lab::solved(Device::Cpu);
    let renamed = lab.root.with_file_name("100% lab");
    fs::rename(&lab.root, &renamed).unwrap();
    lab.root = renamed;
    let (lab, _) = with_own_cache(lab);
    fs::create_dir(lab.path("tmp")).unwrap();
    let temporary = lab.path("tmp");
    lab.with("TMPDIR", temporary.display()).check().is("pass");
}

fn the_cache_keeps_to_its_limit_and_keeps_what_build_prepared() {
    let (lab, cache) = with_own_cache(Lab::solved(Device::Cpu));
    let size = || files_in(&cache).map(|file| file.metadata().unwrap().len()).sum::<u64>();
    lab.grader("build tp0").exits(0);
    // This leaves room for two more hosts.
    let megabytes = (size() + 2 * find(&cache, "host").metadata().unwrap().len()).div_ceil(1_000_000) + 1;
    let (lab, prepared) = (lab.with("GRADER_CACHE_LIMIT", megabytes), find(&cache, "host"));
    let host = lab.read(HOST);
    for edit in 0..4 {
        lab.write(HOST, format!("{host}// {edit}\n"));
        lab.check().is("pass");
        assert!(size() <= megabytes * 1_000_000, "{} bytes after {edit} edits", size());
    }
    assert!(!prepared.exists(), "only its compressed copy should be left");

    lab.write(HOST, host);
    let path = path_without(&lab, |name| name.starts_with("cargo") || name.starts_with("rust"));
    let lab = lab.with("PATH", path).with("CARGO_HOME", "/nowhere");
    lab.check().is("pass");
    lab.edit(HOST, "let context", "let  context");
    lab.grader("check tp0").cannot_judge("no cargo", "grader build tp0");
}

fn a_limit_that_is_no_number_is_explained() {
    let lab = Lab::solved(Device::Cpu).with("GRADER_CACHE_LIMIT", "1G");
    lab.grader("check tp0").cannot_judge("GRADER_CACHE_LIMIT", "megabytes");
}

/// A read-only mount also stops root, which permissions do not.
fn a_lab_that_cannot_be_written_names_the_variable_for_the_cache() {
    for folder in ["exercises", ".grader/cache", ".grader/cache/compiler"] {
        let lab = Lab::solved(Device::Cpu).with("GRADER_CACHE", "");
        fs::create_dir_all(lab.path(folder)).unwrap();
        let script = r#"mount --bind "$1" "$1" && mount -o remount,bind,ro "$1" && cd "$1" && exec "$0" check tp0"#;
        let mut command = lab.program("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", script]).arg(binary()).arg(&lab.root);
        Ran::of(&mut command).cannot_judge("Read-only file system", "set GRADER_CACHE");
    }
}

/// Its events come to more than 16 MiB.
fn a_program_with_many_launches_is_counted_to_its_end() {
    let lab = Lab::empty(Device::Cpu);
    let text = "__global__ void step(float* cells) {
            __shared__ float tile[32];
            tile[threadIdx.x] = cells[threadIdx.x];
            __syncthreads();
            cells[threadIdx.x] = 0.5f * (tile[threadIdx.x] + tile[(threadIdx.x + 1) % 32]);
        }
        int main() {
            float* cells;
            cudaMalloc(&cells, 128), cudaMemset(cells, 0, 128);
            for (int i = 0; i < 40000; i++) step<<<1, 32>>>(cells);
            cudaFree(cells);
        }";
    lab.write("steps.cu", text);
    let report = lab.grader("exec steps.cu --counts --json").report().is("pass");
    let first = &report.0["counts"][0]["lines"][0];
    assert!(first["operation"] == "global-load" && first["requests"] == 40_000, "{first:#}");
}

fn a_report_is_repeated_only_if_the_code_read_nothing_but_its_case() {
    let lab = Lab::seeded(Device::Cpu, "one-row");
    let (host, kernel) = (lab.read(HOST), lab.read(KERNEL));
    let is_repeated = || [lab.check(), lab.check()][1].0["repeated"] == true;
    for (statement, repeated) in [
        ("/* std::env::var, std::fs::read, time() */ let _ = std::time::Duration::ZERO;", true),
        ("use std::{env as e}; let _ = e::var_os(\"A\");", false),
        ("let _ = std::env::vars_os().count();", false),
        ("let _ = std::fs::read(\"/proc/uptime\");", false),
        ("let _ = std::time::Instant::now();", false),
        ("let _ = std::collections::HashSet::from([1, 2]);", false),
    ] {
        lab.write(HOST, host.replacen("let context", &format!("{statement} let context"), 1));
        assert_eq!(is_repeated(), repeated, "{statement}");
    }
    lab.write(HOST, host);
    lab.write(
        KERNEL,
        kernel.replacen("int count = 0;", "int count = threadIdx.x + blockIdx.x ? 0 : clock64() < 0;", 1),
    );
    assert!(!is_repeated());
}
