use std::time::Duration;

use super::memory::{Account, Ledger};
use super::{Budget, Limits};
use crate::base::Stop;
use crate::base::platform::WORK_BETWEEN_POLLS;

fn polling(time: Option<Duration>) -> Budget {
    let limits = Limits {
        time,
        ..Limits::default()
    };
    Budget::unwatched(limits, Account::of_library())
}

/// What stops a loop that runs from one poll to the next.
fn stop_of(budget: &Budget) -> Option<Stop> {
    (0..WORK_BETWEEN_POLLS).find_map(|_| budget.check().err()?.stop())
}

#[test]
fn with_no_watcher_checks_find_the_limit() {
    let budget = polling(None);
    assert_eq!(stop_of(&budget), None);
    assert!(budget.within(Duration::ZERO, || stop_of(&budget)).is_some());
    assert_eq!(stop_of(&budget), None);
}

#[test]
fn a_stopped_job_stays_stopped_until_the_next() {
    let budget = polling(Some(Duration::ZERO));
    assert_eq!(stop_of(&budget), Some(Stop::Time(Duration::ZERO)));
    assert!(budget.check().is_err());
    budget.restart(Limits::default());
    assert_eq!(stop_of(&budget), None);
    budget.interrupt();
    assert!(budget.check().is_err());
    assert_eq!(stop_of(&budget), Some(Stop::Interrupted));
}

#[test]
fn much_work_is_polled_at_once() {
    let budget = polling(None);
    budget.check().unwrap();
    let spent = budget.within(Duration::ZERO, || budget.spend(WORK_BETWEEN_POLLS));
    assert!(spent.is_err());
}

#[test]
fn what_is_taken_between_calls_is_the_callers() {
    let between = Ledger::InCall { callers: 100 }.paused(130);
    assert_eq!(between.own(900), 30);
    assert_eq!(between.resumed(900, 0).own(905), 35);
}

#[test]
fn what_is_freed_between_calls_may_be_answers_but_not_tables() {
    let between = Ledger::InCall { callers: 100 }.paused(130);
    assert_eq!(between.resumed(125, 20).own(125), 25);
    assert_eq!(between.resumed(40, 20).own(40), 20);
}

#[test]
fn the_command_counts_the_whole_process() {
    assert_eq!(Ledger::Process.paused(130).resumed(900, 0).own(900), 900);
}
