//! Choosing between values, comparing them, and reading and changing their items.

use crate::base::Span;
use crate::logic::{Attempt, Formula, Term};
use crate::program::{Conversion, Type, convert};

use super::run::{Run, Store, outside};
use super::value::{Item, Sym};

impl Run<'_> {
    /// `then` where the condition holds, and else `otherwise`.
    pub(super) fn merge(
        &mut self,
        condition: Formula,
        then: &Sym,
        otherwise: &Sym,
        span: &Span,
    ) -> Attempt<Sym> {
        self.logic.spend(1)?;
        let mut choose = |a: &Term, b: &Term| self.logic.choose(condition, a.clone(), b.clone());
        Ok(match (then, otherwise) {
            _ if condition == Formula::TRUE || then == otherwise => then.clone(),
            _ if condition == Formula::FALSE => otherwise.clone(),
            (Sym::Int(a), Sym::Int(b)) => Sym::Int(choose(a, b)),
            (Sym::Cell(a, b), Sym::Cell(c, d)) => Sym::Cell(choose(a, c), choose(b, d)),
            (Sym::List(a), Sym::List(b)) => {
                let mut items = Vec::new();
                for (a, b) in a.iter().zip(b.iter()) {
                    items.push(Item {
                        is_there: self.logic.either(condition, a.is_there, b.is_there),
                        value: self.merge(condition, &a.value, &b.value, span)?,
                    });
                }
                let shared = items.len();
                for (longer, when) in [(a, condition), (b, !condition)] {
                    items.extend(longer[shared..].iter().map(|item| Item {
                        is_there: self.logic.and(when, item.is_there),
                        value: item.value.clone(),
                    }));
                }
                Sym::of_items(items)
            }
            _ => return Err(outside(span)),
        })
    }

    /// Makes the store `then` where the condition holds, and leaves it as it is elsewhere.
    pub(super) fn merge_store(
        &mut self,
        condition: Formula,
        then: &Store,
        span: &Span,
    ) -> Attempt<()> {
        let mut merged = self.store.clone();
        for (field, then) in merged.fields.iter_mut().zip(&then.fields) {
            *field = self.merge(condition, then, field, span)?;
        }
        for (local, then) in merged.locals.iter_mut().zip(&then.locals) {
            // A local that one side lacks has gone out of scope.
            *local = match (then, &local) {
                (Some(then), Some(own)) => Some(self.merge(condition, then, own, span)?),
                _ => None,
            };
        }
        self.store = merged;
        Ok(())
    }

    pub fn length(&mut self, items: &[Item]) -> Term {
        self.places(items).pop().unwrap_or_default()
    }

    /// How many items are there before each of them, and then in all.
    fn places(&mut self, items: &[Item]) -> Vec<Term> {
        let mut places = vec![Term::of(0)];
        for (index, item) in items.iter().enumerate() {
            let more = self.logic.indicator(item.is_there);
            places.push(self.logic.add(&places[index], &more));
        }
        places
    }

    /// For each of the items, where it is the one at a place counted from 0.
    pub(super) fn picks(&mut self, items: &[Item], place: &Term) -> Attempt<Vec<Formula>> {
        self.logic.spend(items.len() as u64)?;
        let places = self.places(items);
        let pick = |(item, own): (&Item, &Term)| {
            let is_here = self.logic.equal(own, place);
            self.logic.and(item.is_there, is_here)
        };
        Ok(items.iter().zip(&places).map(pick).collect())
    }

    /// The item that is picked, where one is. `None` if none ever is.
    pub(super) fn picked(
        &mut self,
        items: &[Item],
        picks: &[Formula],
        span: &Span,
    ) -> Attempt<Option<Sym>> {
        let cases = picks
            .iter()
            .zip(items)
            .filter(|(pick, _)| **pick != Formula::FALSE);
        let mut cases: Vec<(Formula, &Sym)> =
            cases.map(|(pick, item)| (*pick, &item.value)).collect();
        let Some((_, last)) = cases.pop() else {
            return Ok(None);
        };
        let as_int = |(pick, value): &(Formula, &Sym)| match value {
            Sym::Int(term) => Some((*pick, term.clone())),
            _ => None,
        };
        if let (Sym::Int(last), Some(ints)) = (last, cases.iter().map(as_int).collect()) {
            return Ok(Some(Sym::Int(self.logic.select(ints, last.clone()))));
        }
        let mut value = last.clone();
        for (pick, case) in cases {
            value = self.merge(pick, case, &value, span)?;
        }
        Ok(Some(value))
    }

    /// The item at a place counted from 0, where there is one.
    pub fn item(&mut self, items: &[Item], place: usize, span: &Span) -> Attempt<Option<Sym>> {
        let picks = self.picks(items, &Term::of(place as i128))?;
        self.picked(items, &picks, span)
    }

    pub fn same(&mut self, a: &Sym, b: &Sym, span: &Span) -> Attempt<Formula> {
        self.logic.spend(1)?;
        Ok(match (a, b) {
            (Sym::Int(a), Sym::Int(b)) => self.logic.equal(a, b),
            (Sym::Cell(a, b), Sym::Cell(c, d)) => {
                let both = [self.logic.equal(a, c), self.logic.equal(b, d)];
                self.logic.all(both)
            }
            (Sym::Fixed(a), Sym::Fixed(b)) => Formula::of(a == b),
            (Sym::List(a), Sym::List(b)) => {
                let lengths = [self.length(a), self.length(b)];
                let mut all = self.logic.equal(&lengths[0], &lengths[1]);
                for place in 0..a.len().min(b.len()) {
                    let (Some(a), Some(b)) =
                        (self.item(a, place, span)?, self.item(b, place, span)?)
                    else {
                        continue;
                    };
                    let is_past_end = self.logic.at_most(&lengths[0], &Term::of(place as i128));
                    let is_same = self.same(&a, &b, span)?;
                    let agrees = self.logic.or(is_past_end, is_same);
                    all = self.logic.and(all, agrees);
                }
                all
            }
            _ => return Err(outside(span)),
        })
    }

    /// Whether a value's numbers are within its type, and within `bounds` if there are any.
    pub fn fits(&mut self, value: &Sym, ty: &Type, bounds: Option<&[Term; 2]>) -> Formula {
        match (value, ty) {
            (Sym::Int(n), _) if let Some([low, high]) = bounds => self.logic.between(low, n, high),
            (Sym::Int(_), Type::Int(None) | Type::Unknown) => Formula::TRUE,
            (Sym::Int(n), _) => {
                self.logic
                    .between(&ty.bounds().low.into(), n, &ty.bounds().high.into())
            }
            (Sym::Cell(col, row), Type::Cell(Some(size))) => {
                let sides = [(col, size.cols), (row, size.rows)];
                let both = sides
                    .map(|(n, most)| self.logic.between(&Term::of(1), n, &Term::of(most as i128)));
                self.logic.all(both)
            }
            (Sym::List(items), _) if let Some(item_type) = ty.item() => {
                items.iter().fold(Formula::TRUE, |all, item| {
                    let fits = self.fits(&item.value, item_type, bounds);
                    let is_fine = self.logic.or(!item.is_there, fits);
                    self.logic.and(all, is_fine)
                })
            }
            _ => Formula::TRUE,
        }
    }

    /// Fails where a list has a length that its type forbids.
    pub(super) fn check_length(&mut self, items: &[Item], ty: &Type, span: &Span) {
        let length = self.length(items);
        let fits = match ty {
            Type::Array(dimension, _) => self.logic.is(&length, dimension.len as i128),
            Type::List(Some(most), _) if items.len() > *most => {
                self.logic.at_most(&length, &Term::of(*most as i128))
            }
            _ => Formula::TRUE,
        };
        self.fail_if(!fits, span);
    }

    pub(super) fn convert(
        &mut self,
        value: Sym,
        how: &Conversion,
        to: &Type,
        span: &Span,
    ) -> Attempt<Sym> {
        if let Some(known) = value.known() {
            let Ok(converted) = convert(known, how, to) else {
                self.fail_if(Formula::TRUE, span);
                return Ok(Sym::placeholder(to));
            };
            self.logic.spend(converted.weight())?;
            return Ok(Sym::from(&converted));
        }
        Ok(match (how, &value, to) {
            (Conversion::Keep, ..) => value,
            (Conversion::Bound | Conversion::OnBoard, ..) => {
                let fits = self.fits(&value, to, None);
                self.fail_if(!fits, span);
                value
            }
            (Conversion::Fill(each), _, Type::Array(dimension, item)) => {
                self.logic.spend(dimension.len as u64)?;
                Sym::list(vec![self.convert(value, each, item, span)?; dimension.len])
            }
            (Conversion::Items(each), Sym::List(items), Type::Array(_, ty) | Type::List(_, ty)) => {
                self.check_length(items, to, span);
                let mut converted = Vec::new();
                for Item { is_there, value } in items.iter().cloned() {
                    let value = self.given(is_there, |run| run.convert(value, each, ty, span))?;
                    converted.push(Item { is_there, value });
                }
                Sym::of_items(converted)
            }
            _ => return Err(outside(span)),
        })
    }
}
