use std::io;

use bismar_worker::Shutdown;

use crate::output::say;

/// The first Ctrl-C drains, and says `on_drain`. A second, or SIGTERM, stops.
pub fn watch(on_drain: &'static str) -> io::Result<Shutdown> {
    let (mut interrupt, mut terminate) = listeners()?;
    let shutdown = Shutdown::default();
    let Shutdown { drain, stop } = shutdown.clone();
    tokio::spawn(async move {
        let twice = async {
            interrupt.recv().await;
            say(on_drain);
            drain.cancel();
            interrupt.recv().await
        };
        tokio::select! {
            _ = twice => {}
            _ = terminate.recv() => {}
        }
        stop.cancel();
        drain.cancel();
    });
    Ok(shutdown)
}

#[cfg(unix)]
fn listeners() -> io::Result<(tokio::signal::unix::Signal, tokio::signal::unix::Signal)> {
    use tokio::signal::unix::{SignalKind, signal};
    Ok((signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?))
}

#[cfg(windows)]
fn listeners() -> io::Result<(tokio::signal::windows::CtrlC, tokio::signal::windows::CtrlClose)> {
    Ok((tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?))
}
