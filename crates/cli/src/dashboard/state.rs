//! What the dashboard knows, and what keys do to it.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use rokade_client::News;
use rokade_report::Tone;
use rokade_report::text::plain;
use rokade_runs::{Fleet, Run, RunDetail, RunId, Snapshot};

use crate::failure::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Control {
    Pause,
    Resume,
    Stop,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Effect {
    Quit,
    Control(Control, RunId),
}

#[derive(Default)]
pub(super) struct State {
    /// Where the coordinator is.
    pub place: String,
    pub colour: bool,
    pub fleet: Fleet,
    /// `None` until a list has been heard.
    pub runs: Option<Vec<Run>>,
    /// The run that has the screen, and what has been heard of it.
    pub open: Option<RunId>,
    pub detail: Option<RunDetail>,
    pub outage: Option<String>,
    /// The marker follows its run as the list changes.
    selected: Option<RunId>,
    /// The first of the active runs that is on screen, and the first of the recent ones.
    pub list_tops: [usize; 2],
    /// Seconds since 1970.
    pub now: i64,
    /// How far the open run is scrolled. Its view holds that within what there is.
    pub scroll: usize,
    /// The open run has only its lists on screen.
    pub zoomed: bool,
    /// The window is too small to show what a key would act on.
    pub cramped: bool,
    /// The run that is stopped if the next key is `y`.
    pub stopping: Option<RunId>,
    /// Shown until the next key.
    pub message: Option<(String, Tone)>,
}

impl State {
    pub fn new(place: String, open: Option<RunId>, colour: bool) -> Self {
        Self { place: plain(&place), open, selected: open, colour, ..Self::default() }
    }

    pub fn hear(&mut self, News { snapshot, outage }: News) {
        self.outage = outage;
        let Snapshot { fleet, runs, detail, .. } = snapshot;
        self.fleet = fleet;
        match detail {
            Some(detail) if Some(detail.run.id) == self.open => self.detail = Some(detail),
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
    fn target(&self) -> Option<&Run> {
        match self.open {
            Some(_) => Some(&self.detail.as_ref()?.run),
            None => self.runs.as_ref()?.get(self.cursor()?),
        }
    }

    /// A control is not kept for later, when it may no longer be wanted.
    fn send(&mut self, control: Control, id: RunId) -> Option<Effect> {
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
        // To its user, a run goes on while its successor does.
        let has_ended = self.target().is_some_and(|run| {
            run.state.has_ended()
                && run.next_stage().is_none()
                && (run.successor.is_none() || run.verdict.is_some())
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
