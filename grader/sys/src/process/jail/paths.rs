//! Landlock: which files a confined process may use.

use super::{Jail, Role};
use anyhow::{Result, ensure};
use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, Scope,
    path_beneath_rules,
};
use std::path::{Path, PathBuf};

const NEWEST: ABI = ABI::V6;
const SYSTEM: [&str; 18] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/localtime",
    "/etc/nvcc.profile",
    "/dev/urandom",
    "/proc/self",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
];
const FOR_THE_DRIVER: [&str; 8] = [
    "/proc/driver",
    "/proc/devices",
    "/proc/modules",
    "/proc/sys/vm",
    "/sys/bus/pci",
    "/sys/devices",
    "/sys/module",
    "/sys/kernel/mm",
];

pub fn landlock_version() -> i64 {
    // SAFETY: with this flag the call reads no memory, and only gives the version.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0, 0, 1) }
}

/// A rule cannot leave anything out, so a folder that holds a secret is given piece by piece.
fn without(secrets: &[PathBuf], path: PathBuf, pieces: &mut Vec<PathBuf>) {
    if !secrets.iter().any(|secret| secret.starts_with(&path) || path.starts_with(secret)) {
        pieces.push(path);
    } else if !secrets.iter().any(|secret| path.starts_with(secret)) {
        // A rule on a link would be one on its target.
        let entries = path.read_dir().into_iter().flatten().flatten();
        entries
            .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
            .for_each(|entry| without(secrets, entry.path(), pieces));
    }
}

/// The GPU's device files, and where the driver names its threads, without which it does not start.
fn gpu_files() -> Vec<PathBuf> {
    let devices = Path::new("/dev").read_dir().into_iter().flatten().flatten();
    let own = devices
        .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"nvidia") || entry.file_name() == "dxg");
    own.map(|entry| entry.path()).chain(["/proc/self/task".into()]).collect()
}

pub fn restrict(jail: &Jail, role: Role) -> Result<()> {
    let on_gpu = role == Role::HostOnGpu;
    let secrets: Vec<_> = jail.secrets.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let system = SYSTEM.iter().chain(FOR_THE_DRIVER.iter().filter(|_| on_gpu)).map(Path::new);
    let mut readable = jail.public.clone();
    for folder in system.chain(jail.tools.iter().map(PathBuf::as_path)).filter_map(|path| path.canonicalize().ok()) {
        without(&secrets, folder, &mut readable);
    }
    let devices =
        ["/dev/null", "/dev/zero"].map(PathBuf::from).into_iter().chain(if on_gpu { gpu_files() } else { Vec::new() });
    let (read, use_device) =
        (AccessFs::from_read(NEWEST), AccessFs::from_file(NEWEST) & !AccessFs::Execute | AccessFs::ReadDir);
    // No links, pipes or sockets, which the grader would follow or wait on when it collects the outputs.
    let own: BitFlags<_> = read
        | AccessFs::WriteFile
        | AccessFs::Truncate
        | AccessFs::MakeReg
        | AccessFs::MakeDir
        | AccessFs::RemoveFile
        | AccessFs::RemoveDir
        | AccessFs::Refer;
    // The kernel may forget a process's folder and make it anew, without the rules, unless it is held open.
    // SAFETY: the path is a C string.
    unsafe { libc::open(c"/proc/self/task".as_ptr(), libc::O_PATH) };
    let status = Ruleset::default()
        .handle_access(AccessFs::from_all(NEWEST))?
        .handle_access(AccessNet::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()?
        .add_rules(path_beneath_rules(readable, read))?
        .add_rules(path_beneath_rules(devices, use_device))?
        .add_rules(path_beneath_rules([&jail.scratch], own))?
        .restrict_self()?;
    ensure!(status.ruleset != RulesetStatus::NotEnforced, "Landlock is not enforced");
    Ok(())
}
