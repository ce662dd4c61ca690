//! Reads what an engine's `bench` prints, in all the ways that OpenBench accepts.

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Report {
    pub nodes: Option<u64>,
    pub nps: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Number(u64),
    Nodes,
    Nps,
    Word,
}

/// The last line that gives a figure wins. A search's `info` lines count only if no other does,
/// because a buffered stdout may come after a summary on stderr.
pub(super) fn parse(output: &str) -> Report {
    let (info, plain): (Vec<_>, Vec<_>) = (output.split(['\n', '\r']).rev())
        .partition(|line| line.starts_with("info ") && !line.starts_with("info string"));
    let mut report = Report::default();
    for line in plain.into_iter().chain(info) {
        let tokens = tokens(line);
        report.nodes = report.nodes.or_else(|| figure(&tokens, Token::Nodes));
        report.nps = report.nps.or_else(|| figure(&tokens, Token::Nps));
    }
    report
}

fn figure(tokens: &[Token], label: Token) -> Option<u64> {
    let number = |at: Option<usize>| match tokens.get(at?)? {
        Token::Number(number) => Some(*number),
        _ => None,
    };
    let (before, after) = (|at: usize| number(at.checked_sub(1)), |at: usize| number(Some(at + 1)));
    // Between two numbers, the rest of the line tells `1 nodes 2 nps` from `nodes 1 nps 2`.
    let labels = || (0..tokens.len()).filter(|&at| matches!(tokens[at], Token::Nodes | Token::Nps));
    let numbers_lead = labels().all(|at| before(at).is_some())
        && (labels().any(|at| after(at).is_none())
            || number(Some(0)).is_some()
            || number(tokens.len().checked_sub(1)).is_none());
    labels().filter(|&at| tokens[at] == label).find_map(|at| match numbers_lead {
        true => before(at),
        false => after(at).or_else(|| before(at)),
    })
}

fn tokens(line: &str) -> Vec<Token> {
    let line = line.to_ascii_lowercase();
    let (words, mut tokens) = (words(&line), Vec::new());
    let mut rest = &words[..];
    loop {
        let (token, length) = match rest {
            [] => return tokens,
            ["nodes", "per", "s" | "sec" | "second", ..] => (Token::Nps, 3),
            ["nodes", "s" | "sec" | "second", ..] => (Token::Nps, 2),
            ["nodes", "searched", ..] => (Token::Nodes, 2),
            ["nodes", ..] => (Token::Nodes, 1),
            ["nps", ..] => (Token::Nps, 1),
            [word, ..] => {
                let whole = word.split('.').next().unwrap_or_default().replace(GROUPING, "");
                (whole.parse().map_or(Token::Word, Token::Number), 1)
            }
        };
        tokens.push(token);
        rest = &rest[length..];
    }
}

const GROUPING: [char; 3] = [',', '_', '\''];

/// Runs of letters, and numbers such as `1,234.5`, without punctuation or a terminal's colours.
fn words(mut text: &str) -> Vec<&str> {
    let run = |text: &str, of: fn(&u8) -> bool| text.bytes().take_while(of).count();
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let mut end = first.len_utf8();
        if text.starts_with("\x1b[") {
            end = text.find(|c: char| c.is_ascii_alphabetic()).map_or(text.len(), |at| at + 1);
        } else if first.is_ascii_alphabetic() {
            end = run(text, u8::is_ascii_alphabetic);
            words.push(&text[..end]);
        } else if first.is_ascii_digit() {
            let digits = |from: usize| run(&text[from..], u8::is_ascii_digit);
            end = digits(0);
            while text[end..].starts_with(GROUPING) && digits(end + 1) == 3 {
                end += 4;
            }
            if text[end..].starts_with('.') && digits(end + 1) > 0 {
                end += 1 + digits(end + 1);
            }
            words.push(&text[..end]);
        }
        text = &text[end..];
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figures_are_found_in_any_case_and_punctuation() {
        for output in [
            "4712 nodes 95384 nps",
            "OVERALL:   4712 NODES    95384 NPS\r\n",
            "Bench: 39 ms, 4712 nodes, 95384.7 nps.",
            "4712 nodes 95384 nps 39 ms",
            "Nodes: 4712 NPS: 95384",
            "time=39 nodes=4712 nps=95384",
            "nps 95384 | nodes 4712 | took 2 s",
            "4,712 nodes searched, 95,384 nodes/second",
            "\x1b[1;32m4712\x1b[0m nodes – \x1b[32m95384\x1b[0m nps",
            "Time  : 39ms\nNodes : 4712\nNPS   : 95384\n",
            "Total time (ms) : 15\nNodes searched  : 4712\nNodes/second    : 95384\n",
            "1 nodes 2 nps\n4712 nodes 95384 nps\ninfo depth 1 nodes 5 nps 6 pv e2e4\nbye",
            "info depth 1 nodes 5 nps 6\ninfo string 4712 nodes 95384 nps",
        ] {
            assert_eq!(parse(output), Report { nodes: Some(4712), nps: Some(95384) }, "{output}");
        }
    }

    #[test]
    fn what_is_not_a_count_of_nodes_is_not_taken_for_one() {
        for output in ["", "nodes", "7 qnodes", "Nodes/second: 7", "99999999999999999999999 nodes"]
        {
            assert_eq!(parse(output).nodes, None, "{output}");
        }
    }

    #[test]
    #[ignore = "needs Debian's stockfish and ethereal-chess"]
    fn the_benches_of_real_engines_are_read() {
        for (line, label) in
            [("stockfish bench 16 1 4", "Nodes searched  :"), ("ethereal-chess bench 4", "Nodes :")]
        {
            let mut shell = std::process::Command::new("sh");
            let output = shell.args(["-c", &format!("/usr/games/{line} 2>&1")]).output().unwrap();
            let output = String::from_utf8(output.stdout).unwrap();
            let Report { nodes: Some(nodes), nps: Some(_) } = parse(&output) else {
                panic!("{output}");
            };
            assert!(output.contains(&format!("\n{label} {nodes}\n")), "{nodes} in {output}");
        }
    }
}
