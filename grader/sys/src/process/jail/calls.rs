//! seccomp: the system calls that reach outside in ways that Landlock does not see.

use super::Role;
use anyhow::Result;
use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule, TargetArch,
};
use std::collections::BTreeMap;

/// The same on every architecture.
const FCHMODAT2: c_long = 452;
/// The version of Landlock from which it keeps signals inside.
const SCOPES_SIGNALS: i64 = 6;

const REFUSED: &[c_long] = &[
    SYS_connect,
    SYS_io_uring_setup,
    SYS_ptrace,
    SYS_process_vm_readv,
    SYS_process_vm_writev,
    SYS_process_madvise,
    SYS_pidfd_open,
    SYS_pidfd_getfd,
    SYS_pidfd_send_signal,
    SYS_bpf,
    SYS_perf_event_open,
    SYS_userfaultfd,
    SYS_unshare,
    SYS_setns,
    SYS_truncate,
    SYS_inotify_add_watch,
    SYS_fanotify_init,
    SYS_setpriority,
    SYS_ioprio_set,
    SYS_sched_setattr,
    SYS_sched_setscheduler,
    SYS_sched_setparam,
    // These would leave the process group, which is how a run is ended.
    SYS_setsid,
    SYS_setpgid,
    // What these make outlives the process.
    SYS_keyctl,
    SYS_add_key,
    SYS_request_key,
    SYS_shmget,
    SYS_shmat,
    SYS_shmctl,
    SYS_semget,
    SYS_semop,
    SYS_semtimedop,
    SYS_semctl,
    SYS_msgget,
    SYS_msgsnd,
    SYS_msgrcv,
    SYS_msgctl,
    SYS_mq_open,
    SYS_mq_unlink,
];
/// These would change any file of the user's. Tools make them, so they seem to succeed.
const IGNORED: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    FCHMODAT2,
    SYS_fchown,
    SYS_fchownat,
    SYS_utimensat,
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
];
/// Their flags lie in memory, where a filter cannot look. The C library falls back on the older calls.
const ABSENT: &[c_long] = &[SYS_clone3, SYS_openat2];

#[cfg(target_arch = "x86_64")]
mod old {
    use libc::*;
    pub const IGNORED: &[c_long] = &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
    pub const FORKS: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const OPEN: &[c_long] = &[SYS_open];
}
#[cfg(not(target_arch = "x86_64"))]
mod old {
    pub const IGNORED: &[libc::c_long] = &[];
    pub const FORKS: &[libc::c_long] = &[];
    pub const OPEN: &[libc::c_long] = &[];
}

pub fn objection() -> Option<&'static str> {
    // SAFETY: this only reads a flag of this process.
    let has_seccomp = unsafe { prctl(PR_GET_SECCOMP) } >= 0;
    (!has_seccomp || TargetArch::try_from(std::env::consts::ARCH).is_err())
        .then_some("this kernel has no seccomp filters")
}

/// An argument's number, and what holds of its low 32 bits.
type Test = (u8, SeccompCmpOp, c_int);

/// For each call, the cases in which the filter acts; always, if there are none.
#[derive(Default)]
struct Filter(BTreeMap<c_long, Vec<SeccompRule>>);

impl Filter {
    fn always(mut self, calls: &[c_long]) -> Self {
        self.0.extend(calls.iter().map(|&call| (call, Vec::new())));
        self
    }

    fn when(&mut self, call: c_long, all: &[Test]) -> Result<()> {
        let condition = |(argument, test, value): &Test| {
            SeccompCondition::new(*argument, SeccompCmpArgLen::Dword, test.clone(), u64::from(*value as u32))
        };
        self.0.entry(call).or_default().push(SeccompRule::new(all.iter().map(condition).collect::<Result<_, _>>()?)?);
        Ok(())
    }

    fn answer(self, error: c_int) -> Result<()> {
        let filter = SeccompFilter::new(
            self.0,
            SeccompAction::Allow,
            SeccompAction::Errno(error as u32),
            std::env::consts::ARCH.try_into()?,
        )?;
        Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
    }
}

/// Calls newer than this list are absent, and so are the x32 forms of all, whose numbers are far higher.
fn refuse_unknown_calls() -> Result<()> {
    let step = |code: u32, jf: u8, k: u32| seccompiler::sock_filter { code: code as u16, jt: 0, jf, k };
    Ok(seccompiler::apply_filter(&[
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JGT | BPF_K, 1, FCHMODAT2 as u32),
        step(BPF_RET | BPF_K, 0, SECCOMP_RET_ERRNO | ENOSYS as u32),
        step(BPF_RET | BPF_K, 0, SECCOMP_RET_ALLOW),
    ])?)
}

pub fn restrict(role: Role, landlock_version: i64) -> Result<()> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    let masked = |mask: c_int| MaskedEq(u64::from(mask as u32));
    let mut refused = Filter::default().always(REFUSED);
    // The driver listens on a socket of its own. One that is connected or unconnected for good can reach nothing.
    for call in [SYS_socket, SYS_socketpair] {
        refused.when(call, &[(0, Ne, AF_UNIX)])?;
        [SOCK_DGRAM, SOCK_RAW].into_iter().try_for_each(|kind| refused.when(call, &[(1, masked(0xf), kind)]))?;
    }
    for (call, flags) in old::OPEN.iter().map(|&call| (call, 1)).chain([(SYS_openat, 2)]) {
        refused.when(call, &[(flags, masked(O_ACCMODE | O_TRUNC), O_RDONLY | O_TRUNC)])?;
        refused.when(call, &[(flags, masked(O_ACCMODE), O_ACCMODE)])?;
    }
    [PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER]
        .into_iter()
        .try_for_each(|option| refused.when(SYS_prctl, &[(0, Eq, option)]))?;
    [CLONE_PARENT, CLONE_NEWUSER]
        .into_iter()
        .try_for_each(|flag| refused.when(SYS_clone, &[(0, masked(flag), flag)]))?;
    refused.when(SYS_prlimit64, &[(0, Ne, 0)])?;
    if landlock_version < SCOPES_SIGNALS {
        const F_SETOWN_EX: c_int = 15;
        const SET_SOCKET_OWNER: [c_int; 2] = [0x8901, 0x8902];
        let own = std::process::id() as c_int;
        for call in [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo] {
            refused.when(call, &[(0, Ne, own), (0, Ne, 0)])?;
        }
        [F_SETOWN, F_SETOWN_EX].into_iter().try_for_each(|command| refused.when(SYS_fcntl, &[(1, Eq, command)]))?;
        SET_SOCKET_OWNER.into_iter().try_for_each(|request| refused.when(SYS_ioctl, &[(1, Eq, request)]))?;
    }
    if role != Role::Tool {
        refused.when(SYS_clone, &[(0, masked(CLONE_THREAD), 0)])?;
        refused = refused.always(old::FORKS);
    }
    if role != Role::HostOnGpu {
        refused = refused.always(&[SYS_socket, SYS_memfd_create, SYS_memfd_secret, SYS_sched_setaffinity]);
    }
    refuse_unknown_calls()?;
    Filter::default().always(ABSENT).answer(ENOSYS)?;
    Filter::default().always(IGNORED).always(old::IGNORED).answer(0)?;
    refused.answer(EPERM)
}
