//! `--slurm`, on a real two-node cluster of each test's own.

use super::*;
use crate::{add, add_exhaustive};
use std::{
    net::TcpListener,
    process::{Command, Stdio},
    sync::atomic::{AtomicU16, Ordering::Relaxed},
};

pub fn tests(suite: &mut Suite) {
    let needs = [
        Need::Root,
        Need::Program("sbatch"),
        Need::Program("/usr/sbin/slurmctld"),
        Need::Program("/usr/sbin/slurmd"),
        Need::Program("/usr/sbin/munged"),
    ];
    add!(suite, needs; ctrl_c_cancels_the_jobs, a_check_runs_on_the_node_that_is_asked_for, a_program_is_checked_and_graded_on_a_node,
        cores_memory_and_a_quality_of_service_are_asked_for, a_check_runs_inside_an_interactive_job);
    add!(suite, []; slurm_flags_are_refused_where_they_mean_nothing);
    add_exhaustive!(suite, needs; an_array_gives_the_same_grades_though_a_task_is_cancelled);
}

struct Cluster(tempfile::TempDir);

impl Cluster {
    fn script(&self, verb: &str) -> Command {
        let mut command = Command::new(repository().join("grader/scripts/slurm.sh"));
        command.arg(verb).arg(self.0.path()).stdin(Stdio::null());
        command
    }

    fn start(lab: Lab) -> (Self, Lab) {
        static NEXT: AtomicU16 = AtomicU16::new(0);
        let is_free = |first: &u16| (*first..first + 3).all(|port| TcpListener::bind(("127.0.0.1", port)).is_ok());
        let port = std::iter::repeat_with(|| 16820 + 3 * NEXT.fetch_add(1, Relaxed)).find(is_free).unwrap();
        let cluster = Self(tempfile::tempdir().unwrap());
        assert!(cluster.script("start").arg(port.to_string()).status().unwrap().success());
        let lab = lab.with("SLURM_CONF", cluster.0.path().join("slurm.conf").display());
        (cluster, lab)
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        let _ = self.script("stop").status();
    }
}

fn slurm(lab: &Lab, line: &str) -> String {
    let mut words = line.split(' ');
    Ran::of(lab.program(words.next().unwrap()).args(words)).exits(0).stdout
}

fn an_array_gives_the_same_grades_though_a_task_is_cancelled() {
    let (_cluster, lab) = Cluster::start(small_lab(Device::Cpu));
    let expected = mixed_class(&lab);
    let run =
        lab.command("grade class --out there --slurm").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let running = || slurm(&lab, "squeue --noheader --states=running --format=%i");
    wait_until("a task runs", || !running().is_empty());
    slurm(&lab, &format!("scancel {}", running().lines().next().unwrap()));
    let output = run.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains("submitting again"), "{said}");
    let there = Graded::read(&lab, "there");
    for (student, grade) in &expected {
        there.gives(student, grade);
    }
    let here = Graded::run(&lab, &format!("class --seed {}", there.document["seed"].as_str().unwrap()), "here");
    let grades = |graded: &Graded| rows(&graded.sheet()).into_iter().map(|row| row[..8].to_vec()).collect::<Vec<_>>();
    assert_eq!(grades(&here), grades(&there));
    let jobs = slurm(&lab, "squeue --noheader --array --states=all --format=%K,%N");
    assert!(["2,", ",n1", ",n2"].iter().all(|part| jobs.contains(part)) && !jobs.contains("3,"), "{jobs}");
}

fn a_program_is_checked_and_graded_on_a_node() {
    let (_cluster, lab) = Cluster::start(crate::own_labs::with_own(Device::Cpu, "grey"));
    lab.grader("check grey --slurm").exits(1).says("stage 1 of 1");
    programs::work("grey", "other", "student.cu").hand_in(&lab, "test-01");
    programs::work("grey", "broken", "student.cu").hand_in(&lab, "test-02");
    // With these, `squeue` would list none of the array's tasks.
    let lab = lab.with("SQUEUE_PARTITION", "second").with("SQUEUE_STATES", "FAILED").with("SQUEUE_NAMES", "other");
    lab.grader("grade class --out out --slurm").exits(0).never_says("submitting again");
    Graded::read(&lab, "out").gives("test-01", "pass 1").gives("test-02", "fail 0 write");
}

