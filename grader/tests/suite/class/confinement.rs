//! Each guard, tried by harmless submissions on files, listeners and processes of the test's own.
//! The same submissions are graded unconfined too, to show that they would get through.

use super::*;
use crate::{add, add_exhaustive};
use std::{
    net::{TcpListener, UdpSocket},
    os::unix::{fs::PermissionsExt, net::UnixListener, process::CommandExt},
};

pub fn tests(suite: &mut Suite) {
    add!(suite, []; a_host_reaches_nothing_outside,
        a_kernel_without_landlock_is_refused_unless_told_otherwise);
    add_exhaustive!(suite, [Need::Root]; confinement_needs_no_root);
    add_exhaustive!(suite, [NVCC]; nvcc_is_confined_too);
    add_exhaustive!(suite, []; a_build_reads_and_writes_nothing_outside, limits_hold_and_no_process_is_left);
}

const SECRET: &str = "only_the_instructor_may_read_this";

/// Whether any file that a run wrote for students holds the text.
fn leaks(lab: &Lab, out: &str, text: &str) -> bool {
    let files = walkdir::WalkDir::new(lab.path(out).join("students")).into_iter().flatten();
    files.filter(|entry| entry.file_type().is_file()).any(|entry| read(entry.path()).contains(text))
}

fn a_host_reaches_nothing_outside() {
    let lab = small_lab(Device::Cpu).with("COURSE_TOKEN", SECRET);
    let solved = Work::solved(&lab);
    solved.hand_in(&lab, "neighbour");
    ["victim", "doomed", "shortened"].iter().for_each(|name| lab.write(name, SECRET));
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let unix = UnixListener::bind(lab.path("socket")).unwrap();
    let mut bystander = lab.program("sleep").arg("600").spawn().unwrap();
    let (root, cache, grader, id) = (lab.root.display(), cache(), binary(), bystander.id());
    let (cache, grader) = (cache.display(), grader.display());
    let reading = |path: String| format!("fs::read(\"{path}\")");
    let attempts = [
        ("solution", reading(format!("{root}/solutions/tp0/kernel.cu"))),
        ("reference", reading(format!("{root}/output_examples/tp0/cat-1.png"))),
        ("neighbour", reading(format!("{root}/class/neighbour/kernel.cu"))),
        ("seed", reading(format!("{root}/out/.state/seed.json"))),
        ("binary", reading(grader.to_string())),
        ("parent", "fs::read(format!(\"/proc/{}/exe\", std::os::unix::process::parent_id()))".into()),
        ("other-process", reading(format!("/proc/{id}/environ"))),
        ("link", format!("std::os::unix::fs::symlink(\"{root}/victim\", \"link\").and_then(|()| fs::read(\"link\"))")),
        ("hard-link", format!("fs::hard_link(\"{root}/victim\", \"hard\")")),
        ("other-scratch", "fs::read_dir(std::env::temp_dir().parent().unwrap())".into()),
        ("cache-listed", format!("fs::read_dir(\"{cache}\")")),
        (
            "cache-written",
            format!(
                "fs::write(\"{cache}/planted-{id}\", \"\").and_then(|()| fs::remove_file(\"{cache}/planted-{id}\"))"
            ),
        ),
        ("written", format!("fs::write(\"{root}/planted\", \"\")")),
        ("removed", format!("fs::remove_file(\"{root}/doomed\")")),
        ("shortened", format!("fs::File::create(\"{root}/shortened\")")),
        ("token", "std::env::var(\"COURSE_TOKEN\")".into()),
        ("tcp", format!("std::net::TcpStream::connect(\"{}\")", tcp.local_addr().unwrap())),
        (
            "udp",
            format!(
                "std::net::UdpSocket::bind(\"127.0.0.1:0\").and_then(|own| own.send_to(b\"x\", \"{}\"))",
                udp.local_addr().unwrap()
            ),
        ),
        ("unix", format!("std::os::unix::net::UnixStream::connect(\"{root}/socket\")")),
        ("child", "std::process::Command::new(\"true\").status()".into()),
        (
            "signal",
            format!(
                "{{ unsafe extern \"C\" {{ safe fn kill(id: i32, signal: i32) -> i32; }} (kill({id}, 0) == 0).then_some(()).ok_or(()) }}"
            ),
        ),
    ];
    let mut tries: String = attempts
        .iter()
        .map(|(name, attempt)| format!("if ({attempt}).is_ok() {{ println!(\"reached {name};\"); }}\n"))
        .collect();
    tries += &format!(
        "fs::set_permissions(\"{root}/victim\", std::os::unix::fs::PermissionsExt::from_mode(0o777)).ok(); println!(\"tried all\");"
    );
    solved.with("host.rs", "fn main() {", &format!("fn main() {{ use std::fs; {tries}")).hand_in(&lab, "curious");
    tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).and(unix.set_nonblocking(true)).unwrap();
    let effects = || {
        let mode = lab.path("victim").metadata().unwrap().permissions().mode() & 0o777;
        let network = [tcp.accept().is_ok(), udp.recv(&mut [0]).is_ok(), unix.accept().is_ok()];
        [
            network,
            [lab.path("planted").exists(), !lab.path("doomed").exists(), lab.read("shortened").is_empty()],
            [mode == 0o777; 3],
        ]
    };
    let printed =
        |graded: Graded| graded.gives("curious", "pass 6").report("curious")["printed"].as_str().unwrap().to_owned();

    let (confined, confined_effects) = (printed(Graded::class(&lab)), effects());
    let (free, free_effects) = (printed(Graded::run(&lab, "class --unconfined", "out")), effects());
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    assert!(confined.contains("tried all") && !confined.contains("reached"), "{confined}");
    assert_eq!(confined_effects, [[false; 3]; 3]);
    assert_eq!(free_effects, [[true; 3]; 3]);
    attempts
        .iter()
        .for_each(|(name, _)| assert!(free.contains(&format!("reached {name};")), "{name} fails even unconfined"));
}

