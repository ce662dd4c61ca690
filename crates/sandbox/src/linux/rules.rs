//! What the program gives up for good: capabilities, files, and system calls.

use std::collections::BTreeMap;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::{Context, Result};
use crate::plan::{Entry, Plan};

/// The first to let a file move between folders, as builds need.
const OLDEST: ABI = ABI::V2;
const NEWEST: ABI = ABI::V9;

/// Programs are told that the kernel lacks these, which they are used to.
const REFUSED: [libc::c_long; 12] = [
    // The account's keyrings are in no namespace.
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    // These take memory or disk that the watch would not see, or would see too late.
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_shmget,
    libc::SYS_msgget,
    libc::SYS_fallocate,
    // This makes calls that no filter sees.
    libc::SYS_io_uring_setup,
    // No engine needs so much of the kernel.
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
];
/// Other families, such as that of virtual machines, pass a network namespace by.
const FAMILIES: [i32; 4] = [libc::AF_UNIX, libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK];
/// On x86-64, each call has a second number with this bit.
const X32: libc::c_long = 0x4000_0000;

pub(super) fn impose(plan: &Plan) -> Result {
    // Root would otherwise get them all back from `exec`. The first number that is none ends it.
    // SAFETY: the call takes only numbers.
    let dropped = (0..64).take_while(
        |&it: &libc::c_ulong| unsafe { libc::prctl(libc::PR_CAPBSET_DROP, it, 0, 0, 0) } == 0,
    );
    if dropped.count() == 0 || nix::errno::Errno::last() != nix::errno::Errno::EINVAL {
        return Err("it cannot give up its capabilities".to_owned());
    }
    restrict_files(plan).context("it needs the Landlock of Linux 5.19 or later, turned on")?;
    refuse_calls().context("it needs seccomp filters")
}

/// Landlock also keeps the program from mounting, and from tracing the process that watches it.
fn restrict_files(plan: &Plan) -> std::result::Result<(), RulesetError> {
    let is_open = |entry: &Entry| {
        matches!(entry, Entry::Device | Entry::Writable | Entry::Overlaid | Entry::Scratch)
    };
    let open = plan.files.iter().filter(|(_, entry)| is_open(entry)).map(|(path, _)| path);
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(OLDEST))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()?
        .add_rules(path_beneath_rules(["/"], AccessFs::from_read(NEWEST)))?
        .add_rules(path_beneath_rules(open, AccessFs::from_all(NEWEST)))?
        .restrict_self()
        .map(drop)
}

fn refuse_calls() -> std::result::Result<(), seccompiler::Error> {
    let is_not = |family: i32| {
        SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, family as u64)
    };
    let other_family =
        SeccompRule::new(FAMILIES.into_iter().map(is_not).collect::<std::result::Result<_, _>>()?)?;
    let rules = REFUSED
        .map(|call| (call, Vec::new()))
        .into_iter()
        .chain([(libc::SYS_socket, vec![other_family])]);
    let rules: BTreeMap<_, _> =
        rules.flat_map(|(call, when)| [(call | X32, when.clone()), (call, when)]).collect();
    let refusal = SeccompAction::Errno(libc::ENOSYS as u32);
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        refusal,
        std::env::consts::ARCH.try_into()?,
    )?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}
