//! Ends a sandbox that takes too much. Only a cgroup would let the kernel count the memory of
//! several processes, and few accounts have one of their own.

use std::fs;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::path::Path;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::statvfs::statvfs;
use nix::unistd::Pid;

use super::{Context, Result, tell};
use crate::plan::{Entry, Plan};

const LOOK_EVERY_MS: u8 = 100;
/// What a process holds that the kernel cannot read from a file again.
const MEMORY: [&str; 4] = ["RssAnon:", "RssShmem:", "VmSwap:", "VmPTE:"];

pub(super) struct Watch<'a> {
    plan: &'a Plan,
    /// A folder on a disk, with the megabytes and the files that were free there at first.
    disk: Option<(&'a Path, [u64; 2])>,
}

impl<'a> Watch<'a> {
    pub fn new(plan: &'a Plan) -> Result<Self> {
        let folder = plan.files.iter().find(|(_, entry)| **entry == Entry::Writable);
        let disk =
            folder.map(|(folder, _)| free(folder).map(|free| (&**folder, free))).transpose()?;
        Ok(Self { plan, disk })
    }

    /// Gives the program's wait status, or that of a killed one if it broke a limit.
    pub fn until_the_end_of(&self, program: Pid) -> Result<i32> {
        // SAFETY: the call takes only numbers.
        let handle = unsafe { libc::syscall(libc::SYS_pidfd_open, program.as_raw(), 0) };
        let handle = Errno::result(handle).context("it cannot watch the program")?;
        // SAFETY: that gave a new descriptor, which nothing else owns.
        let handle = unsafe { OwnedFd::from_raw_fd(handle as i32) };
        loop {
            let _ = poll(&mut [PollFd::new(handle.as_fd(), PollFlags::POLLIN)], LOOK_EVERY_MS);
            let mut status = 0;
            // Orphans are this process's to collect, but not without end.
            for _ in 0..self.plan.tasks {
                // SAFETY: the call writes one number.
                match unsafe { libc::waitpid(-1, &raw mut status, libc::WNOHANG) } {
                    ended if ended == program.as_raw() => return Ok(status),
                    ..=0 => break,
                    _ => {}
                }
            }
            if let Some(breach) = self.breach()? {
                // The report could otherwise wait behind the program's own output.
                let _ =
                    nix::sys::signal::kill(Pid::from_raw(-1), nix::sys::signal::Signal::SIGKILL);
                tell(&breach);
                return Ok(libc::SIGKILL);
            }
        }
    }

    fn breach(&self) -> Result<Option<String>> {
        let Plan { memory_mb, disk_mb, tasks: most_tasks, .. } = *self.plan;
        let (tasks, kilobytes) = usage()?;
        let scratch = statvfs("/dev/shm").context("it cannot measure its files")?;
        let written = (scratch.blocks() - scratch.blocks_free()) * scratch.fragment_size();
        if tasks > most_tasks {
            return Ok(Some(format!(
                "stopped for having more than {most_tasks} processes and threads"
            )));
        }
        if (kilobytes >> 10) + (written >> 20) > memory_mb {
            return Ok(Some(format!(
                "stopped for taking more than {memory_mb} MB of memory; --sandbox-memory allows more"
            )));
        }
        // The disk's own count takes in the files that are open but deleted, and costs nothing.
        let Some((folder, [megabytes, files])) = self.disk else { return Ok(None) };
        let ([megabytes_left, files_left], most) = (free(folder)?, disk_mb.min(megabytes / 4 * 3));
        Ok(if megabytes.saturating_sub(megabytes_left) > most {
            Some(format!(
                "stopped for taking more than {most} MB of disk; --sandbox-disk allows more"
            ))
        } else {
            (files_left < files / 4).then(|| "stopped for making too many files".to_owned())
        })
    }
}

fn free(folder: &Path) -> Result<[u64; 2]> {
    let disk = statvfs(folder).context("it cannot measure the disk")?;
    Ok([(disk.blocks_available() * disk.fragment_size()) >> 20, disk.files_available()])
}

/// The tasks in the sandbox, and their kilobytes.
fn usage() -> Result<(u64, u64)> {
    let (mut tasks, mut kilobytes) = (0, 0);
    for entry in fs::read_dir("/proc").context("it cannot list its processes")?.flatten() {
        if !entry.file_name().to_str().is_some_and(|id| id.parse::<u32>().is_ok_and(|id| id != 1)) {
            continue;
        }
        let own = status(&entry.path())?;
        tasks += field(&own, "Threads:").unwrap_or(0);
        let memory =
            |status: &str| MEMORY.iter().map(|name| field(status, name)).sum::<Option<u64>>();
        // A process whose first thread has ended shows its memory only in the others.
        let of_others = || {
            let threads = fs::read_dir(entry.path().join("task")).ok()?;
            threads.flatten().find_map(|thread| memory(&status(&thread.path()).ok()?))
        };
        kilobytes += memory(&own).or_else(of_others).unwrap_or(0);
    }
    Ok((tasks, kilobytes))
}

/// It is empty for a task that has gone.
fn status(task: &Path) -> Result<String> {
    match fs::read(task.join("status")) {
        Err(error) if matches!(error.raw_os_error(), Some(libc::ENOENT | libc::ESRCH)) => {
            Ok(String::new())
        }
        read => {
            Ok(String::from_utf8_lossy(&read.context("it cannot measure a process")?).into_owned())
        }
    }
}

fn field(status: &str, name: &str) -> Option<u64> {
    status.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}
