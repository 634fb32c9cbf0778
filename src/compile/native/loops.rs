//! Loops: unrolled while they stay small, and metered when they may run long.

use super::flow::Label;
use super::int::{Int, NATURAL, between};
use super::{Lowered, Lowering};

/// Writes the code for one round of a loop. It is called once for a real loop, once for each round
/// that is unrolled, and not at all where no round can run.
pub type Body<'b, 'a, T> = &'b mut dyn FnMut(&mut Lowering<'a>, T) -> Lowered<()>;

/// The rounds of a loop that has no bound.
pub const ENDLESS: u128 = u128::MAX;

/// The most rounds to unroll. More would mostly be found too large, after the work of trying.
const UNROLLED_ROUNDS: u64 = 400;
/// The most instructions in one unrolled loop, so that it leaves room for others.
const UNROLLED_LOOP: usize = 3000;
/// The instructions for one mover past which no more is unrolled, so that compiling stays quick.
const UNROLLED_TOTAL: usize = 7000;
/// A loop that can't take more steps than this in a whole call is paid for in advance, and never
/// looks at the fuel.
const UNMETERED: u128 = 1 << 18;
/// So is one that can't take more than this each time. Bounds on rounds are loose, and in nested
/// loops they multiply, so paying for more would use up fuel that the code doesn't need.
const ALWAYS_UNMETERED: u128 = 1 << 8;
/// More than any fuel, and small enough to subtract from it without wrapping.
const DEAREST_ROUND: u64 = 1 << 62;

impl<'a> Lowering<'a> {
    /// A loop of at most `most` rounds, which the body leaves by a jump. The code after it is dead
    /// until the caller binds that jump's label.
    ///
    /// Every round is paid for. A short loop adds all its rounds to `cost`. A long one takes a
    /// round's cost from the fuel on each jump back, and adds only the last round, which makes
    /// no jump.
    pub fn repeat(
        &mut self,
        most: u128,
        body: &mut dyn FnMut(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        if !self.is_live {
            return Ok(());
        }
        let most = most.max(1);
        let outer_cost = std::mem::take(&mut self.cost);
        let outer_repeats = self.repeats;
        let repeats = outer_repeats.saturating_mul(most);

        // The head stays unsealed until the jump back is written.
        let head = self.b.create_block();
        self.leave_for(head);
        self.b.switch_to_block(head);
        self.position.enter_loop();
        self.repeats = repeats;
        self.step()?;
        body(self)?;
        debug_assert_eq!(self.repeats, repeats, "an inner loop is still open");

        let all_rounds = u128::from(self.cost).saturating_mul(most);
        if all_rounds > ALWAYS_UNMETERED && all_rounds.saturating_mul(outer_repeats) > UNMETERED {
            self.burn_fuel(self.cost);
        } else {
            self.cost = all_rounds as u64;
        }
        self.leave_for(head);
        self.b.seal_block(head);
        self.after_jump();
        self.charge(outer_cost);
        self.repeats = outer_repeats;
        Ok(())
    }

    /// Fails if there isn't that much.
    fn burn_fuel(&mut self, steps: u64) {
        let fuel = self.get(self.fuel, NATURAL);
        let left = self.minus(fuel, Int::known(steps.min(DEAREST_ROUND) as i64));
        self.checked(left, NATURAL);
        self.set(self.fuel, left);
    }

    /// Runs the body for each int of `low..=high`.
    ///
    /// Between constants, rounds are unrolled for as long as those so far suggest that all the rest
    /// will fit. What is left becomes a real loop.
    pub fn count_up(&mut self, mut low: Int, high: Int, body: Body<'_, 'a, Int>) -> Lowered<()> {
        let start = self.size();
        let mut rounds = 0;
        while let Some(next) = low.constant()
            && let Some(last) = high.constant()
        {
            if next > last || !self.is_live {
                return Ok(());
            }
            let rounds_left = last.abs_diff(next).saturating_add(1);
            if rounds_left > 1 && !self.unrolling_fits(start, rounds, rounds_left) {
                break;
            }
            self.step()?;
            body(self, low)?;
            let Some(next) = next.checked_add(1) else {
                return Ok(());
            };
            low = Int::known(next);
            rounds += 1;
        }
        self.counted_loop(low, high, body)
    }

    /// Whether the rounds that are left would fit, if each is like those written since `start`.
    fn unrolling_fits(&self, start: usize, rounds: usize, rounds_left: u64) -> bool {
        if rounds_left > UNROLLED_ROUNDS {
            return false;
        }
        // A round that writes nothing still counts as one instruction.
        let so_far = self.size() - start + rounds;
        let each = (so_far / rounds.max(1)).max(1);
        let more = each.saturating_mul(rounds_left as usize);
        let for_mover = self.size() - self.unrolled_from;
        so_far.saturating_add(more) <= UNROLLED_LOOP
            && for_mover.saturating_add(more) <= UNROLLED_TOTAL
    }

    /// The test is at the bottom, on the counter before it grows, so `high` may be `i64::MAX`.
    fn counted_loop(&mut self, low: Int, high: Int, body: Body<'_, 'a, Int>) -> Lowered<()> {
        let done = Label::default();
        let counter = self.variable(low);
        let is_empty = self.less(high, low);
        self.goto_if(is_empty, &done);
        let most = u128::from(high.high.abs_diff(low.low)) + 1;
        self.repeat(most, &mut |this| {
            let current = this.get(counter, between(low.low, high.high.max(low.low)));
            body(this, current)?;
            let goes_on = this.less(current, high);
            let next = this.plus(current, Int::ONE);
            this.set(counter, next);
            this.goto_unless(goes_on, &done);
            Ok(())
        })?;
        self.bind(&done);
        Ok(())
    }
}
