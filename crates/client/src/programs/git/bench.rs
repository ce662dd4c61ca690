//! The node count that a commit message states.

/// The last `Bench: N` in a message, in any case, with or without commas. Without a `:` or `=` the
/// number must end its line, as `bench 16 1 13` and `bench 3% faster` state no count.
pub(super) fn stated_in(message: &str) -> Option<u64> {
    let message = message.to_ascii_lowercase();
    message.rmatch_indices("bench").find_map(|(at, word)| {
        let line = message[at + word.len()..].lines().next()?;
        let number = line.trim_start_matches([' ', '\t', ':', '=']);
        let separator = &line[..line.len() - number.len()];
        let rest = number.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
        let rest_after_stop = rest.strip_prefix('.').unwrap_or(rest);
        let fits = match separator.contains([':', '=']) {
            true => !rest_after_stop.starts_with(|c: char| c.is_alphanumeric() || c == '%'),
            false => !separator.is_empty() && matches!(rest_after_stop.trim(), "" | "nodes" | ")"),
        };
        let starts_word = !message[..at].ends_with(char::is_alphanumeric);
        number[..number.len() - rest.len()]
            .replace(',', "")
            .parse()
            .ok()
            .filter(|_| fits && starts_word)
    })
}

#[cfg(test)]
mod tests {
    use super::stated_in;

    #[test]
    fn counts_are_read_as_people_write_them() {
        for (message, count) in [
            ("Simplify\n\nBench: 1234567\n", Some(1_234_567)),
            ("bench 1234567\r\n\r\nSigned-off-by: me", Some(1_234_567)),
            ("BENCH : 4,712,710", Some(4_712_710)),
            ("Tune LMR (bench=99).", Some(99)),
            ("Bench: 1\nBench: 2 nodes\nSpeeds bench up", Some(2)),
            ("Make bench 3% faster", None),
            ("Checked with bench 16 1 13", None),
            ("bench: 1.5x faster", None),
            ("OpenBench: 4021", None),
            ("Bench: 99999999999999999999999", None),
            ("Bench:\n12", None),
        ] {
            assert_eq!(stated_in(message), count, "{message}");
        }
    }
}
