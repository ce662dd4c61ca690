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
use std::time::Duration;

use ratatui::crossterm::event::Event;
use rokade_client::{Connection, ErrorKind, News, Scope};
use rokade_report::Overview;
use rokade_runs::RunId;
use tokio::sync::{mpsc::unbounded_channel, watch};

use self::screen::Screen;
use self::state::{Control, Effect, State};
use crate::failure::{Failure, Result};
use crate::{machine, signals};

/// Has the terminal until the user quits, and gives it back however it ends.
pub(crate) async fn run(
    connection: &Connection,
    open: Option<RunId>,
    list: &Scope,
    news: &watch::Sender<News>,
) -> Result {
    let unusable = |error| Failure::new(format!("cannot use the terminal: {error}"));
    let colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let (mut state, mut heard) = (State::new(connection.place(), open, colour), news.subscribe());
    state.hear(heard.borrow_and_update().clone());
    let mut dismissal = pin!(signals::dismissal());
    let mut screen = Screen::enter().map_err(unusable)?;
    let follow = |open: Option<RunId>| {
        Box::pin(connection.follow(open.map_or_else(|| list.clone(), Scope::Run), news))
    };
    let (mut feed, mut fed) = (follow(open), open);
    let ((controls, mut asked), (told, mut outcomes)) = (unbounded_channel(), unbounded_channel());
    let mut controlling = pin!(async move {
        while let Some((what, id)) = asked.recv().await {
            let _ = told.send(control(connection, what, id).await);
        }
    });
    loop {
        if fed != state.open {
            (feed, fed) = (follow(state.open), state.open);
        }
        state.now = machine::now();
        screen.draw(|frame| frame::draw(frame, &mut state)).map_err(unusable)?;
        tokio::select! {
            // Ages go on while nothing else does.
            () = tokio::time::sleep(Duration::from_secs(1)) => {}
            _ = heard.changed() => state.hear(heard.borrow_and_update().clone()),
            error = &mut feed => {
                if error.kind != ErrorKind::NotFound || state.open.is_none() {
                    return Err(error.into());
                }
                state.close();
                state.tell(Err(error.into()));
            }
            () = &mut controlling => return Ok(()),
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
async fn control(connection: &Connection, control: Control, id: RunId) -> Result<String> {
    let run = match control {
        Control::Pause => connection.pause(id).await?,
        Control::Stop => connection.stop(id).await?,
        Control::Resume => {
            // Without a `serve`, only the command that waits for a run can play it.
            let attached = !connection.server().await?.persistent;

            connection.resume(id, attached).await?;
            let advice = format!("Resumed. If nothing plays it, `rokade resume {id}` does.");
            return Ok(if attached { advice } else { format!("Run {id} is resumed.") });
        }
    };
    Ok(format!("Run {} is {}.", run.id, Overview::of(&run).state))
}
