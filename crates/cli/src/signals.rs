//! What asks this process to end.

use tokio_util::sync::CancellationToken;

/// Fires on Ctrl-C or SIGTERM. From this call on, the first no longer ends the process by itself;
/// a second does.
pub(crate) fn interruption() -> CancellationToken {
    let token = CancellationToken::new();
    let (fire, mut signals) = (token.clone(), Signals::listen());
    tokio::spawn(async move {
        signals.next().await;
        fire.cancel();
        signals.next().await;
        std::process::exit(130);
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

#[cfg(not(unix))]
struct Signals;

#[cfg(not(unix))]
impl Signals {
    fn listen() -> Self {
        Self
    }

    async fn next(&mut self) {
        if tokio::signal::ctrl_c().await.is_err() {
            std::future::pending::<()>().await;
        }
    }
}
