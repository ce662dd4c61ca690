use std::time::Duration;

use rokade_arena::{DrawRule, Limit, Player, ResignRule, TimeControl};
use rokade_engine::ParamSet;

fn clock(text: &str) -> Limit {
    Limit::Clock(text.parse().unwrap())
}

#[test]
fn time_controls_are_read_exactly_and_shown_plainly() {
    for (text, shown) in [
        ("10+0.1", "10+0.1"),
        ("40/10+0.1", "40/10+0.1"),
        (" 60 ", "60"),
        ("1:30+1", "90+1"),
        ("100.0+0", "100"),
        ("8.0+0.08s", "8+0.08"),
        ("tc=1:30s + 1s", "90+1"),
        ("inf/0.2+0.01", "0.2+0.01"),
        ("infinite/60", "60"),
        ("10+0.30000000000000004", "10+0.3"),
        ("0+.000000001", "0+0.000000001"),
    ] {
        let control: TimeControl = text.parse().unwrap();
        assert_eq!(control.to_string(), shown);
        assert_eq!(shown.parse(), Ok(control));
    }
}

#[test]
fn malformed_time_controls_are_refused() {
    let huge = "18446744073709551615:1";
    for text in
        ["", ".", "10+", "+1", "-1", "1e3", "inf", "0", "0/10", "1+2+3", "1,5", "9999999", huge]
    {
        assert!(text.parse::<TimeControl>().is_err(), "{text}");
    }
}

#[test]
fn a_limit_of_another_kind_is_refused_with_its_flag() {
    for (text, hint) in [
        ("N=25000", "give --nodes 25000"),
        ("D=8", "give --depth 8"),
        ("MT=100", "give --movetime 100"),
        ("st=0.25", "give --movetime 250"),
        ("0.1/move", "give --movetime 100"),
        ("inf", "give --nodes or --depth"),
        ("10ms", "as in 10+0.1"),
        ("1s:30", "as in 10+0.1"),
    ] {
        let error = text.parse::<TimeControl>().unwrap_err().to_string();
        assert!(error.contains(hint), "{error}");
    }
}

#[test]
fn a_slower_machine_gets_more_time_and_more_increment() {
    assert_eq!(clock("40/10+0.1").scaled(2.0), clock("40/20+0.2"));
    let virtual_clock = Limit::VirtualClock { control: "10+0.1".parse().unwrap(), nps: 1000 };
    assert_eq!(virtual_clock.scaled(2.0), virtual_clock);
    for factor in [0.0, -1.0, 1e-300, 1e300, f64::NAN, f64::INFINITY] {
        assert_eq!(clock("10+0.1").scaled(factor).validate(), Ok(()), "{factor}");
    }
}

#[test]
fn the_default_hash_grows_with_the_limit() {
    let endless = Limit::MoveTime(Duration::MAX);
    let limits = [Limit::Nodes(25_000), Limit::Depth(8), clock("10+0.1"), clock("60+0.6"), endless];
    assert_eq!(limits.map(|limit| limit.default_hash_mb()), [1, 1, 16, 64, 256]);
}

#[test]
fn players_that_cannot_play_are_refused() {
    let good = Player::new(ParamSet::default(), Limit::Nodes(1));
    assert_eq!(good.validate(), Ok(()));
    for limit in [Limit::Nodes(0), Limit::Depth(0), Limit::MoveTime(Duration::ZERO)] {
        assert!(Player { limit, ..good.clone() }.validate().is_err(), "{limit}");
    }
    assert!(Player { threads: 0, ..good.clone() }.validate().is_err());
    let error = Player { hash_mb: 0, ..good }.validate().unwrap_err().to_string();
    assert!(error.starts_with("the hash size in MB is 0, but must be from 1 to"), "{error}");
}

#[test]
fn only_one_thread_off_the_wall_clock_is_deterministic() {
    let player = Player::new(ParamSet::default(), Limit::Depth(3));
    assert!(player.is_deterministic());
    assert!(!Player { threads: 2, ..player.clone() }.is_deterministic());
    assert!(!Player { limit: clock("1"), ..player }.is_deterministic());
}

#[test]
fn adjudication_rules_round_trip_and_refuse_nonsense() {
    assert_eq!("3, 600".parse::<ResignRule>().unwrap().to_string(), "3,600");
    assert_eq!("34,8,20".parse::<DrawRule>().unwrap().to_string(), "34,8,20");
    for text in ["600", "0,600", "3,0", "3,-600", "3,600,1", "3,4000000000"] {
        assert!(text.parse::<ResignRule>().is_err(), "{text}");
    }
    assert!("34,0,20".parse::<DrawRule>().is_err());
}

#[test]
fn a_resign_rule_in_the_wrong_order_is_refused_with_the_right_one() {
    let error = "400,3".parse::<ResignRule>().unwrap_err().to_string();
    assert!(error.ends_with("as in 3,400"), "{error}");
    assert!(["60,50", "10,10"].iter().all(|text| text.parse::<ResignRule>().is_ok()));
}
