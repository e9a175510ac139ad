//! `grader watch`, through a pseudo-terminal.

use crate::{
    Suite, add,
    authoring::with_saxpy,
    bad_input::{assert_nothing_is_left, impatient, processes, wait_until},
    debugger::GDB,
    kernels::with_kernel,
    pty::Terminal,
    support::*,
};

pub fn tests(suite: &mut Suite) {
    add!(suite, [];
        saves_and_keys_drive_the_loop,
        a_save_during_a_run_is_not_dropped,
        the_terminal_is_restored_however_it_ends,
        outside_a_lab_plain_grader_gives_help,
    );
    add!(suite, [GDB]; the_debugger_is_one_key_away);
}

const PROMPT: &str = "q quit";

fn saves_and_keys_drive_the_loop() {
    let lab = with_saxpy();
    let mut terminal = Terminal::run(lab.command(""), 120);
    terminal.expect("stage 1 of 6").expect(PROMPT).send("h").expect("Hint 2 of 3").expect(PROMPT);
    // The same length and the same time, as NFS may show them.
    let path = lab.path("exercises/tp0/Makefile");
    let (before, text) = (path.metadata().unwrap().modified().unwrap(), lab.read("exercises/tp0/Makefile"));
    std::fs::write(&path, text.replace("= -g -G -arch=sm75", "=-g -G -arch=sm_75")).unwrap();
    std::fs::File::open(&path).unwrap().set_modified(before).unwrap();
    terminal.expect("stage 2 of 6").expect(PROMPT);
    // An arrow key ends in a letter.
    terminal.send("\x1b[Dl").expect("stage 2 of 6 (runtime)").send("n").expect("Checking saxpy").expect("stage 1 of 2");
    lab.edit("exercises/saxpy/exercise.toml", "title", "titel");
    terminal.expect("did you mean `title`?").expect(PROMPT).send("q").finish();
    assert!(terminal.is_as_found());
}

fn endless() -> Lab {
    impatient(with_kernel(Device::Cpu, "clamped-loop-counter"), 600.0)
}

fn a_save_during_a_run_is_not_dropped() {
    let lab = endless();
    let mut terminal = Terminal::run(lab.command("watch tp0"), 120);
    wait_until("the host", || processes(&lab).contains(&"host".into()));
    lab.write(KERNEL, lab.read("solutions/tp0/kernel.cu"));
    terminal.expect("Pass").expect(PROMPT).send("q").finish();
    assert_nothing_is_left(&lab);
}

fn the_terminal_is_restored_however_it_ends() {
    for (keys, signal) in [("q", 0), ("\x03", 0), ("", libc::SIGTERM), ("", libc::SIGHUP)] {
        let lab = endless();
        let mut terminal = Terminal::run(lab.command("watch"), 120);
        wait_until("the host", || processes(&lab).contains(&"host".into()));
        assert!(!terminal.is_as_found());
        terminal.send(keys).signal(signal).finish();
        assert!(terminal.is_as_found(), "{keys:?} {signal}");
        assert_nothing_is_left(&lab);
    }
}

fn outside_a_lab_plain_grader_gives_help() {
    Lab::empty(Device::Cpu).grader("").exits(2).says("Usage").says("grader init lab");
}

fn the_debugger_is_one_key_away() {
    let lab = Lab::seeded(Device::Cpu, "third");
    let mut terminal = Terminal::run(lab.command("watch"), 120);
    terminal.expect(PROMPT).send("d").expect("(gdb) ").send("\x03").expect("Quit").send("print height\n").expect("300");
    terminal.send("quit\n").expect(PROMPT).send("r").expect("stage 4 of 6").send("q").finish();
    assert!(terminal.is_as_found());
}
