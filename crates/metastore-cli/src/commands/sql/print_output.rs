//! Where the lines of Flink's `print` tables go.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indicatif::ProgressBar;

/// Standard output, or standard error if the former is JSON. Progress is hidden during a write.
#[derive(Clone)]
pub(super) struct PrintOutput {
    progress: ProgressBar,
    uses_standard_error: bool,
    is_closed: Arc<AtomicBool>,
}

impl PrintOutput {
    pub(super) fn new(progress: ProgressBar, uses_standard_error: bool) -> Self {
        Self {
            progress,
            uses_standard_error,
            is_closed: Arc::default(),
        }
    }

    /// Whether a write failed because the reader has exited.
    pub(super) fn is_closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }
}

impl Write for PrintOutput {
    /// Standard output is line-buffered, and `lines` are whole, so nothing stays buffered.
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        let written = self.progress.suspend(|| match self.uses_standard_error {
            true => io::stderr().write_all(lines),
            false => io::stdout().write_all(lines),
        });
        let is_closed =
            (written.as_ref()).is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        self.is_closed.store(is_closed, Relaxed);
        written.map(|()| lines.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
