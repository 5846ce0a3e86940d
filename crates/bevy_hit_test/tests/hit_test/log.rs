//! Keeps what is logged, for tests of warnings and errors.

use std::sync::{Mutex, Once};

use bevy::log::tracing_subscriber;

static LOG: Mutex<String> = Mutex::new(String::new());

struct LogWriter;

impl std::io::Write for LogWriter {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        LOG.lock().unwrap().push_str(&String::from_utf8_lossy(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

pub fn capture() {
    static CAPTURE: Once = Once::new();
    CAPTURE
        .call_once(|| tracing_subscriber::fmt().with_ansi(false).with_writer(|| LogWriter).init());
}

/// All tests share one log, so each must look for words of its own.
pub fn logged(words: &str) -> Vec<String> {
    LOG.lock().unwrap().lines().filter(|line| line.contains(words)).map(String::from).collect()
}
