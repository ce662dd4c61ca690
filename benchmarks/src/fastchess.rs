//! The same matches, played by Rokade and by fastchess.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;
use std::{fs, thread};

use anyhow::{Result, ensure};
use rokade_arena::Book;
use tempfile::TempDir;

use crate::Args;
use crate::games::{CHANGE, move_times};
use crate::programs::{Programs, peer, stdout};
use crate::row::{Duel, Row};

/// Dev is our engine with one change. Both tools adjudicate by Rokade's defaults.
struct Match {
    /// Base's program. Without one, Rokade plays its embedded engine on both sides.
    base: Option<PathBuf>,
    nodes: u32,
    pairs: usize,
    cores: usize,
}

/// One tool's games, and its time from start to exit.
struct Played {
    pgn: String,
    seconds: f64,
}

pub fn embedded(programs: &Programs, args: &Args) -> Result<Vec<Row>> {
    let row = |games: Match| {
        let duel = Duel::median(args.rounds, || {
            Ok(games.play(programs)?.map(|played| 1.0 / played.seconds_a_move()).into())
        })?;
        let measure = format!("Moves a second against fastchess, {} nodes a move", games.nodes);
        Ok(duel.row(measure, 1e3, "k moves/s"))
    };
    Match::embedded(args)?.into_iter().map(row).collect()
}

pub fn embedded_alone(programs: &Programs, args: &Args) -> Result<Vec<Row>> {
    let row = |games: Match| {
        let rate = 1e-3 / games.by_rokade(programs)?.seconds_a_move();
        let measure = format!("Moves a second, {} nodes a move", games.nodes);
        Ok(Row::named(measure).speed(rate, "k moves/s"))
    };
    Match::embedded(args)?.into_iter().map(row).collect()
}

pub fn external_alone(programs: &Programs, args: &Args) -> Result<Vec<Row>> {
    let time = Match::quickest(programs, args).by_rokade(programs)?.seconds_a_move();
    let measure = "Time for a move between UCI engines that hardly search";
    Ok(vec![Row::named(measure).cost(time * 1e6, "µs")])
}

pub fn external(programs: &Programs, args: &Args) -> Result<Vec<Row>> {
    let (cores, stockfish) = (thread::available_parallelism()?.get(), peer("stockfish")?);
    let base = Some(stockfish.get_program().into());
    let against_stockfish = Match { base, nodes: 1000, pairs: args.scaled(200), cores };
    let [ours, theirs] = against_stockfish.play(programs)?.map(|played| played.games());
    let same = ours.iter().filter(|&(key, game)| theirs.get(key) == Some(game)).count();
    let plies: usize = ours.values().map(Vec::len).sum();

    // With the same games on both sides, the engines' part of the time is the same too.
    let quickest = Match::quickest(programs, args);
    let duel = Duel::median(args.rounds, || {
        let [ours, theirs] = quickest.play(programs)?;
        ensure!(ours.games() == theirs.games(), "the games differ, so their times do not compare");
        Ok((ours.seconds_a_move(), theirs.seconds_a_move()))
    })?;
    Ok(vec![
        Row::new(
            "Games of two UCI engines that equal fastchess's, move for move",
            format!("{same} of {}", theirs.len()),
            format!(
                "`rokade-engine` against Stockfish at 1000 nodes, {} plies a game",
                plies / ours.len()
            ),
        ),
        duel.row(
            "Time for a move between UCI engines that hardly search, against fastchess",
            1e-6,
            "µs",
        ),
    ])
}

impl Match {
    fn embedded(args: &Args) -> Result<[Self; 2]> {
        let cores = thread::available_parallelism()?.get();
        Ok([(100, 300), (1000, 60)].map(|(nodes, pairs_a_core)| Self {
            base: None,
            nodes,
            pairs: args.scaled(pairs_a_core) * cores,
            cores,
        }))
    }

