//! The signals that stop a command that runs until it is stopped.

use anyhow::Result;

/// Installs the handlers at once, and returns a future that ends at SIGINT or SIGTERM.
#[cfg(unix)]
pub(crate) fn listen_for_signal() -> Result<impl Future> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub(crate) fn listen_for_signal() -> Result<impl Future> {
    Ok(tokio::signal::ctrl_c())
}
