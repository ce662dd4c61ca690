//! Lengths and points of time, as flags give them.

use std::time::Duration;

use jiff::{Span, SpanRelativeTo, Timestamp};

/// Such as `90s` or `1h30m`.
pub(crate) fn duration(text: &str) -> Result<Duration, &'static str> {
    let exact = |span: Span| span.to_duration(SpanRelativeTo::days_are_24_hours()).ok();
    let duration = text.trim().parse().ok().and_then(exact).and_then(|it| it.try_into().ok());
    duration.ok_or("expected a number and s, m, h, d or w, such as 30d")
}

/// A duration from a second to a day, in which a bare number is of seconds.
pub(crate) fn timeout(text: &str) -> Result<Duration, &'static str> {
    let duration = text.trim().parse().map(Duration::from_secs).or_else(|_| duration(text));
    let sensible = duration.ok().filter(|it| (1..=86_400).contains(&it.as_secs()));
    sensible.ok_or("expected a time from 1s to 24h, such as 90s or 5m")
}

/// A duration from now, a time in RFC 3339, or `@` and seconds since 1970.
pub(crate) fn moment(text: &str) -> Result<Timestamp, &'static str> {
    let moment = match (text.trim().strip_prefix('@'), duration(text)) {
        (Some(seconds), _) => seconds.parse().ok().and_then(|it| Timestamp::from_second(it).ok()),
        (None, Ok(duration)) => Timestamp::now().checked_add(duration).ok(),
        (None, Err(_)) => text.trim().parse().ok(),
    };
    moment
        .ok_or("expected a duration such as 4h, a time such as 2030-01-31T07:00+01:00, or @SECONDS")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_timeout_may_lack_its_unit() {
        assert_eq!(["90", "90s", "1m30s"].map(timeout), [Ok(Duration::from_secs(90)); 3]);
        assert_eq!(duration("2w"), Ok(Duration::from_secs(14 * 86_400)));
        assert!(["30", "-1h", "1mo", ""].iter().all(|text| duration(text).is_err()));
        assert!(["0", "25h", "soon"].iter().all(|text| timeout(text).is_err()));
    }

    #[test]
    fn a_moment_is_never_guessed() {
        let forms = ["@1896069600", "2030-01-31T06:00:00Z", "2030-01-31T07:00+01:00"];
        assert_eq!(forms.map(|text| moment(text).unwrap().as_second()), [1_896_069_600; 3]);
        assert!(moment("4h").unwrap() > moment("239m").unwrap());
        let unclear = ["1896069600", "2030-01-31T07:00", "@99999999999999999", "999999w"];
        assert!(unclear.iter().all(|text| moment(text).is_err()));
    }
}
