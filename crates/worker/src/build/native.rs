//! The variables that have compilers build for this machine's CPU.

/// Cargo adds the first to a project's own flags. The others are left to a Makefile that chooses a
/// CPU itself, or whose own value they might replace.
pub(super) fn variables(makefile: &str) -> Vec<(&'static str, &'static str)> {
    // Fused arithmetic rounds differently, so it could change a bench from one worker to the next.
    let flags = match std::env::consts::ARCH {
        "x86_64" => Some("-march=native -ffp-contract=off"),
        "aarch64" => Some("-mcpu=native"),
        _ => None,
    };
    let lines = || makefile.lines().filter_map(|line| line.split('#').next());
    let chooses = lines().any(|line| {
        line.starts_with("include")
            || ["-march", "-mcpu", "-mavx", "native"].iter().any(|it| line.contains(it))
    });
    let is_default =
        |line: &str| ["?=", "ifndef", "ifdef", "ifeq", "ifneq"].iter().any(|it| line.contains(it));
    let is_free =
        |name: &&str| !chooses && !lines().any(|line| line.contains(name) && is_default(line));
    let of_c =
        ["CFLAGS", "CXXFLAGS"].into_iter().filter(is_free).filter_map(|name| Some((name, flags?)));
    [("CARGO_BUILD_RUSTFLAGS", "-Ctarget-cpu=native")].into_iter().chain(of_c).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_makefile_never_loses_a_flag_of_its_own() {
        for (makefile, expected) in [
            ("CFLAGS += -O3 # not native", &["CFLAGS", "CXXFLAGS"][..]),
            ("CFLAGS ?= -O3", &["CXXFLAGS"]),
            ("ifndef CXXFLAGS\nCXXFLAGS = -O3\nendif", &["CFLAGS"]),
            ("CFLAGS += -march=$(ARCH)", &[]),
            ("include flags.mk", &[]),
        ] {
            let names: Vec<_> = super::variables(makefile).into_iter().map(|it| it.0).collect();
            assert_eq!(names[1..], *expected, "{makefile}");
        }
    }
}
