//! Counts the sequences of moves of one length.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::keys::Keys;
use super::search::Search;
use crate::base::{Result, fork_join};

/// Enough starts for threads to share evenly.
const STARTS: usize = 2000;

pub fn perft(search: Search, root: &[u64], mut plies: u64) -> Result<u64> {
    let mut children = search.children();
    let mut starts = Keys::of(root);
    while plies > 0 && (1..STARTS).contains(&starts.len()) {
        let mut next = Keys::new(search.width());
        for position in starts.iter() {
            search.budget.spend(1)?;
            children.of(search.machine, position)?;
            next.reserve(children.len(), search.budget)?;
            next.push_all(children.words(), children.len());
        }
        starts = next;
        plies -= 1;
    }
    if plies == 0 || starts.is_empty() {
        return Ok(starts.len() as u64);
    }
    let next_start = AtomicUsize::new(0);
    let counts = fork_join(0..search.budget.threads(), |_| {
        let mut count = 0;
        while let Some(start) = starts.iter().nth(next_start.fetch_add(1, Relaxed)) {
            // After an error, the other threads take no more starts.
            count += count_below(search, start, plies)
                .inspect_err(|_| next_start.store(starts.len(), Relaxed))?;
        }
        Ok(count)
    });
    counts.into_iter().sum()
}

fn count_below(search: Search, start: &[u64], plies: u64) -> Result<u64> {
    const BETWEEN_REPORTS: u64 = 256;
    let mut children = search.children();
    let mut waiting = Keys::of(start);
    // For each ply, where its positions begin among those waiting.
    let mut floors = vec![0];
    let mut count = 0;
    let mut unreported = 0;
    while let Some(&floor) = floors.last() {
        // The moves of the last ply are counted, and not kept.
        if floors.len() as u64 == plies {
            for position in waiting.iter_from(floor) {
                children.of(search.machine, position)?;
                count += children.len() as u64;
                unreported += 1;
            }
            waiting.truncate(floor);
        }
        if waiting.len() == floor {
            floors.pop();
            continue;
        }
        children.of(search.machine, waiting.last())?;
        waiting.pop();
        floors.push(waiting.len());
        waiting.reserve(children.len(), search.budget)?;
        waiting.push_all(children.words(), children.len());
        unreported += 1;
        if unreported >= BETWEEN_REPORTS {
            search.budget.spend(std::mem::take(&mut unreported))?;
        }
    }
    Ok(count)
}