fn cores_memory_and_a_quality_of_service_are_asked_for() {
    let (_cluster, lab) = Cluster::start(small_lab(Device::Cpu));
    lab.write("exercises/course.toml", "format = 1\n[slurm]\ncpus_per_task = 1\nmem = \"1M\"\nqos = \"lab\"\n");
    lab.grader("devices --slurm").exits(0);
    let job = slurm(&lab, "scontrol show job");
    assert!(job.contains("CPUs/Task=1") && job.contains("MinMemoryNode=1M"), "{job}");
    // The cluster has no accounting, and so keeps no quality of service. Its nodes have one core each.
    let settings = grader_lab::Lab::open(Some(&lab.root)).unwrap().course.slurm;
    assert!(settings.words().contains(&"--qos=lab".into()));
    lab.grader("devices --slurm --cpus-per-task 2").cannot_judge("srun", "course.toml");
}

fn a_check_runs_inside_an_interactive_job() {
    let (_cluster, lab) = Cluster::start(small_lab(Device::Cpu));
    // The outer step holds the node's only core, as the shell of `srun --pty bash` does.
    let mut outer = lab.program("timeout");
    outer.args(["100", "srun", "--nodes=1"]).arg(binary()).args(["devices", "--slurm", "--exclusive"]);
    Ran::of(&mut outer).exits(0).says("CPU device");
}

fn ctrl_c_cancels_the_jobs() {
    let (_cluster, lab) = Cluster::start(small_lab(Device::Cpu));
    Work::at(&lab, "third").hand_in(&lab, "a");
    Work::at(&lab, "half").hand_in(&lab, "b");
    // Its jobs wait behind a partition that is down, and another job of the same user's must stay.
    slurm(&lab, "scontrol update PartitionName=gpu_tp State=DOWN");
    slurm(&lab, "sbatch --job-name=other --wrap=true --output=/dev/null");
    let queued = || slurm(&lab, "squeue --noheader --format=%j");
    for words in ["grade class --out out --slurm", "check tp0 --slurm"] {
        let mut run = lab.command(words).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until("a job waits", || queued().contains("grader"));
        signal(&run, libc::SIGINT);
        assert_eq!(run.wait().unwrap().code(), Some(130));
        wait_until("the job is gone", || queued() == "other\n");
    }
    slurm(&lab, "scontrol update PartitionName=gpu_tp State=UP");
    Graded::run(&lab, "class --slurm --max-array 1", "out").gives("a", "fail 3 third").gives("b", "fail 4 half");
}

fn a_check_runs_on_the_node_that_is_asked_for() {
    let (_cluster, lab) = Cluster::start(small_lab(Device::Cpu));
    lab.grader("seed tp0 --only third").exits(0);
    lab.edit(HOST, "fn main() {", "fn main() { println!(\"on {}\", std::env::var(\"SLURMD_NODENAME\").unwrap());");
    lab.write(
        "exercises/course.toml",
        "format = 1\n[slurm]\npartition = \"gpu_tp\"\nconstraint = \"cam\"\nexclusive = true\n",
    );
    slurm(&lab, "scontrol create reservation ReservationName=class Nodes=n1 Users=root StartTime=now Duration=10");
    for (flags, node) in [("", "on n2"), ("--constraint tx --reservation class", "on n1")] {
        let report = lab.grader(&format!("check tp0 --json --slurm {flags}")).report();
        assert!(
            report.stage() == Some("third") && report.0["printed"].as_str().unwrap().contains(node),
            "{:#}",
            report.0
        );
    }
    assert!(slurm(&lab, "scontrol show job").contains("OverSubscribe=NO"));
    lab.grader("check tp0 --solution --slurm").exits(0);
    lab.grader("devices --json --slurm").exits(0).json();
    lab.grader("check tp0 --slurm --partition nowhere").cannot_judge("partition", "course.toml");
    lab.grader("check tp0 --slurm --gres gpu:1").cannot_judge("gres", "sinfo");
    Work::solved(&lab).hand_in(&lab, "a");
    lab.grader("grade class --out out --slurm --partition nowhere").cannot_judge("sbatch refuses", "course.toml");
}

fn slurm_flags_are_refused_where_they_mean_nothing() {
    let lab = small_lab(Device::Cpu);
    lab.grader("check tp0 --partition gpu").cannot_judge("without --slurm", "add that");
    Ran::of(lab.command("check tp0 --slurm").env("PATH", &lab.root))
        .cannot_judge("srun is not installed", "leave out --slurm");
}
