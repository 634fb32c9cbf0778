//! The order of games: G ≤ H unless some left option of G is ≥ H, or some right option of H is ≤ G.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::forms::{Form, Forms, Hand, Options, room_for_one};
use crate::base::{Result, broken};

/// A game whose options are canonical, though it may not be so itself.
pub struct Draft {
    options: Options,
    order: FxHashMap<[Form; 2], bool>,
}

/// A comparison that is under way. None of the first `tried` options refutes it.
struct Frame {
    pair: [Form; 2],
    tried: usize,
}

impl Draft {
    /// Stands for the draft in a comparison.
    pub const FORM: Form = Form(u32::MAX);

    pub fn new(options: &[Vec<Form>; 2]) -> Self {
        Self {
            options: Options::new(options),
            order: FxHashMap::default(),
        }
    }
}

impl Forms {
    #[inline]
    pub fn is_at_most(&mut self, low: Form, high: Form) -> Result<bool> {
        self.compare([low, high], None)
    }

    /// Whether the first is at least as good for a player as the second.
    #[inline]
    pub(super) fn is_as_good(
        &mut self,
        hand: Hand,
        [first, second]: [Form; 2],
        draft: Option<&mut Draft>,
    ) -> Result<bool> {
        match hand {
            Hand::Left => self.compare([second, first], draft),
            Hand::Right => self.compare([first, second], draft),
        }
    }

    /// The answer, if it takes no search.
    #[inline]
    fn known_order(&self, pair @ [low, high]: [Form; 2], draft: Option<&Draft>) -> Option<bool> {
        if pair.contains(&Draft::FORM) {
            return draft?.order.get(&pair).copied();
        }
        let [[low_left, low_right], [high_left, high_right]] = pair.map(|it| self.rough_stops(it));
        if low == high || low_left < high_right {
            return Some(true);
        }
        if low_left > high_left || low_right > high_right {
            return Some(false);
        }
        match (self.as_simple(low), self.as_simple(high)) {
            (Some(low), Some(high)) => Some(low.is_at_most(high)),
            _ => self.order.get(&pair).copied(),
        }
    }

    #[inline]
    fn compare(&mut self, pair: [Form; 2], draft: Option<&mut Draft>) -> Result<bool> {
        match self.known_order(pair, draft.as_deref()) {
            Some(holds) => Ok(holds),
            None => self.search_order(pair, draft),
        }
    }

    fn search_order(&mut self, pair: [Form; 2], mut draft: Option<&mut Draft>) -> Result<bool> {
        let mut frames: SmallVec<[Frame; 16]> = smallvec![Frame { pair, tried: 0 }];
        let mut holds = false;
        while let Some(frame) = frames.last_mut() {
            for form in frame.pair.into_iter().filter(|&it| it != Draft::FORM) {
                self.unfold(form)?;
            }
            match self.try_options(frame, draft.as_deref()) {
                Err(pair) => frames.push(Frame { pair, tried: 0 }),
                Ok(answer) => {
                    holds = answer;
                    let known = match &mut draft {
                        Some(draft) if frame.pair.contains(&Draft::FORM) => &mut draft.order,
                        _ => &mut self.order,
                    };
                    room_for_one(known, &self.budget)?;
                    known.insert(frame.pair, holds);
                    self.spend(1 + frame.tried as u64)?;
                    frames.pop();
                }
            }
        }
        Ok(holds)
    }

    /// The answer, or else the comparison that it waits for.
    fn try_options(&self, frame: &mut Frame, draft: Option<&Draft>) -> Result<bool, [Form; 2]> {
        let [low, high] = frame.pair;
        let has_draft = frame.pair.contains(&Draft::FORM);
        let options = |form: Form, hand| match draft {
            Some(draft) if form == Draft::FORM => draft.options.of(hand),
            None if form == Draft::FORM => broken("a comparison has lost its draft"),
            // Nobody need move in a number beside a game that is none. A draft may be one.
            _ if !has_draft && self.is_number(form) => &[],
            _ => self.unfolded(form).of(hand),
        };
        let lefts = options(low, Hand::Left).iter().map(|&it| [high, it]);
        let rights = options(high, Hand::Right).iter().map(|&it| [it, low]);
        for refutation in lefts.chain(rights).skip(frame.tried) {
            if self.known_order(refutation, draft).ok_or(refutation)? {
                return Ok(false);
            }
            frame.tried += 1;
        }
        Ok(true)
    }
}
