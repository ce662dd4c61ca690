//! What the dashboard knows, and what keys do to it.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use rokade_proto::v1;

use crate::failure::Result;
use crate::link::News;
use crate::report::Tone;
use crate::terminal::plain;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Control {
    Pause,
    Resume,
    Stop,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Effect {
    Quit,
    Control(Control, u64),
}

#[derive(Default)]
pub(super) struct State {
    /// Where the coordinator is.
    pub place: String,
    pub colour: bool,
    pub fleet: v1::Fleet,
    /// `None` until a list has been heard.
    pub runs: Option<Vec<v1::Run>>,
    /// The run that has the screen, and what has been heard of it.
    pub open: Option<u64>,
    pub detail: Option<v1::RunDetail>,
    pub outage: Option<String>,
    /// The marker follows its run as the list changes.
    selected: Option<u64>,
    /// The first line of the list that is on screen.
    pub list_top: usize,
    /// How far the open run is scrolled. Its view holds that within what there is.
    pub scroll: usize,
    /// The open run has only its lists on screen.
    pub zoomed: bool,
    /// The window is too small to show what a key would act on.
    pub cramped: bool,
    /// The run that is stopped if the next key is `y`.
    pub stopping: Option<u64>,
    /// Shown until the next key.
    pub message: Option<(String, Tone)>,
}

impl State {
    pub fn new(place: String, open: Option<u64>, colour: bool) -> Self {
        Self { place: plain(&place), open, selected: open, colour, ..Self::default() }
    }

    pub fn hear(&mut self, News { snapshot, outage }: News) {
        self.outage = outage;
        let Some(v1::Snapshot { fleet, runs, detail, .. }) = snapshot else { return };
        self.fleet = fleet.unwrap_or_default();
        match detail {
            Some(detail) if detail.run.as_ref().map(|run| run.id) == self.open => {
                self.detail = Some(detail)
            }
            Some(_) => {}
            None => {
                self.runs = Some(runs);
                if self.selected.is_none() {
                    self.select(0);
                }
            }
        }
    }

    /// Shows what came of a control.
    pub fn tell(&mut self, outcome: Result<String>) {
        self.message = Some(match outcome {
            Ok(text) => (text, Tone::Good),
            Err(failure) => (plain(&failure.message), Tone::Bad),
        });
    }

    pub fn close(&mut self) {
        (self.open, self.detail, self.scroll, self.zoomed) = (None, None, 0, false);
    }

    /// The selected run's place, unless it has left the list.
    pub fn cursor(&self) -> Option<usize> {
        self.runs.iter().flatten().position(|run| Some(run.id) == self.selected)
    }

    /// The run that keys act on.
    fn target(&self) -> Option<&v1::Run> {
        match self.open {
            Some(_) => self.detail.as_ref()?.run.as_ref(),
            None => self.runs.as_ref()?.get(self.cursor()?),
        }
    }

    /// A control is not kept for later, when it may no longer be wanted.
    fn send(&mut self, control: Control, id: u64) -> Option<Effect> {
        self.message = Some(match self.outage {
            Some(_) => ("Not sent: the coordinator does not answer.".to_owned(), Tone::Bad),
            None => (
                format!("Asking to {} run {id}…", format!("{control:?}").to_lowercase()),
                Tone::Calm,
            ),
        });
        self.outage.is_none().then_some(Effect::Control(control, id))
    }

    pub fn press(&mut self, key: KeyEvent) -> Option<Effect> {
        if key.kind == KeyEventKind::Release {
            return None;
        }
        let (stopping, target) = (self.stopping.take(), self.target().map(|run| run.id));
        // To its user, a tune goes on while its verification does.
        let has_ended = self.target().is_some_and(|run| {
            run.state().has_ended()
                && (run.verification.is_none() || run.verdict() != v1::Verdict::Unspecified)
        });
        self.message = None;
        if key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT) {
            return (key.code == KeyCode::Char('c')).then_some(Effect::Quit);
        }
        if self.cramped {
            return (key.code == KeyCode::Char('q')).then_some(Effect::Quit);
        }
        if let Some(id) = stopping {
            let agreed = matches!(key.code, KeyCode::Char('y' | 'Y'));
            return self.send(Control::Stop, Some(id).filter(|_| agreed)?);
        }
        match key.code {
            KeyCode::Char('q') => return Some(Effect::Quit),
            KeyCode::Char('p' | 's') if has_ended => {
                self.message = Some((format!("Run {} has ended.", target?), Tone::Wary))
            }
            KeyCode::Char('p') => return self.send(Control::Pause, target?),
            KeyCode::Char('r') => return self.send(Control::Resume, target?),
            KeyCode::Char('s') => self.stopping = target,
            KeyCode::Up | KeyCode::Char('k') => self.go(-1),
            KeyCode::Down | KeyCode::Char('j') => self.go(1),
            KeyCode::PageUp => self.go(-8),
            KeyCode::PageDown | KeyCode::Char(' ') => self.go(8),
            KeyCode::Home | KeyCode::Char('g') => self.go(isize::MIN),
            KeyCode::End | KeyCode::Char('G') => self.go(isize::MAX),
            KeyCode::Enter | KeyCode::Right | KeyCode::Char('l') => {
                self.open = self.open.or(target)
            }
            KeyCode::Tab if self.open.is_some() => (self.zoomed, self.scroll) = (!self.zoomed, 0),
            KeyCode::Esc | KeyCode::Left | KeyCode::Backspace | KeyCode::Char('h') => self.close(),
            _ => {}
        }
        None
    }

    fn go(&mut self, by: isize) {
        match self.open {
            Some(_) => self.scroll = self.scroll.saturating_add_signed(by),
            None => self.select(self.cursor().map_or(0, |at| at.saturating_add_signed(by))),
        }
    }

    fn select(&mut self, place: usize) {
        let runs = self.runs.as_deref().unwrap_or_default();
        self.selected = runs.get(place).or(runs.last()).map(|run| run.id);
    }
}
