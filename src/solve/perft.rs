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
    /// So many positions of a ply are expanded together, at most.
    const AT_A_TIME: usize = 128;
    let width = search.width();
    let mut brood = search.brood();
    let mut scratch = search.children();
    let mut waiting = Keys::of(start);

    let mut plies_open = vec![Ply { next: 0, end: 1 }];
    let mut count = 0;
    loop {
        let is_last = plies_open.len() as u64 == plies;
        let Some(ply) = plies_open.last_mut() else {
            return Ok(count);
        };
        if ply.next == ply.end {
            plies_open.pop();
            waiting.truncate(plies_open.last().map_or(0, |ply| ply.end));
            continue;
        }
        let positions =
            &waiting.words()[ply.next * width..ply.end.min(ply.next + AT_A_TIME) * width];
        // The moves of the last ply are counted, and not made.
        if is_last {
            count += search.machine.count_moves(positions, &mut scratch)?;
            ply.next += positions.len() / width;
            search.budget.spend((positions.len() / width) as u64)?;
            continue;
        }
        let taken = brood.of(search.machine, positions)?;
        ply.next += taken;
        search.budget.spend(taken as u64)?;
        let children = &brood.children;
        let next = waiting.len();
        waiting.reserve(children.len(), search.budget)?;
        waiting.push_all(children.words(), children.len());
        plies_open.push(Ply {
            next,
            end: waiting.len(),
        });
    }
}

/// The positions of one ply that are still to be expanded, among all that are waiting.
struct Ply {
    next: usize,
    end: usize,
}
