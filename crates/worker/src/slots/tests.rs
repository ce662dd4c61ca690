use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use rokade_arena::{Book, Limit, Player};
use rokade_runs::Assignment;

use super::*;

pub(super) fn task(run: u64, threads: usize, memory_mb: usize) -> Task {
    let player = Player { threads, hash_mb: 1, ..Player::new(Default::default(), Limit::Nodes(1)) };
    let conditions = Arc::new(Conditions {
        time_scale_permille: None,
        run,
        players: vec![player; 2],
        memory_mb: vec![memory_mb; 2],
        tuned: Vec::new(),
        book: Book::builtin(),
        opening_maker: None,
        soft_nodes: None,
        adjudication: Default::default(),
        single_games: false,
        transcripts: None,
        installed: Vec::new(),
    });
    let assignment = Assignment { players: [0, 1], ..Assignment::default() };
    Task { job: 1, conditions, assignment, job_pairs: Arc::default(), work: Arc::default() }
}

fn tasks(count: u64, threads: usize, memory_mb: usize) -> impl Iterator<Item = Task> {
    (0..count).map(move |index| {
        let mut task = task(1, threads, memory_mb);
        task.assignment.index = index;
        task
    })
}

fn slots(cores: u32, memory_mb: u64, play: Play) -> Slots {
    let config = Config::new(String::new(), cores, memory_mb);
    Slots::start_with(&config, &Background::default(), play).unwrap()
}

async fn results(slots: &Slots, count: usize) -> Vec<Result<u64, JobFailure>> {
    let mut all = Vec::new();
    while all.len() < count {
        slots.has_finished().await;
        all.extend(slots.take_finished().into_iter().map(|f| f.result.map(|pair| pair.index)));
    }
    all
}

#[tokio::test]
async fn a_panic_in_one_game_fails_its_pair_and_the_slot_plays_on() {
    let slots = slots(1, 64, |task, table, control| {
        assert!(task.assignment.index != 1, "a bug in the engine");
        task.play(table, control)
    });
    slots.push(tasks(3, 1, 1));
    assert_eq!(results(&slots, 3).await, [Ok(0), Err(JobFailure::new("a game panicked")), Ok(2)]);
}

#[tokio::test]
async fn pairs_never_take_more_cores_or_memory_than_there_are() {
    static NOW: AtomicUsize = AtomicUsize::new(0);
    static MOST: AtomicUsize = AtomicUsize::new(0);
    let slots = slots(8, 100, |_, _, _| {
        MOST.fetch_max(NOW.fetch_add(1, Relaxed) + 1, Relaxed);
        thread::sleep(Duration::from_millis(5));
        NOW.fetch_sub(1, Relaxed);
        Ok(Played::default())
    });
    for (threads, memory_mb, at_once) in [(3, 1, 2), (1, 16, 3)] {
        slots.push(tasks(24, threads, memory_mb));
        results(&slots, 24).await;
        assert!(MOST.swap(0, Relaxed) <= at_once);
    }
}

#[tokio::test]
async fn no_game_is_played_while_a_build_holds_the_cores() {
    static BUILDING: AtomicBool = AtomicBool::new(false);
    let slots = slots(3, 100, |_, _, _| {
        let before = BUILDING.load(Relaxed);
        thread::sleep(Duration::from_millis(3));
        if before || BUILDING.load(Relaxed) {
            Err(JobFailure::new("disturbed"))
        } else {
            Ok(Played::default())
        }
    });
    slots.push(tasks(60, 1, 1));
    let cores = slots.cores();
    for _ in 0..5 {
        thread::sleep(Duration::from_millis(2));
        let _held = cores.hold(usize::MAX, &Control::default()).unwrap();
        BUILDING.store(true, Relaxed);
        thread::sleep(Duration::from_millis(5));
        BUILDING.store(false, Relaxed);
    }
    assert!(results(&slots, 60).await.iter().all(Result::is_ok));
}
