//! The names of the tables.

/// From the strongest, which is the order in a name.
const LETTERS: &str = "QRBNP";

/// Every table with this many pieces, as in `KRPvKR`. The side with more men comes first, or else
/// the one with the stronger.
pub(super) fn of_size(pieces: u8) -> Vec<String> {
    let men = pieces - 2;
    let mut names = Vec::new();
    for weaker in 0..=men / 2 {
        let seconds = armies(weaker, LETTERS);
        for (index, first) in armies(men - weaker, LETTERS).iter().enumerate() {
            let seconds = &seconds[if 2 * weaker == men { index } else { 0 }..];
            names.extend(seconds.iter().map(|second| format!("K{first}vK{second}")));
        }
    }
    names
}

/// Every choice of `men` from `letters`, the strongest first.
fn armies(men: u8, letters: &str) -> Vec<String> {
    if men == 0 {
        return vec![String::new()];
    }
    let led_by = |(index, letter)| {
        armies(men - 1, &letters[index..]).into_iter().map(move |rest| format!("{letter}{rest}"))
    };
    letters.char_indices().flat_map(led_by).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_are_those_of_the_published_sets() {
        assert_eq!([3, 4, 5, 6, 7].map(|pieces| of_size(pieces).len()), [5, 30, 110, 365, 1001]);
        for name in ["KPPvKQ", "KQPvKRR", "KRBvKRP", "KNPPvKQR"] {
            assert!(of_size(name.len() as u8 - 1).contains(&name.to_owned()), "{name}");
        }
    }
}
