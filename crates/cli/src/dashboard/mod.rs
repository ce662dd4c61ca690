//! The full-screen dashboard. `state.rs` knows what keys do, `frame.rs` and its views what is
//! drawn, and `screen.rs` the terminal; this joins them to the coordinator.

mod charts;
mod frame;
mod overview;
mod run_view;
mod screen;
mod state;
mod style;
#[cfg(test)]
mod tests;

use std::pin::pin;

use ratatui::crossterm::event::Event;
use rokade_proto::v1;
use tokio::sync::{mpsc::unbounded_channel, watch};
use tonic::Code;

use self::screen::Screen;
use self::state::{Control, Effect, State};
use crate::failure::{Failure, Result};
use crate::link::{Link, News};
use crate::signals;

const RECENT_RUNS: u32 = 50;

/// For one run, or for all.
pub(crate) fn request(run: Option<u64>) -> v1::SnapshotRequest {
    v1::SnapshotRequest { run, recent: RECENT_RUNS }
}

/// Has the terminal until the user quits, and gives it back however it ends.
pub(crate) async fn run(link: &Link, open: Option<u64>, news: &watch::Sender<News>) -> Result {
    let unusable = |error| Failure::new(format!("cannot use the terminal: {error}"));
    let colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let (mut state, mut heard) = (State::new(link.place(), open, colour), news.subscribe());
    state.hear(heard.borrow_and_update().clone());
    let mut dismissal = pin!(signals::dismissal());
    let mut screen = Screen::enter().map_err(unusable)?;
    let (mut feed, mut fed) = (Box::pin(link.follow(request(open), news)), open);
    let ((controls, mut asked), (told, mut outcomes)) = (unbounded_channel(), unbounded_channel());
    let mut errands = pin!(async move {
        while let Some((what, id)) = asked.recv().await {
            let _ = told.send(control(link, what, id).await);
        }
    });
    loop {
        if fed != state.open {
            (feed, fed) = (Box::pin(link.follow(request(state.open), news)), state.open);
        }
        screen.draw(|frame| frame::draw(frame, &mut state)).map_err(unusable)?;
        tokio::select! {
            _ = heard.changed() => state.hear(heard.borrow_and_update().clone()),
            status = &mut feed => {
                if status.code() != Code::NotFound || state.open.is_none() {
                    return Err(status.into());
                }
                state.close();
                state.tell(Err(status.into()));
            }
            () = &mut errands => return Ok(()),
            Some(outcome) = outcomes.recv() => state.tell(outcome),
            event = screen.event() => {
                let Event::Key(key) = event.map_err(unusable)? else { continue };
                match state.press(key) {
                    Some(Effect::Quit) => return Ok(()),
                    Some(Effect::Control(what, id)) => drop(controls.send((what, id))),
                    None => {}
                }
            }
            () = &mut dismissal => return Ok(()),
        }
    }
}

/// Says what came of it.
async fn control(link: &Link, control: Control, id: u64) -> Result<String> {
    let (pause, stop) = (v1::PauseRunRequest { id }, v1::StopRunRequest { id });
    let run = match control {
        Control::Pause => link.call(async |client| client.runs().pause_run(pause).await).await?,
        Control::Stop => link.call(async |client| client.runs().stop_run(stop).await).await?,
        Control::Resume => {
            // Without a `serve`, only the command that waits for a run can play it.
            let attached = !link.server().await?.persistent;
            let request = v1::ResumeRunRequest { id, attached };
            link.call(async |client| client.runs().resume_run(request).await).await?;
            let advice = format!("Resumed. If nothing plays it, `rokade resume {id}` does.");
            return Ok(if attached { advice } else { format!("Run {id} is resumed.") });
        }
    };
    Ok(format!("Run {} is {}.", run.id, crate::report::Glance::of(&run).state))
}
