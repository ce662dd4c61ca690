//! The program's tree of files. What is not in it cannot be named, so the program can neither
//! connect to a socket nor change a mode elsewhere, which Landlock alone would allow.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use nix::NixPath;
use nix::errno::Errno;
use nix::mount::{MntFlags, MsFlags, mount, umount2};
use nix::unistd::{chdir, pivot_root};

use super::{Context, Result};
use crate::plan::{Entry, Plan};

/// Each takes some of the kernel's memory.
const MAX_SCRATCH_FILES: u32 = 65_536;
const NONE: Option<&str> = None;

pub(super) fn arrange(plan: &Plan) -> Result {
    stage(plan).context("this account may not mount in a user namespace; AppArmor or a filter of system calls may forbid it")?;
    for (number, (path, entry)) in plan.files.iter().enumerate() {
        place(path, entry, number).context(match entry {
            Entry::Processes => {
                "it cannot mount /proc, as when a container masks parts of that".to_owned()
            }
            Entry::Overlaid => "it cannot mount overlayfs in a user namespace".to_owned(),
            _ => format!("it cannot mount {}", path.display()),
        })?;
    }
    // The old root ends up on top of the new one, and is taken off.
    let enter = || {
        chdir("/new")?;
        pivot_root(".", ".")?;
        umount2(".", MntFlags::MNT_DETACH)?;
        chdir("/")
    };
    enter().context("it cannot change its root")
}

/// Makes a root that has the machine's in `/old`, the program's in `/new`, and its `/scratch`.
fn stage(plan: &Plan) -> io::Result<()> {
    mount(NONE, "/", NONE, MsFlags::MS_REC | MsFlags::MS_PRIVATE, NONE)?;
    // Any folder will do, as it is covered only until the root has changed.
    in_memory("/dev".as_ref(), "size=1m")?;
    ["old", "new", "scratch", "lower"]
        .iter()
        .try_for_each(|name| fs::create_dir(Path::new("/dev").join(name)))?;
    pivot_root("/dev", "/dev/old")?;
    chdir("/")?;
    in_memory("/new".as_ref(), "size=1m,mode=755")?;
    in_memory("/scratch".as_ref(), &format!("size={}m,nr_inodes={MAX_SCRATCH_FILES}", plan.disk_mb))
}

fn place(path: &Path, entry: &Entry, number: usize) -> io::Result<()> {
    let [old, new] =
        ["/old", "/new"].map(|top| Path::new(top).join(path.strip_prefix("/").unwrap_or(path)));
    let is_folder = old.is_dir() || matches!(entry, Entry::Scratch | Entry::Processes);
    new.parent().map(fs::create_dir_all).transpose()?;
    match entry {
        Entry::Link(target) => return std::os::unix::fs::symlink(target, &new),
        _ if new.exists() => {}
        _ if is_folder => fs::create_dir(&new)?,
        _ => drop(File::create(&new)?),
    }
    let scratch = |name: &str| -> io::Result<PathBuf> {
        let folder = PathBuf::from(format!("/scratch/{name}{number}"));
        fs::create_dir(&folder).map(|()| folder)
    };
    match entry {
        Entry::Hidden if is_folder => in_memory(&new, "size=1m,mode=755"),
        Entry::Hidden => {
            bind("/old/dev/null".as_ref(), &new).and_then(|()| make_read_only(&new, false))
        }
        Entry::Readable | Entry::Device => {
            bind(&old, &new).and_then(|()| make_read_only(&new, *entry == Entry::Device))
        }
        Entry::Writable => bind(&old, &new),
        Entry::Scratch => bind(&scratch("tmp")?, &new),
        Entry::Overlaid => {
            // The options cannot name a path that has a comma or a colon.
            bind(&old, "/lower".as_ref())?;
            let [upper, work] = [scratch("upper")?, scratch("work")?];
            let options = format!(
                "userxattr,lowerdir=/lower,upperdir={},workdir={}",
                upper.display(),
                work.display()
            );
            Ok(mount(Some("overlay"), &new, Some("overlay"), plain(), Some(&*options))?)
        }
        Entry::Processes => {
            Ok(mount(Some("proc"), &new, Some("proc"), plain() | MsFlags::MS_NOEXEC, NONE)?)
        }
        Entry::Link(_) => Ok(()),
    }
}

fn plain() -> MsFlags {
    MsFlags::MS_NOSUID | MsFlags::MS_NODEV
}

fn in_memory(folder: &Path, options: &str) -> io::Result<()> {
    Ok(mount(Some("tmpfs"), folder, Some("tmpfs"), plain(), Some(options))?)
}

fn bind(from: &Path, to: &Path) -> io::Result<()> {
    Ok(mount(Some(from), to, NONE, MsFlags::MS_BIND | MsFlags::MS_REC, NONE)?)
}

/// With all that is mounted beneath it, which a remount would leave out.
pub(super) fn make_read_only(path: &Path, with_devices: bool) -> io::Result<()> {
    let devices = if with_devices { 0 } else { libc::MOUNT_ATTR_NODEV };
    let attr_set = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID | devices;
    let change = libc::mount_attr { attr_set, attr_clr: 0, propagation: 0, userns_fd: 0 };
    // SAFETY: the call reads a C string and a `mount_attr` of the given size, which outlive it.
    let outcome = path.with_nix_path(|path| unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            &raw const change,
            size_of_val(&change),
        )
    })?;
    Ok(Errno::result(outcome).map(drop)?)
}
