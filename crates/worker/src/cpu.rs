//! What this machine's CPU can do.

/// Under the names that runs know them by.
pub(crate) fn flags() -> Vec<String> {
    macro_rules! detected {
        ($has:ident: $($name:tt)*) => { vec![$(($name, std::arch::$has!($name))),*] };
    }
    #[cfg(target_arch = "x86_64")]
    let all = detected!(is_x86_feature_detected: "sse2" "sse3" "ssse3" "sse4.1" "sse4.2" "popcnt" "lzcnt"
        "bmi1" "bmi2" "avx" "avx2" "fma" "avxvnni" "avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl"
        "avx512vnni" "avx512vbmi" "avx512vbmi2");
    #[cfg(target_arch = "aarch64")]
    let all = detected!(is_aarch64_feature_detected: "neon" "dotprod" "i8mm" "sve" "sve2");
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let all: Vec<(&str, bool)> = detected!(none:);
    all.into_iter().filter(|&(_, has)| has).map(|(name, _)| name.replace('.', "")).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn runs_can_ask_for_each_flag() {
        let flags = super::flags();
        assert!(
            !flags.is_empty() && flags.iter().all(|it| rokade_runs::CPU_FLAGS.contains(&&**it)),
            "{flags:?}"
        );
    }
}
