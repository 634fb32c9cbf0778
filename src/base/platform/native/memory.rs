//! How much memory there is, and how much this process holds.

use std::sync::{LazyLock, OnceLock};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::pages::mapped_bytes;

/// Memory that is asked for is not held until it is written.
pub const PAGES_ARE_LAZY: bool = true;

/// The program's own code and stacks, which the limit on memory doesn't count.
pub const OVERHEAD: u64 = 24 << 20;

/// The greatest limit that can be kept.
pub const MOST_MEMORY: u64 = u64::MAX;

/// The bytes of this process that are in memory now.
pub fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

static HEAP: OnceLock<fn() -> u64> = OnceLock::new();

/// Hands in a count of the bytes on the Rust heap, for the sessions that are made from now on.
///
/// A limit on memory then leaves out what other threads take from another heap, such as Python's.
/// Only the first call counts.
pub fn count_heap_with(allocated: fn() -> u64) {
    _ = HEAP.set(allocated);
}

/// The readings that bound a library's memory from above.
pub fn gauges() -> Vec<fn() -> u64> {
    let asked_for = || HEAP.get().map_or(0, |heap| heap()) + mapped_bytes();
    match HEAP.get() {
        Some(_) => vec![resident_bytes, asked_for],
        None => vec![resident_bytes],
    }
}

/// Half of what the machine, the control group and `ulimit` allow.
pub fn default_memory_limit() -> u64 {
    /// A modest machine.
    const IF_UNKNOWN: u64 = 4 << 30;
    static LIMIT: LazyLock<u64> = LazyLock::new(|| available().unwrap_or(IF_UNKNOWN) / 2);
    *LIMIT
}

fn available() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let machine = Some(system.available_memory());
    [machine, control_group(&mut system), address_space()]
        .into_iter()
        .flatten()
        .filter(|&bytes| bytes > 0)
        .min()
}

/// The limit of this process's own group, or else of the root group.
fn control_group(system: &mut System) -> Option<u64> {
    let own = sysinfo::get_current_pid().ok().and_then(|pid| {
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
        system.process(pid)?.cgroup_limits()
    });
    let limits = own.or_else(|| system.cgroup_limits())?;
    Some(limits.total_memory)
}

/// What `ulimit` leaves for data.
#[cfg(unix)]
fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};

    /// The addresses that the stacks and heaps of a few threads take.
    const THREADS_SHARE: u64 = 512 << 20;
    let allowed = [Resource::As, Resource::Data]
        .into_iter()
        .filter_map(|resource| getrlimit(resource).current)
        .min()?;
    Some(allowed.saturating_sub(THREADS_SHARE).max(allowed / 4))
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}
