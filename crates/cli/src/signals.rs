//! What asks this process to end.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rokade_client::Temporary;
#[cfg(windows)]
use tokio::signal::windows;
use tokio_util::sync::CancellationToken;

/// The command listens for these itself, and will end in good order.
static HEEDS_INTERRUPTION: AtomicBool = AtomicBool::new(false);
static HEEDS_DISMISSAL: AtomicBool = AtomicBool::new(false);

/// Deletes the temporary files before a signal ends the process.
#[cfg(unix)]
pub(crate) fn clean_up_on_signals() {
    use libc::{SIGHUP, SIGINT, SIGTERM};
    let is_fatal = |&signal: &libc::c_int| {
        // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
        let action = unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            action
        };
        // What `nohup` or a shell has turned off stays off.
        action.sa_sigaction == libc::SIG_DFL
    };
    let fatal = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(is_fatal);
    let Ok(mut signals) = signal_hook::iterator::Signals::new(fatal) else { return };
    std::thread::spawn(move || {
        for signal in &mut signals {
            let heeded = if signal == SIGHUP { &HEEDS_DISMISSAL } else { &HEEDS_INTERRUPTION };
            if !heeded.load(Relaxed) {
                Temporary::remove_all(|| {
                    drop(signal_hook::low_level::emulate_default_handler(signal))
                });
            }
        }
    });
}

/// Fires on Ctrl-C or SIGTERM. From this call on, the first no longer ends the process by itself;
/// a second does.
pub(crate) fn interruption() -> CancellationToken {
    static TOKEN: std::sync::OnceLock<CancellationToken> = std::sync::OnceLock::new();
    TOKEN.get_or_init(listen).child_token()
}

fn listen() -> CancellationToken {
    let token = CancellationToken::new();
    let (fire, mut signals) = (token.clone(), Signals::listen());
    HEEDS_INTERRUPTION.store(true, Relaxed);
    tokio::spawn(async move {
        signals.next().await;
        fire.cancel();
        signals.next().await;
        Temporary::remove_all(|| std::process::exit(130));
    });
    token
}

/// Completes when the pipe or the terminal on stdout has gone, which a write would show only later.
pub(crate) async fn output_closed() {
    #[cfg(unix)]
    {
        use tokio::io::{Interest, unix::AsyncFd};
        // SAFETY: nothing in this program closes or replaces its standard output.
        let stdout = unsafe { AsyncFd::register_with_interest(std::io::stdout(), Interest::ERROR) };
        if let Ok(stdout) = stdout
            && stdout.ready(Interest::ERROR).await.is_ok()
        {
            return;
        }
    }
    std::future::pending().await
}

/// Fires on SIGHUP or SIGQUIT, which from this call on no longer end the process by themselves.
pub(crate) fn dismissal() -> impl Future<Output = ()> {
    #[cfg(unix)]
    let mut signals = {
        use tokio::signal::unix::SignalKind;
        Signals::of([SignalKind::hangup(), SignalKind::quit()])
    };
    HEEDS_DISMISSAL.store(true, Relaxed);
    async move {
        #[cfg(unix)]
        signals.next().await;
        #[cfg(not(unix))]
        std::future::pending::<()>().await;
    }
}

#[cfg(unix)]
struct Signals(Option<[tokio::signal::unix::Signal; 2]>);

#[cfg(unix)]
impl Signals {
    fn listen() -> Self {
        use tokio::signal::unix::SignalKind;
        Self::of([SignalKind::interrupt(), SignalKind::terminate()])
    }

    fn of(kinds: [tokio::signal::unix::SignalKind; 2]) -> Self {
        let [first, second] = kinds.map(|kind| tokio::signal::unix::signal(kind).ok());
        Self(first.zip(second).map(Into::into))
    }

    async fn next(&mut self) {
        let Some([first, second]) = &mut self.0 else { return std::future::pending().await };
        tokio::select! {
            _ = first.recv() => {}
            _ = second.recv() => {}
        }
    }
}

/// Windows gives a process a few seconds once its console is closed or the machine shuts down.
#[cfg(windows)]
struct Signals(
    Option<(windows::CtrlC, windows::CtrlBreak, windows::CtrlClose, windows::CtrlShutdown)>,
);

#[cfg(windows)]
impl Signals {
    fn listen() -> Self {
        use windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
        Self((|| {
            Some((ctrl_c().ok()?, ctrl_break().ok()?, ctrl_close().ok()?, ctrl_shutdown().ok()?))
        })())
    }

    async fn next(&mut self) {
        let Some((c, pause, close, shutdown)) = &mut self.0 else {
            return std::future::pending().await;
        };
        tokio::select! {
            _ = c.recv() => {}
            _ = pause.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    }
}
