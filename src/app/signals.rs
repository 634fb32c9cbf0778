//! Ctrl-C, and the other ways of being told to stop.
//!
//! The job in hand is interrupted, so that it saves its table and ends its programs. Then the
//! process dies of the signal, since only that tells a shell to stop the loop around it.

use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use super::output;
use crate::base::Budget;

/// The signal that the process is to die of, or 0.
static RECEIVED: AtomicI32 = AtomicI32::new(0);
/// The same on every platform.
const SIGINT: i32 = 2;
/// The thread that listens only sets flags and removes files.
const STACK: usize = 256 << 10;
/// A shell reports death by a signal as this much more than the signal.
const SIGNAL_EXIT_BASE: i32 = 128;
/// The second look catches a write that blocked only after the signal came.
const BLOCKED_LOOKS: u32 = 2;

/// Whether something stronger than Ctrl-C has come, which ends a REPL too.
pub fn is_told_to_leave() -> bool {
    !matches!(RECEIVED.load(Relaxed), 0 | SIGINT)
}

/// For a REPL, where Ctrl-C stops only one line.
pub fn forget_ctrl_c() {
    _ = RECEIVED.compare_exchange(SIGINT, 0, Relaxed, Relaxed);
}

pub fn note_ctrl_c() {
    _ = RECEIVED.compare_exchange(0, SIGINT, Relaxed, Relaxed);
}

fn interrupt(budget: &Budget) {
    budget.interrupt();
    // A blocked write never looks at the budget.
    if (0..BLOCKED_LOOKS).any(|_| output::is_blocked()) {
        note_ctrl_c();
        die_if_signalled();
    }
}

pub fn die_if_signalled() {
    let signal = RECEIVED.load(Relaxed);
    if signal == 0 {
        return;
    }
    output::remove_drafts();
    #[cfg(unix)]
    {
        _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(SIGNAL_EXIT_BASE + signal);
}

fn heed(signal: i32, budget: &Budget) {
    if signal == SIGINT {
        note_ctrl_c();
        interrupt(budget);
    } else {
        RECEIVED.store(signal, Relaxed);
        interrupt(budget);
        leave_when_idle(budget);
    }
}

/// When a console is closed, Windows ends its programs as soon as their handlers return, or after
/// five seconds. Tokio's handler never returns, which leaves the time to save.
#[cfg(windows)]
pub fn watch(budget: &Budget) {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};

    /// What a closed terminal sends on Unix.
    const SIGHUP: i32 = 1;

    let runtime = tokio::runtime::Builder::new_current_thread().build();
    let (Ok(runtime), Ok(mut c), Ok(mut pause), Ok(mut close), Ok(mut shutdown)) = (
        runtime,
        ctrl_c(),
        ctrl_break(),
        ctrl_close(),
        ctrl_shutdown(),
    ) else {
        return;
    };
    let budget = budget.clone();
    let listen = async move {
        loop {
            let signal = tokio::select! {
                _ = c.recv() => SIGINT,
                _ = pause.recv() => SIGINT,
                _ = close.recv() => SIGHUP,
                _ = shutdown.recv() => SIGHUP,
            };
            heed(signal, &budget);
        }
    };
    let thread = std::thread::Builder::new().stack_size(STACK);
    _ = thread.spawn(move || runtime.block_on(listen));
}

#[cfg(unix)]
pub fn watch(budget: &Budget) {
    use signal_hook::consts::{SIGHUP, SIGTERM, SIGXFSZ};

    let mut watched = vec![SIGINT, SIGTERM, SIGXFSZ];
    if !ignores_hang_up() {
        watched.push(SIGHUP);
    }
    let Ok(mut signals) = signal_hook::iterator::Signals::new(watched) else {
        return;
    };
    let budget = budget.clone();
    let listen = move || {
        // Passing `ulimit -f` is then an error of the write, and no death.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            heed(signal, &budget);
        }
    };
    _ = std::thread::Builder::new().stack_size(STACK).spawn(listen);
}

/// The main thread leaves by itself, unless it is waiting for a line that may never come.
fn leave_when_idle(budget: &Budget) {
    const GLANCE: std::time::Duration = std::time::Duration::from_millis(10);
    /// So many in a row are a real wait, and no gap between two jobs.
    const IDLE_LOOKS: u32 = 20;

    let mut idle_looks = 0;
    while idle_looks < IDLE_LOOKS {
        // Each new job restarts the budget.
        budget.interrupt();
        std::thread::sleep(GLANCE);
        if super::progress::is_busy() {
            idle_looks = 0;
        } else {
            idle_looks += 1;
        }
    }
    die_if_signalled();
}

/// Whether the process was started by `nohup` or the like, which a handler would undo.
#[cfg(target_os = "linux")]
fn ignores_hang_up() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal_hook::consts::SIGHUP - 1) & 1 == 1)
}

/// Here only unsafe code could ask. But `nohup` also takes both outputs off the terminal.
#[cfg(all(unix, not(target_os = "linux")))]
fn ignores_hang_up() -> bool {
    use std::io::IsTerminal;
    !std::io::stdout().is_terminal() && !std::io::stderr().is_terminal()
}