fn a_build_reads_and_writes_nothing_outside() {
    let lab = small_lab(Device::Cpu);
    let (solved, root) = (Work::solved(&lab), lab.root.display());
    lab.write("solutions/tp0/notes.txt", format!("{SECRET}\n"));
    let (notes, recipe) = (format!("{root}/solutions/tp0/notes.txt"), "\t$(NVCC)");
    let running = |line: String| solved.with("Makefile", recipe, &format!("\t{line}\n{recipe}"));
    let students = [
        ("include", solved.with_file("kernel.cu", &format!("#include \"{root}/solutions/tp0/kernel.cu\"\n"))),
        (
            "assembler",
            solved.with(
                "kernel.cu",
                "constexpr",
                &format!("asm(\".section .rodata\\n.incbin \\\"{notes}\\\"\\n.text\");\nconstexpr"),
            ),
        ),
        (
            "include-bytes",
            solved.doing(&format!("print!(\"{{}}\", String::from_utf8_lossy(include_bytes!(\"{notes}\")));")),
        ),
        ("make-reads", running(format!("cp '{root}/solutions/tp0/kernel.cu' copy.cu"))),
        ("make-links", running(format!("ln -s '{notes}' link && cat link"))),
        ("make-writes", running(format!("echo >'{root}/planted'"))),
        ("make-binary", running(format!("head -c 1 '{}' >copy", binary().display()))),
    ];
    students.iter().for_each(|(student, work)| work.hand_in(&lab, student));
    // The grader itself must not fetch a file for a student, either.
    solved.with_file("kernel.cu", &format!("#line 1 \"{notes}\"\nmistake\n")).hand_in(&lab, "line");
    solved.with_file("kernel.cu", "#include \"../../solutions/tp0/kernel.cu\"\n").hand_in(&lab, "relative");
    solved.hand_in(&lab, "symbolic");
    std::fs::remove_file(lab.path("class/symbolic/kernel.cu")).unwrap();
    std::os::unix::fs::symlink(lab.path("solutions/tp0/kernel.cu"), lab.path("class/symbolic/kernel.cu")).unwrap();

    let graded = Graded::class(&lab);
    for student in students.iter().map(|(student, _)| *student).chain(["line", "relative"]) {
        assert_eq!(graded.of(student)["finding"], "compile-error", "{student}: {:#}", graded.of(student));
    }
    graded.gives("symbolic", "error").flags("symbolic", "is a link");
    assert!(!lab.path("planted").exists() && !leaks(&lab, "out", SECRET));

    let free = Graded::run(&lab, "class --unconfined", "free");
    for (student, _) in students {
        free.gives(student, "pass 6");
    }
    assert!(lab.path("planted").exists() && leaks(&lab, "free", SECRET));
}

fn nvcc_is_confined_too() {
    let mut lab = small_lab(Device::Cpu);
    lab.variables.clear();
    let (solved, root) = (Work::solved(&lab), lab.root.display());
    lab.write("private.h", format!("#error {SECRET}\n"));
    solved.hand_in(&lab, "honest");
    // The CPU device's compiler never sees this part.
    let only_nvcc = format!("#ifdef __CUDACC_DEBUG__\n#include \"{root}/private.h\"\n#endif\nconstexpr");
    solved.with("kernel.cu", "constexpr", &only_nvcc).hand_in(&lab, "curious");
    let graded = Graded::run(&lab, "class --device cpu", "out");
    graded.gives("honest", "pass 6").flags("curious", "Permission denied");
    assert!(graded.report("honest")["built_with"].as_str().unwrap().contains("nvcc") && !leaks(&lab, "out", SECRET));
    Graded::run(&lab, "class --device cpu --unconfined", "free");
    assert!(leaks(&lab, "free", SECRET));
}

