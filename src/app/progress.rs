//! The line on the terminal that shows long work going on, and warnings that come up meanwhile.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::base::{Budget, text};
use crate::report::{Look, render_diagnostic};

struct Line {
    is_busy: bool,
    is_shown: bool,
    /// Whether results have left the cursor in the middle of a line.
    is_blocked: bool,
}

static LINE: Mutex<Line> = Mutex::new(Line {
    is_busy: false,
    is_shown: false,
    is_blocked: false,
});

/// Standard error. Whether there are colours is settled before text gets here.
pub fn stderr() -> impl Write {
    anstream::AutoStream::always(std::io::stderr())
}

fn erased() -> MutexGuard<'static, Line> {
    let mut line = LINE.lock().unwrap_or_else(PoisonError::into_inner);
    if std::mem::take(&mut line.is_shown) {
        _ = write!(stderr(), "\r\x1b[K");
    }
    line
}

/// Writes to the terminal with the line out of the way.
pub fn around<T>(text: &[u8], write: impl FnOnce() -> T) -> T {
    let mut line = erased();
    line.is_blocked = text.last().is_some_and(|&last| last != b'\n');
    write()
}

fn while_busy<T>(is_busy: bool, work: impl FnOnce() -> T) -> T {
    let before = std::mem::replace(&mut erased().is_busy, is_busy);
    let result = work();
    erased().is_busy = before;
    result
}

#[cfg(unix)]
pub fn is_busy() -> bool {
    erased().is_busy
}

pub fn during<T>(work: impl FnOnce() -> T) -> T {
    while_busy(true, work)
}

/// For a wait on the user, which is no progress.
pub fn paused<T>(wait: impl FnOnce() -> T) -> T {
    while_busy(false, wait)
}

pub fn show(budget: &Budget, look: Look) {
    const AFTER: Duration = Duration::from_millis(500);
    let budget = budget.clone();
    let watch = move || {
        loop {
            std::thread::sleep(Duration::from_millis(125));
            let (mut line, progress) = (erased(), budget.progress());
            budget
                .take_notices()
                .iter()
                .for_each(|notice| _ = write!(stderr(), "{}", render_diagnostic(notice, look)));
            if line.is_busy && !line.is_blocked && look.screen.is_some() && progress.elapsed > AFTER
            {
                let (positions, seconds, size) = (
                    progress.positions,
                    progress.elapsed.as_secs(),
                    bytesize::ByteSize(progress.peak_memory),
                );
                let message = text!(
                    "searching: {positions} {positions|position|positions}, {seconds} s, {size}",
                    positions,
                    seconds,
                    size
                );
                line.is_shown = write!(stderr(), "{}", look.say(&message)).is_ok();
            }
        }
    };
    _ = std::thread::Builder::new()
        .stack_size(512 << 10)
        .spawn(watch);
}
