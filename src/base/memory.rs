//! How much memory there is, and how much this process holds.

use std::sync::OnceLock;

use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

fn of_this_process<T>(read: impl FnOnce(&Process) -> Option<T>) -> Option<T> {
    let (pid, mut system) = (sysinfo::get_current_pid().ok()?, System::new().ok()?);
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
    read(system.process(pid)?)
}

/// The bytes of this process that are in memory now.
pub fn resident_bytes() -> u64 {
    of_this_process(|process| Some(process.memory())).unwrap_or(0)
}

/// Half of what the machine, the control group and `ulimit` allow.
pub fn default_limit() -> u64 {
    static LIMIT: OnceLock<u64> = OnceLock::new();
    *LIMIT.get_or_init(|| {
        const IF_UNKNOWN: u64 = 4 << 30;
        let Ok(mut system) = System::new() else {
            return IF_UNKNOWN / 2;
        };
        system.refresh_memory();
        let group = of_this_process(Process::cgroup_limits)
            .or_else(|| system.cgroup_limits())
            .map(|limits| limits.total_memory);
        let known = [Some(system.available_memory()), group, address_space()]
            .into_iter()
            .flatten();
        known.filter(|&bytes| bytes > 0).min().unwrap_or(IF_UNKNOWN) / 2
    })
}

/// What `ulimit` leaves once the stacks and heaps of a few threads have taken their addresses.
#[cfg(unix)]
fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    let soft = |resource: Resource| getrlimit(resource).current;
    let allowed = [Resource::As, Resource::Data]
        .into_iter()
        .filter_map(soft)
        .min()?;
    Some(allowed.saturating_sub(512 << 20).max(allowed / 4))
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}
