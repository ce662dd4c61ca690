use std::io::{self, Read, Write as _};
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use super::Stream;

/// A piece of output. An empty one marks the end.
type Piece = (Stream, Vec<u8>);

/// A child's three pipes, each served by a thread, for systems that cannot poll them.
pub(crate) struct Pipes {
    input: Sender<Vec<u8>>,
    output: Receiver<Piece>,
    closed: bool,
}

impl Pipes {
    pub fn new(
        mut stdin: ChildStdin,
        stdout: ChildStdout,
        stderr: ChildStderr,
    ) -> io::Result<Self> {
        let (input, unsent) = mpsc::channel::<Vec<u8>>();
        let (pieces, output) = mpsc::sync_channel(16);
        thread::Builder::new()
            .spawn(move || unsent.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
        forward(stdout, Stream::Stdout, pieces.clone())?;
        forward(stderr, Stream::Stderr, pieces)?;
        Ok(Self { input, output, closed: false })
    }

    /// Queues `bytes` for the child's input.
    pub fn send(&mut self, bytes: &[u8]) {
        // If nobody reads, the caller learns that from the child's exit or silence.
        let _ = self.input.send(bytes.to_vec());
    }

    /// Waits up to `timeout`, and gives `sink` at most one piece of output. Returns whether
    /// anything happened.
    pub fn receive(&mut self, timeout: Duration, mut sink: impl FnMut(Stream, &[u8])) -> bool {
        match self.output.recv_timeout(timeout) {
            Ok((stream, bytes)) => {
                self.closed |= stream == Stream::Stdout && bytes.is_empty();
                sink(stream, &bytes);
                return true;
            }
            Err(RecvTimeoutError::Disconnected) => thread::sleep(timeout),
            Err(RecvTimeoutError::Timeout) => {}
        }
        false
    }

    /// Whether the child's standard output has ended.
    pub fn is_closed(&self) -> bool {
        self.closed
    }
}

fn forward(
    mut pipe: impl Read + Send + 'static,
    stream: Stream,
    pieces: SyncSender<Piece>,
) -> io::Result<()> {
    let mut buffer = vec![0; 64 << 10];
    let work = move || loop {
        let count = pipe.read(&mut buffer).unwrap_or(0);
        if pieces.send((stream, buffer[..count].to_vec())).is_err() || count == 0 {
            break;
        }
    };
    thread::Builder::new().spawn(work).map(drop)
}
