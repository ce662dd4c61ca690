//! The memory limit of this process's control group. `sysinfo` ignores `memory.high`, and finds no
//! limit at all if the memory controller is on only for a group above this one.

use std::fs;
use std::path::Path;

use procfs_core::process::MountInfo;
use procfs_core::{FromRead, ProcessCGroups};

/// The least limit of the group and of those above it, in bytes. `root` holds `proc` and `sys`.
pub(super) fn memory_limit(root: &Path) -> Option<u64> {
    let groups = ProcessCGroups::from_file(root.join("proc/self/cgroup")).ok()?;
    // One mount with an odd name must not hide the others.
    let mounts = fs::read(root.join("proc/self/mountinfo")).ok()?;
    let mounts = String::from_utf8_lossy(&mounts);
    let mounts = mounts.lines().filter_map(|line| MountInfo::from_line(line).ok());
    mounts.filter_map(|mount| limit_under(root, &mount, &groups)).min()
}

fn limit_under(root: &Path, mount: &MountInfo, groups: &ProcessCGroups) -> Option<u64> {
    let mut groups = groups.into_iter();
    let (group, files) = match mount.fs_type.as_str() {
        "cgroup2" => (groups.find(|it| it.hierarchy == 0)?, &["memory.max", "memory.high"][..]),
        "cgroup" if mount.super_options.contains_key("memory") => {
            let group = groups.find(|it| it.controllers.iter().any(|name| name == "memory"))?;
            (group, &["memory.limit_in_bytes"][..])
        }
        _ => return None,
    };
    let point = root.join(mount.mount_point.strip_prefix("/").ok()?);
    // "max" is no number, and no limit.
    let limit = |folder: &Path, file: &str| {
        fs::read_to_string(point.join(folder).join(file)).ok()?.trim().parse::<u64>().ok()
    };
    let folders = Path::new(&group.pathname).strip_prefix(&mount.root).ok()?.ancestors();
    folders.filter_map(|folder| files.iter().filter_map(|file| limit(folder, file)).min()).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    const V2: &str = "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw";

    fn limit(groups: &str, mounts: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        };
        write("proc/self/cgroup", groups);
        write("proc/self/mountinfo", mounts);
        files.iter().for_each(|(name, text)| write(&format!("sys/fs/cgroup/{name}"), text));
        memory_limit(root.path())
    }

    #[test]
    fn the_least_limit_of_a_group_and_its_ancestors_holds() {
        let files = [
            ("slurm/memory.max", "9000"),
            ("slurm/job/memory.max", "max"),
            ("slurm/job/memory.high", "5000"),
            ("slurm/job/step/memory.max", "7000"),
            ("slurm/other/memory.max", "1000"),
        ];
        assert_eq!(limit("0::/slurm/job/step", V2, &files), Some(5000));
        assert_eq!(limit("0::/slurm/job/step/task", V2, &files), Some(5000));
        assert_eq!(limit("0::/", V2, &[("memory.max", "4000")]), Some(4000));
        assert_eq!(limit("0::/", V2, &[("memory.max", "max")]), None);
    }

    #[test]
    fn a_container_on_version_1_has_its_group_at_the_top_of_the_mount() {
        let mounts = "1 0 0:1 /docker/a /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu\n\
                      2 0 0:2 /docker/a /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory";
        let files = [("memory/memory.limit_in_bytes", "3000")];
        assert_eq!(limit("2:cpu:/\n1:memory:/docker/a\n0::/", mounts, &files), Some(3000));
    }
}
