//! Reading commands, without blocking while a search goes on.

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Read},
    sync::mpsc::{self, TryRecvError},
    thread,
};

/// Room for the longest game that the rules allow, ten times over.
const MAX_LINE_BYTES: u64 = 1 << 20;
/// Commands that arrive during a search wait for its end, up to this many bytes of them.
const MAX_DEFERRED_BYTES: usize = 16 << 20;

type Reader = BufReader<Box<dyn Read + Send>>;

/// What reading gave.
pub(super) enum Event {
    Line(String),
    /// A line was too long, and was dropped.
    TooLong,
    End,
}

/// A thread that is lent the reader, waits for one line, and gives both back.
struct Waiter {
    lend: mpsc::Sender<Reader>,
    back: mpsc::Receiver<(Reader, Event)>,
}

pub(super) struct Input {
    /// `None` while the waiter has it.
    reader: Option<Reader>,
    waiter: Option<Waiter>,
    deferred: VecDeque<String>,
    deferred_bytes: usize,
    ended: bool,
}

impl Input {
    pub fn new(source: Box<dyn Read + Send>) -> Self {
        let reader = Some(BufReader::with_capacity(1 << 16, source));
        Self { reader, waiter: None, deferred: VecDeque::new(), deferred_bytes: 0, ended: false }
    }

    /// The next command to carry out: a deferred one, or else a new one.
    pub fn next(&mut self) -> Event {
        let Some(line) = self.deferred.pop_front() else { return self.wait() };
        self.deferred_bytes -= line.len();
        Event::Line(line)
    }

    /// Keeps a command for [`Self::next`], and says whether there was room.
    pub fn defer(&mut self, line: String) -> bool {
        let fits = self.deferred_bytes + line.len() <= MAX_DEFERRED_BYTES;
        if fits {
            self.deferred_bytes += line.len();
            self.deferred.push_back(line);
        }
        fits
    }

    /// Takes out the first deferred command that is `wanted`.
    pub fn recall(&mut self, wanted: impl Fn(&str) -> bool) -> Option<String> {
        let line = self.deferred.remove(self.deferred.iter().position(|line| wanted(line))?)?;
        self.deferred_bytes -= line.len();
        Some(line)
    }

    pub fn deferred(&self) -> impl Iterator<Item = &str> {
        self.deferred.iter().map(String::as_str)
    }

    /// Blocks until there is new input.
    pub fn wait(&mut self) -> Event {
        let event = match (&mut self.reader, &self.waiter) {
            _ if self.ended => Event::End,
            (Some(reader), _) => read_line(reader),
            (None, waiter) => {
                let returned = waiter.as_ref().and_then(|waiter| waiter.back.recv().ok());
                self.take_back(returned)
            }
        };
        self.ended = matches!(event, Event::End);
        event
    }

    /// New input, if there is some already.
    pub fn poll(&mut self) -> Option<Event> {
        if self.ended || self.reader.as_ref().is_some_and(|reader| reader.buffer().contains(&b'\n'))
        {
            return Some(self.wait());
        }
        if self.waiter.is_none() {
            self.waiter = Some(Waiter::spawn()?);
        }
        let waiter = self.waiter.as_ref()?;
        if let Some(reader) = self.reader.take() {
            let _ = waiter.lend.send(reader);
        }
        match waiter.back.try_recv() {
            Err(TryRecvError::Empty) => None,
            returned => Some(self.take_back(returned.ok())),
        }
    }

    fn take_back(&mut self, returned: Option<(Reader, Event)>) -> Event {
        let (reader, event) = returned.unzip();
        let event = event.unwrap_or(Event::End);
        (self.reader, self.ended) = (reader, matches!(event, Event::End));
        event
    }
}

impl Waiter {
    /// The thread is not joined: it may be blocked in a read that only the process's end will stop.
    fn spawn() -> Option<Self> {
        let (lend, readers) = mpsc::channel::<Reader>();
        let (give_back, back) = mpsc::channel();
        let wait = move || {
            for mut reader in readers {
                let event = read_line(&mut reader);
                let _ = give_back.send((reader, event));
            }
        };
        thread::Builder::new().name("uci-input".into()).spawn(wait).ok()?;
        Some(Self { lend, back })
    }
}

fn read_line(reader: &mut Reader) -> Event {
    let mut bytes = Vec::new();
    match reader.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) {
        Ok(0) | Err(_) => Event::End,
        Ok(len) if len as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") => {
            reader.skip_until(b'\n').map_or(Event::End, |_| Event::TooLong)
        }
        Ok(_) => {
            // Some shells put a byte-order mark before what they pipe.
            if bytes.starts_with("\u{FEFF}".as_bytes()) {
                bytes.drain(..3);
            }
            let lossy = |error: std::string::FromUtf8Error| {
                String::from_utf8_lossy(error.as_bytes()).into_owned()
            };
            Event::Line(String::from_utf8(bytes).unwrap_or_else(lossy))
        }
    }
}
