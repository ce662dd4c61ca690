use std::sync::mpsc;
use std::thread;

/// Beyond this, `sink` is what takes the time.
const MAX_THREADS: usize = 4;

/// Maps the chunks on a few threads, and hands the results to `sink` in order until it fails.
pub(super) fn map_in_order<T: Sync, U: Send, E>(
    chunks: &[T],
    map: impl Fn(&T) -> U + Sync,
    mut sink: impl FnMut(U) -> Result<(), E>,
) -> Result<(), E> {
    if let [chunk] = chunks {
        return sink(map(chunk));
    }
    let threads = thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS));
    let map = &map;
    thread::scope(|scope| {
        let start = |first| {
            let (sender, results) = mpsc::sync_channel(2);
            let mut share = chunks.iter().skip(first).step_by(threads);
            let work = move || share.try_for_each(|chunk| sender.send(map(chunk)).ok());
            // If the thread cannot start, its channel closes and the caller does its share.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
            results
        };
        let channels: Vec<_> = (0..threads).map(start).collect();
        let mut turns = chunks.iter().zip(channels.iter().cycle());
        turns.try_for_each(|(chunk, results)| sink(results.recv().unwrap_or_else(|_| map(chunk))))
    })
}
