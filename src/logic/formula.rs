//! Builds terms and comparisons.
//!
//! What is more than a sum gets a variable with a definition. A comparison quantifies those
//! variables away, so a formula's only free variables are those that its maker asked for.

use super::atom::{BitOperator, Sign};
use super::store::{Definition, Formula, Logic, Meaning, Node};
use super::term::{Interval, Term, Var};

/// Working out a defined variable recurses this deep at most.
const DEEPEST: usize = 200;
/// A comparison's automaton recurses once for each of its variables.
const MOST_VARIABLES: usize = 200;
/// From here up, a remainder by a power of two is cheaper to take by its digits.
const LARGE_POWER: i128 = 16;

impl Logic {
    /// `a + weight * b`
    pub fn plus(&mut self, a: &Term, weight: i128, b: &Term) -> Term {
        match a.plus(weight, b) {
            Some(sum) if sum.parts.len() <= MOST_VARIABLES => sum,
            _ => self.lost(),
        }
    }

    pub fn add(&mut self, a: &Term, b: &Term) -> Term {
        self.plus(a, 1, b)
    }

    pub fn subtract(&mut self, a: &Term, b: &Term) -> Term {
        self.plus(a, -1, b)
    }

    pub fn times(&mut self, weight: i128, term: &Term) -> Term {
        self.plus(&Term::of(0), weight, term)
    }

    /// Rounded down. The divisor isn't 0.
    pub fn quotient(&mut self, term: &Term, divisor: i128) -> Term {
        if divisor < 0 {
            let negated = self.times(-1, term);
            return self.quotient(&negated, -divisor);
        }
        if let Some(n) = term.constant() {
            return Term::of(n.div_euclid(divisor));
        }
        if divisor == 1 {
            return term.clone();
        }
        let Interval { low, high } = self.interval(term);
        let interval = Interval {
            low: low.map(|n| n.div_euclid(divisor)),
            high: high.map(|n| n.div_euclid(divisor)),
        };
        self.define(Meaning::Quotient(term.clone(), divisor), interval)
    }

    /// With the sign of the divisor, which isn't 0.
    pub fn remainder(&mut self, term: &Term, divisor: i128) -> Term {
        let remainder = if divisor >= LARGE_POWER && divisor.count_ones() == 1 {
            self.bits(BitOperator::And, term, &Term::of(divisor - 1))
        } else {
            let quotient = self.quotient(term, divisor);
            self.plus(term, -divisor, &quotient)
        };
        if remainder.constant().is_none() {
            let far = divisor - divisor.signum();
            let [low, high] = [far.min(0), far.max(0)].map(|end| end - remainder.offset);
            let interval = Interval::between(low, high);
            self.remainders.insert(remainder.parts.clone(), interval);
        }
        remainder
    }

    pub fn bits(&mut self, operator: BitOperator, a: &Term, b: &Term) -> Term {
        let zero = Term::of(0);
        match (operator, a.constant(), b.constant()) {
            (_, Some(a), Some(b)) => Term::of(operator.apply(a, b)),
            (BitOperator::Xor, ..) if a == b => zero,
            _ if a == b => a.clone(),
            (BitOperator::And, ..) if *a == zero || *b == zero => zero,
            (_, Some(0), _) => b.clone(),
            (_, _, Some(0)) => a.clone(),
            _ => {
                let [a, b] = [a, b].map(|operand| self.name(operand));
                self.define(
                    Meaning::Bits(operator, a.min(b), a.max(b)),
                    Interval::default(),
                )
            }
        }
    }

    /// The term whose condition holds, or else `otherwise`. No two conditions hold at once.
    pub fn select(&mut self, mut cases: Vec<(Formula, Term)>, otherwise: Term) -> Term {
        cases.retain(|(condition, term)| *condition != Formula::FALSE && *term != otherwise);
        if let Some((_, sure)) = cases.iter().find(|case| case.0 == Formula::TRUE) {
            return sure.clone();
        }
        if cases.is_empty() {
            return otherwise;
        }
        let intervals = cases.iter().map(|case| self.interval(&case.1));
        let interval = intervals.fold(self.interval(&otherwise), Interval::hull);
        let some = self.any(cases.iter().map(|case| case.0));
        cases.push((!some, otherwise));
        self.define(Meaning::Cases(cases), interval)
    }

    pub fn choose(&mut self, condition: Formula, then: Term, otherwise: Term) -> Term {
        self.select(vec![(condition, then)], otherwise)
    }

    /// 1 if it holds, and else 0.
    pub fn indicator(&mut self, condition: Formula) -> Term {
        self.choose(condition, Term::of(1), Term::of(0))
    }

    pub fn min(&mut self, a: &Term, b: &Term) -> Term {
        let is_first = self.at_most(a, b);
        let least = self.choose(is_first, a.clone(), b.clone());
        let high = [a, b].map(|each| self.interval(each).high);
        if least != *a
            && least != *b
            && let Some(var) = least.as_var()
        {
            self.variables[var.0 as usize].interval.high = high.into_iter().flatten().min();
        }
        least
    }

    pub fn max(&mut self, a: &Term, b: &Term) -> Term {
        let is_first = self.at_most(b, a);
        let greatest = self.choose(is_first, a.clone(), b.clone());
        let low = [a, b].map(|each| self.interval(each).low);
        if greatest != *a
            && greatest != *b
            && let Some(var) = greatest.as_var()
        {
            self.variables[var.0 as usize].interval.low = low.into_iter().flatten().max();
        }
        greatest
    }

    pub fn abs(&mut self, term: &Term) -> Term {
        let negated = self.times(-1, term);
        self.max(term, &negated)
    }

