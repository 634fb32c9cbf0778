//! Counts the sequences of moves of one length.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::{Search, on_all_threads};
use crate::base::Result;

/// Enough starts for threads to share evenly.
const STARTS: usize = 2000;

pub fn perft(search: Search, root: &[u64], mut plies: u64) -> Result<u64> {
    let (width, mut children) = (search.width(), search.children());
    let mut starts = root.to_vec();
    while plies > 0 && (1..STARTS * width).contains(&starts.len()) {
        let mut next = Vec::new();
        for position in starts.chunks_exact(width) {
            search.budget.spend(1)?;
            children.of(search.machine, position)?;
            search.budget.grow(&mut next, children.words().len())?;
            next.extend_from_slice(children.words());
        }
        (starts, plies) = (next, plies - 1);
    }
    if plies == 0 || starts.is_empty() {
        return Ok((starts.len() / width) as u64);
    }
    let next = AtomicUsize::new(0);
    let counts = on_all_threads(search.budget, || {
        let mine =
            std::iter::from_fn(|| starts.chunks_exact(width).nth(next.fetch_add(1, Relaxed)));
        mine.map(|start| count_below(search, start, plies))
            .sum::<Result<u64>>()
            .inspect_err(|_| next.store(starts.len(), Relaxed))
    })?;
    Ok(counts.into_iter().sum())
}

fn count_below(search: Search, start: &[u64], plies: u64) -> Result<u64> {
    let (width, mut children) = (search.width(), search.children());
    // `floors` holds, for each ply, where its positions begin among those waiting.
    let (mut waiting, mut floors) = (start.to_vec(), vec![0]);
    let (mut count, mut expanded) = (0, 0);
    while let Some(&floor) = floors.last() {
        if floors.len() as u64 == plies {
            for position in waiting[floor..].chunks_exact(width) {
                children.of(search.machine, position)?;
                count += children.len() as u64;
                expanded += 1;
            }
            waiting.truncate(floor);
        }
        if waiting.len() == floor {
            floors.pop();
            continue;
        }
        let last = waiting.len() - width;
        children.of(search.machine, &waiting[last..])?;
        waiting.truncate(last);
        floors.push(last);
        search.budget.grow(&mut waiting, children.words().len())?;
        waiting.extend_from_slice(children.words());
        expanded += 1;
        if expanded >= 256 {
            search.budget.spend(std::mem::take(&mut expanded))?;
        }
    }
    Ok(count)
}
