use std::io::{self, ErrorKind, Read, Write as _};
use std::os::fd::AsFd as _;
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionbio;

use super::Stream;

/// A child's three pipes, served by the calling thread without ever blocking on one.
pub(crate) struct Pipes {
    stdin: ChildStdin,
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    /// What the child's input had no room for yet.
    unsent: Vec<u8>,
    buffer: Vec<u8>,
}

impl Pipes {
    pub fn new(stdin: ChildStdin, stdout: ChildStdout, stderr: ChildStderr) -> io::Result<Self> {
        for pipe in [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()] {
            ioctl_fionbio(pipe, true)?;
        }
        let (stdout, stderr) = (Some(stdout), Some(stderr));
        Ok(Self { stdin, stdout, stderr, unsent: Vec::new(), buffer: vec![0; 64 << 10] })
    }

    /// Writes what fits now, and the rest during [`receive`](Self::receive).
    pub fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend_from_slice(bytes);
        match self.stdin.write(&self.unsent) {
            Ok(written) => drop(self.unsent.drain(..written)),
            Err(error) if is_passing(&error) => {}
            // Nobody reads. The caller learns that from the child's exit or silence.
            Err(_) => self.unsent.clear(),
        }
    }

    /// Waits up to `timeout`, and gives `sink` at most one piece of each output. Returns whether
    /// anything happened.
    pub fn receive(&mut self, timeout: Duration, mut sink: impl FnMut(Stream, &[u8])) -> bool {
        let pipes = [
            (self.stdout.as_ref().map(|pipe| pipe.as_fd()), PollFlags::IN),
            (self.stderr.as_ref().map(|pipe| pipe.as_fd()), PollFlags::IN),
            ((!self.unsent.is_empty()).then(|| self.stdin.as_fd()), PollFlags::OUT),
        ];
        let mut watched = [(); 3].map(|()| PollFd::new(&self.stdin, PollFlags::empty()));
        let mut count = 0;
        let places = pipes.map(|(pipe, flags)| {
            watched[count] = PollFd::from_borrowed_fd(pipe?, flags);
            count += 1;
            Some(count - 1)
        });
        let timeout = Timespec::try_from(timeout).unwrap_or_default();
        if poll(&mut watched[..count], Some(&timeout)).unwrap_or(0) == 0 {
            return false;
        }
        let [stdout, stderr, stdin] =
            places.map(|place| place.is_some_and(|place| !watched[place].revents().is_empty()));
        if stdout {
            sink(Stream::Stdout, read(&mut self.stdout, &mut self.buffer));
        }
        if stderr {
            sink(Stream::Stderr, read(&mut self.stderr, &mut self.buffer));
        }
        if stdin {
            self.send(&[]);
        }
        true
    }

    /// Whether the child's standard output has ended.
    pub fn is_closed(&self) -> bool {
        self.stdout.is_none()
    }
}

/// Reads once, and closes the pipe at its end.
fn read<'a>(pipe: &mut Option<impl Read>, buffer: &'a mut [u8]) -> &'a [u8] {
    match pipe.as_mut().map(|pipe| pipe.read(buffer)) {
        Some(Ok(count @ 1..)) => return &buffer[..count],
        Some(Err(error)) if is_passing(&error) => {}
        _ => *pipe = None,
    }
    &[]
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