    pub fn interval(&self, term: &Term) -> Interval {
        let offset = Interval::between(term.offset, term.offset);
        if let Some(&known) = self.remainders.get(&term.parts) {
            return offset.plus(1, known);
        }
        term.parts.iter().fold(offset, |sum, &(var, weight)| {
            sum.plus(weight, self.variables[var.0 as usize].interval)
        })
    }

    pub fn equal(&mut self, a: &Term, b: &Term) -> Formula {
        let mut difference = self.subtract(a, b);
        if difference.parts.first().is_some_and(|part| part.1 < 0) {
            difference = self.times(-1, &difference);
        }
        self.has_sign(difference, Sign::Zero)
    }

    pub fn is(&mut self, term: &Term, n: i128) -> Formula {
        self.equal(term, &Term::of(n))
    }

    pub fn at_most(&mut self, a: &Term, b: &Term) -> Formula {
        let difference = self.subtract(b, a);
        self.has_sign(difference, Sign::NotNegative)
    }

    pub fn less(&mut self, a: &Term, b: &Term) -> Formula {
        !self.at_most(b, a)
    }

    pub fn between(&mut self, low: &Term, term: &Term, high: &Term) -> Formula {
        let above = self.at_most(low, term);
        let below = self.at_most(term, high);
        self.and(above, below)
    }

    pub fn is_power_of_two(&mut self, term: &Term) -> Formula {
        let before = self.subtract(term, &Term::of(1));
        let common = self.bits(BitOperator::And, term, &before);
        let has_one_digit = self.is(&common, 0);
        let is_positive = self.less(&Term::of(0), term);
        self.and(is_positive, has_one_digit)
    }

    fn has_sign(&mut self, term: Term, sign: Sign) -> Formula {
        if let Some(n) = term.constant() {
            return Formula::of(sign.holds(n));
        }
        if let Some(conditions) = self.cases_with_sign(&term, sign) {
            return self.any(conditions);
        }
        let vars: Vec<Var> = term.parts.iter().map(|part| part.0).collect();
        let bare = self.intern(Node::Sign(term, sign));
        self.close(&vars, bare)
    }

    /// For a term that is a choice among constants, the conditions of those with this sign.
    fn cases_with_sign(&self, term: &Term, sign: Sign) -> Option<Vec<Formula>> {
        let [(var, weight)] = term.parts[..] else {
            return None;
        };
        let Meaning::Cases(cases) = &self.definition(var)?.meaning else {
            return None;
        };
        let mut conditions = Vec::new();
        for (condition, value) in cases {
            if sign.holds(Term::of(term.offset).plus(weight, value)?.constant()?) {
                conditions.push(*condition);
            }
        }
        Some(conditions)
    }

    /// Puts in the definitions of those variables that have one.
    fn close(&mut self, vars: &[Var], mut formula: Formula) -> Formula {
        for &var in vars.iter().rev() {
            if let Some(definition) = self.definition(var) {
                let both = self.and(definition.formula, formula);
                formula = self.exists(&[var], both);
            }
        }
        formula
    }

    fn name(&mut self, term: &Term) -> Var {
        if let Some(var) = term.as_var() {
            return var;
        }
        let interval = self.interval(term);
        self.define(Meaning::Alias(term.clone()), interval).parts[0].0
    }

    /// Each is a variable of its own, so that no two cancel.
    fn lost(&mut self) -> Term {
        let var = self.variable(Interval::default());
        self.variables[var.0 as usize].definition = Some(Definition {
            meaning: Meaning::Lost,
            formula: self.intern(Node::Lost(var)),
            depth: 0,
        });
        var.into()
    }

    fn depth(&self, meaning: &Meaning) -> usize {
        let of_var = |var| self.definition(var).map_or(0, |it| it.depth + 1);
        let of_term = |term: &Term| term.parts.iter().map(|part| of_var(part.0)).max();
        let deepest = match meaning {
            Meaning::Alias(term) | Meaning::Quotient(term, _) => of_term(term),
            Meaning::Bits(_, a, b) => Some(of_var(*a).max(of_var(*b))),
            Meaning::Cases(cases) => cases.iter().filter_map(|case| of_term(&case.1)).max(),
            Meaning::Lost => None,
        };
        deepest.unwrap_or(0)
    }

    fn define(&mut self, meaning: Meaning, interval: Interval) -> Term {
        if let Some(&var) = self.defined.get(&meaning) {
            return var.into();
        }
        let depth = self.depth(&meaning);
        if depth > DEEPEST {
            return self.lost();
        }
        // It has no definition yet, and so stays free in its own.
        let var = self.variable(interval);
        let formula = self.defining(var, &meaning);
        self.defined.insert(meaning.clone(), var);
        self.variables[var.0 as usize].definition = Some(Definition {
            meaning,
            formula,
            depth,
        });
        var.into()
    }

    fn defining(&mut self, var: Var, meaning: &Meaning) -> Formula {
        let own = Term::from(var);
        match meaning {
            Meaning::Alias(term) => self.equal(&own, term),
            Meaning::Quotient(term, divisor) => {
                let left_over = self.plus(term, -divisor, &own);
                self.between(&Term::of(0), &left_over, &Term::of(divisor - 1))
            }
            &Meaning::Bits(operator, a, b) => {
                let bare = self.intern(Node::Bits(operator, [a, b, var]));
                self.close(&[a, b], bare)
            }
            Meaning::Cases(cases) => {
                cases
                    .iter()
                    .fold(Formula::FALSE, |some, (condition, term)| {
                        let is_it = self.equal(&own, term);
                        let case = self.and(*condition, is_it);
                        self.or(some, case)
                    })
            }
            Meaning::Lost => self.intern(Node::Lost(var)),
        }
    }
}