    fn quickest(programs: &Programs, args: &Args) -> Self {
        Self { base: Some(programs.engine()), nodes: 1, pairs: args.scaled(400), cores: 1 }
    }

    /// By Rokade, and then by fastchess.
    fn play(&self, programs: &Programs) -> Result<[Played; 2]> {
        Ok([self.by_rokade(programs)?, self.by_fastchess(programs)?])
    }

    /// A scratch folder with the openings in `book.epd`.
    fn folder(&self, programs: &Programs) -> Result<TempDir> {
        let (scratch, mut epd) = (programs.scratch()?, Vec::new());
        Book::builtin().write_epd(&mut epd)?;
        let openings: Vec<_> =
            epd.split_inclusive(|&byte| byte == b'\n').take(self.pairs).collect();
        fs::write(scratch.path().join("book.epd"), openings.concat())?;
        Ok(scratch)
    }

    fn by_rokade(&self, programs: &Programs) -> Result<Played> {
        let (Self { nodes, pairs, cores, .. }, scratch) = (self, self.folder(programs)?);
        let (folder, data) = (scratch.path(), scratch.path().join("data"));
        let flags = format!("--nodes {nodes} --hash 1 --pairs {pairs} --cores {cores}");
        let mut ours = programs.rokade(
            &data,
            &format!("match --set {CHANGE} --book book.epd --order sequential {flags}"),
        );
        if let Some(base) = &self.base {
            ours.args([
                format!("--dev=uci:{}", programs.engine().display()),
                format!("--base=uci:{}", base.display()),
            ]);
        }
        let started = Instant::now();
        stdout(ours.current_dir(folder))?;
        let seconds = started.elapsed().as_secs_f64();
        Ok(Played { pgn: stdout(&mut programs.rokade(&data, "pgn 1"))?, seconds })
    }

    fn by_fastchess(&self, programs: &Programs) -> Result<Played> {
        let (Self { nodes, pairs, cores, .. }, scratch) = (self, self.folder(programs)?);
        let (folder, dev) = (scratch.path(), programs.engine());
        let base = self.base.as_ref().unwrap_or(&dev);
        let flags = format!(
            "-openings file=book.epd format=epd order=sequential -rounds {pairs} -repeat \
             -concurrency {cores} -pgnout file=games.pgn -resign movecount=3 score=600 \
             twosided=true -draw movenumber=34 movecount=8 score=20 -each nodes={nodes} option.Hash=1"
        );
        let mut theirs = peer("fastchess")?;
        theirs.args([
            "-engine",
            "name=dev",
            &format!("cmd={}", dev.display()),
            &format!("option.{CHANGE}"),
        ]);
        theirs.args(["-engine", "name=base", &format!("cmd={}", base.display())]);
        let started = Instant::now();
        stdout(theirs.args(flags.split_whitespace()).current_dir(folder))?;
        let seconds = started.elapsed().as_secs_f64();
        let theirs = Played { pgn: fs::read_to_string(folder.join("games.pgn"))?, seconds };
        ensure!(theirs.pgn.matches("[Result ").count() == 2 * pairs, "fastchess left games out");
        Ok(theirs)
    }
}

impl Played {
    fn seconds_a_move(&self) -> f64 {
        self.seconds / move_times(&self.pgn).len() as f64
    }

    /// Each game's moves and result, by its position and who had White.
    fn games(&self) -> BTreeMap<[String; 2], Vec<String>> {
        let game = |text: &str| {
            let (tags, moves) = text.split_once("\n\n").unwrap_or_default();
            let tag = |name: &str| {
                tags.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default()
            };
            let board = tag("[FEN ").split(' ').take(2).collect();
            let bare =
                moves.split('{').map(|part| part.split_once('}').map_or(part, |(_, rest)| rest));
            let words = bare.flat_map(str::split_whitespace).filter(|word| !word.ends_with('.'));
            ([board, tag("[White ").to_owned()], words.map(String::from).collect())
        };
        self.pgn.split("[Event ").skip(1).map(game).collect()
    }
}
