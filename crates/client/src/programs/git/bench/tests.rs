use super::stated_in;

#[test]
fn counts_are_read_as_people_and_code_hosts_write_them() {
    for message in [
        "Simplify\n\nBench: 1234567\n",
        "bench 1234567\r\n\r\nSigned-off-by: me",
        "BENCH : 1,234,567",
        "Bench: 1.234.567.",
        "Bench: 1_234_567",
        "Bench: 1’234’567",
        "Bench:\u{a0}1\u{202f}234\u{202f}567",
        "bench 1 234 567 nodes",
        "Bench: 12,34,567",
        "Tune LMR (bench=1234567).",
        "Tune LMR [bench 1234567]",
        "Tune LMR, bench 1234567 (#123)",
        "Merge main bench 1234567",
        "bench 1234567 passed STC",
        "**Bench:** 1234567",
        "__Bench__: `1234567`",
        "- Bench: **1234567**",
        "`bench 1234567`",
        "### Bench – 1234567",
        "| Bench | 1234567 |",
        "```\nElo   | 3.1 +- 2.2 (95%)\nBench | 1234567\n```",
        "New bench is 1234567",
        "Bench (depth 13): 1234567",
        "Bench: 7654321 -> 1234567",
        "Bench: 1234567 (was 7654321)",
        "Bench: 1\nBench: 1234567 nodes\nSpeeds bench up",
        "Two (#9)\n\n* One\n\nBench: 1\n\n* Two bench 1234567\n\n---------\n\nCo-authored-by: me",
        "Squashed commit of the following:\n\ncommit b\n\n    Bench: 1234567\n\ncommit a\n\n    Bench: 1",
        "Two (#9)\n\n* One\n\nBench: 1111111\n\n* Two\n\nTweak. Bench: 1234567",
        "Two (#9)\n\n* One\n\nBench: 1234567\n\n* Two\n\nIt had bench 7654321 before",
        "Bench: 1234567 Elo +3",
        "* One\n\nBench: 1111111\n\n* Two\n\nBench: 1234567 Elo +3",
        "Dev bench 1234567",
        "Main bench: 1234567",
        "search/bench: 1234567",
        "Tune\n\n  Bench: 1234567",
        "Bench: 7654321\nBench: 1234567 (after the rebase)",
        "Revert \"Tune (bench 1)\"\n\nBench: 1234567",
        "Bench: 1234567\nMaster bench: 7654321\nWithout the fix, bench 7654321",
    ] {
        assert_eq!(stated_in(message), Some(1_234_567), "{message}");
    }
    assert_eq!(stated_in("Bench: 1"), Some(1));
    assert_eq!(stated_in("Patch bench 2222 (#12)"), Some(2222));
}

#[test]
fn other_numbers_are_no_count() {
    for message in [
        "Make bench 3% faster",
        "Checked with bench 16 1 13",
        "bench: 16 1 13",
        "bench 128 256 13",
        "Tested with bench 1024 (hash)",
        "Bench: 3 Elo",
        "Old bench: 1234567",
        "bench: 1.5x faster",
        "Bench: 1.234 s",
        "Bench: 2500000 nps",
        "Fix bench (#1234)",
        "Fix bench #1234",
        "Use bench 13 (#1234)",
        "Merge branch bench-1234",
        "Run bench 2026-01-02",
        "Revert \"Tune (bench 1234567)\"",
        "OpenBench: 4021",
        "Bench: 99999999999999999999999",
        "Bench:\n12",
    ] {
        assert_eq!(stated_in(message), None, "{message}");
    }
}

#[test]
fn a_pasted_result_states_no_count_and_changes_none() {
    for result in [
        "Result  accepted\nDev     git:.#patch\n        commit 0123456789ab, bench 2222222\n\
         Base    git:.#master\n        commit ba9876543210, bench 1111111\n",
        "Base    x with Bench=1111111\n        options: Bench=1111111\nChange  Bench 1 -> 1111111",
        "Base git:.#master commit ba9876543210,\nbench 1111111, network a.nnue",
        "> commit ba9876543210,\n> bench 1111111",
        "Dev Branch\tpatch\nDev Bench\t2222222\nBase Branch\tmain\nBase Bench\t1111111",
        "Elo   | 3.1 +- 2.2 (95%)\nGames | N: 30000 W: 1 L: 1\nhttps://a.example/bench=1111111",
        "LLR: 2.95 (-2.94,2.94) <0.00,2.00>\nTotal: 30000 W: 1 L: 1\nbase_signature 1111111",
        "rokade sprt --dev-bench 2222222 --bench 1111111",
    ] {
        assert_eq!(stated_in(result), None, "{result}");
        for message in [format!("Bench: 1\n\n{result}"), format!("Patch (bench 1)\n\n{result}")] {
            assert_eq!(stated_in(&message), Some(1), "{message}");
        }
    }
    for quoted in [
        "```\nBench: 2\n```",
        "> Bench: 2",
        "ELO   | 3.1 +- 2.2 (95%)\nBENCH | 5555555",
        "* bench 9999999 with the old net",
        "    Bench: 2",
        "<!-- Bench: 2 -->",
        "<!--\nBench: 2\n-->",
        "Main bench: 2",
    ] {
        let listed = format!("Tune\n\n* A point\n\nBench: 1\n\n{quoted}");
        assert_eq!(stated_in(&listed), Some(1), "{listed}");
        assert_eq!(stated_in(&format!("Bench: 1\n\n{quoted}")), Some(1), "{quoted}");
    }
}