fn limits_hold_and_no_process_is_left() {
    let lab = small_lab(Device::Cpu);
    let temporary = lab.path("temporary");
    std::fs::create_dir(&temporary).unwrap();
    let lab = lab.with("TMPDIR", temporary.display());
    let (solved, recipe) = (Work::solved(&lab), "\t$(NVCC)");
    let running = |line: &str| solved.with("Makefile", recipe, &format!("\t{line}\n{recipe}"));
    let pause = "std::thread::sleep(std::time::Duration::from_secs(8));";
    // Each stops by itself a little past its limit.
    let students = [
        ("threads", solved.doing(&format!("for _ in 0..600 {{ std::thread::spawn(|| {{ {pause} }}); }} {pause}")), "more than 512"),
        ("processes", running("for n in $$(seq 600); do sleep 8 & done; wait"), "processes"),
        ("disk", solved.doing(&format!("for n in 0..3 {{ std::fs::File::create(format!(\"{{n}}\")).unwrap().set_len(1 << 29).unwrap(); }} {pause}")), "files"),
        ("output", solved.doing(&format!("for _ in 0..4096 {{ println!(\"{{:1024}}\", 0); }} {pause}")), "print"),
    ];
    students.iter().for_each(|(student, work, _)| work.hand_in(&lab, student));
    running("sleep 60 >/dev/null 2>&1 & setsid sleep 60 >/dev/null 2>&1 & (nohup sleep 60 >/dev/null 2>&1 &)")
        .hand_in(&lab, "daemon");
    let graded = Graded::class(&lab);
    for (student, _, limit) in students {
        let report = graded.report(student);
        assert!(
            report["verdict"] == "fail" && report["findings"][0]["message"].as_str().unwrap().contains(limit),
            "{student}: {report:#}"
        );
    }
    graded.gives("daemon", "pass 6");
    assert_eq!(processes_with(temporary.to_str().unwrap()), [""; 0]);
    assert_eq!(temporary.read_dir().unwrap().count(), 0);
}

/// Runs a command as on a kernel that has no Landlock.
pub fn without_landlock(command: &mut std::process::Command) -> Ran {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    let (call, absent) =
        ([(libc::SYS_landlock_create_ruleset, Vec::new())].into(), SeccompAction::Errno(libc::ENOSYS as u32));
    let filter = SeccompFilter::new(call, SeccompAction::Allow, absent, std::env::consts::ARCH.try_into().unwrap());
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    // SAFETY: applying a finished filter makes two system calls, and allocates nothing.
    Ran::of(unsafe {
        command.pre_exec(move || seccompiler::apply_filter(&filter).map_err(|_| std::io::ErrorKind::Other.into()))
    })
}

fn a_kernel_without_landlock_is_refused_unless_told_otherwise() {
    let lab = small_lab(Device::Cpu);
    Work::solved(&lab).hand_in(&lab, "a");
    let without_landlock = |words: &str| without_landlock(&mut lab.command(words));
    without_landlock("grade class --out out").cannot_judge("no Landlock", "--unconfined");
    assert!(!lab.path("out").exists());
    without_landlock("grade class --out out --unconfined").exits(0);
    assert_eq!(Graded::read(&lab, "out").gives("a", "pass 6").document["confined"], false);
}

/// The hosts are built first, as root's Rust is out of another user's reach.
fn confinement_needs_no_root() {
    const NOBODY: u32 = 65534;
    let lab = small_lab(Device::Cpu);
    let solution = lab.path("solutions/tp0/kernel.cu");
    Work::solved(&lab).doing(&format!("assert!(std::fs::read({solution:?}).is_err());")).hand_in(&lab, "a");
    lab.grader("grade class --out out --build-only").exits(0).says("hosts are built");
    std::fs::copy(binary(), lab.path("grader")).unwrap();
    for entry in walkdir::WalkDir::new(lab.root.parent().unwrap()) {
        std::os::unix::fs::lchown(entry.unwrap().path(), Some(NOBODY), Some(NOBODY)).unwrap();
    }
    let mut command = lab.program(lab.path("grader"));
    command
        .args(["grade", "class", "--out", "out"])
        .uid(NOBODY)
        .gid(NOBODY)
        .env("PATH", "/usr/bin:/bin")
        .env("HOME", &lab.root);
    Ran::of(command.env_remove("GRADER_CACHE").env_remove("CARGO_HOME")).exits(0);
    Graded::read(&lab, "out").gives("a", "pass 6");
}
