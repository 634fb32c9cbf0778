//! Proves a `sort` symmetry from the form of the rules, for every position at once.
//!
//! The rules are run on terms, with two states or two picked items exchanged and without. If the
//! normal forms agree, the symmetry is true. If they don't, nothing is known. The order of a sum's
//! terms or of an `and`'s operands can decide only whether the rules fail, never what they give.

mod run;
mod term;

use crate::program::tree::{
    Arithmetic, Comparison, Edit, EndResult, Expr, ExprKind, Family, Program, Statement,
    SymmetryKind, any_statement,
};
use crate::program::{Type, Value};
use run::{Pick, Run, World};
use term::{Head, Term, Terms};

pub fn is_evident(program: &Program, symmetry: &SymmetryKind) -> bool {
    // A guard with `stuck` depends on the order of the moves, and provisos aren't followed here.
    if program
        .families
        .iter()
        .any(|family| family.reads_stuck() || family.has_provisos())
    {
        return false;
    }
    let mut prover = Prover {
        program,
        terms: Terms::default(),
    };
    let proved = match symmetry {
        SymmetryKind::SortItems(field) => prover.ignores_order(*field),
        // Exchanges of neighbours give every order.
        SymmetryKind::SortFields(fields) => fields
            .windows(2)
            .try_for_each(|pair| prover.treats_alike(Exchange(pair[0], pair[1]))),
        SymmetryKind::Turn(..) | SymmetryKind::Block(_) => None,
    };
    proved.is_some()
}

/// Two numbers that change places.
#[derive(Clone, Copy)]
struct Exchange(usize, usize);

impl Exchange {
    const NONE: Self = Self(0, 0);

    fn of(self, number: usize) -> usize {
        match self {
            Self(a, b) if number == a => b,
            Self(a, b) if number == b => a,
            _ => number,
        }
    }
}

/// How the names are read in one run.
#[derive(Clone, Copy)]
struct Reading {
    sorted: Option<usize>,
    fields: Exchange,
    params: Exchange,
    picks: Exchange,
}

const PLAIN: Reading = Reading {
    sorted: None,
    fields: Exchange::NONE,
    params: Exchange::NONE,
    picks: Exchange::NONE,
};

/// The parameters of a move that number items of the sorted list: none, one, or two that differ.
#[derive(Default)]
struct Picking<'a> {
    slots: Vec<usize>,
    /// Whether the first is always the less, so that each pair comes in one order only.
    is_ordered: bool,
    /// The operands of the guard, but for one that says how the two differ.
    guard: Vec<&'a Expr>,
}

/// Each method gives `None` unless it has a proof.
struct Prover<'a> {
    program: &'a Program,
    terms: Terms,
}

impl Prover<'_> {
    fn ignores_order(&mut self, list: usize) -> Option<()> {
        let reading = Reading {
            sorted: Some(list),
            ..PLAIN
        };
        self.ends(reading)?;
        for family in &self.program.families {
            let meaning = self.meaning(family, reading)?;
            let is_ordered = picking(self.program, family, Some(list))?.is_ordered;
            // A pair that comes in one order only must do the same as it would in the other.
            let exchanged = Reading {
                picks: Exchange(0, 1),
                ..reading
            };
            if is_ordered && self.meaning(family, exchanged)? != meaning {
                return None;
            }
        }
        Some(())
    }

    /// Each move of the exchanged position must be the image of some move of the position itself.
    fn treats_alike(&mut self, fields: Exchange) -> Option<()> {
        let exchanged = Reading { fields, ..PLAIN };
        if self.ends(exchanged)? != self.ends(PLAIN)? {
            return None;
        }
        let mut moves = Vec::new();
        for family in &self.program.families {
            moves.push(self.meaning(family, PLAIN)?);
            for b in 0..family.params.len() {
                for a in 0..b {
                    let params = Exchange(a, b);
                    moves.push(self.meaning(family, Reading { params, ..PLAIN })?);
                }
            }
        }
        for family in &self.program.families {
            if !moves.contains(&self.meaning(family, exchanged)?) {
                return None;
            }
        }
        Some(())
    }

    fn start(&mut self, reading: Reading) -> Option<Run<'_>> {
        let fields = (0..self.program.fields.len())
            .map(|field| self.terms.leaf(Head::Field(reading.fields.of(field))));
        let world = World {
            fields: fields.collect::<Option<_>>()?,
            ..World::default()
        };
        Some(Run {
            terms: &mut self.terms,
            world,
            sorted: reading.sorted,
            loops: 0,
        })
    }

    /// The conditions and results in order. Neighbours with one result count as one end.
    fn ends(&mut self, reading: Reading) -> Option<Vec<[Term; 2]>> {
        let mut ends: Vec<[Term; 2]> = Vec::new();
        for end in &self.program.ends {
            let mut run = self.start(reading)?;
            let condition = run.term(&end.condition)?;
            let (name, operands) = match &end.result {
                EndResult::Wins(player) => ("wins", vec![run.term(player)?]),
                EndResult::Loses(player) => ("loses", vec![run.term(player)?]),
                EndResult::Draw => ("draw", Vec::new()),
                EndResult::Scores(player, points) => {
                    ("scores", vec![run.term(player)?, run.term(points)?])
                }
            };
            let name = self.terms.leaf(Head::Const(name.into()))?;
            let result = self
                .terms
                .make(Head::Tuple, [vec![name], operands].concat())?;
            match ends.last_mut() {
                Some([earlier, same]) if *same == result => {
                    *earlier = self.terms.make(Head::Or, vec![*earlier, condition])?;
                }
                _ => ends.push([condition, result]),
            }
        }
        Some(ends)
    }

    /// Which arguments are legal, and what the move then does.
    fn meaning(&mut self, family: &Family, reading: Reading) -> Option<Term> {
        let picking = picking(self.program, family, reading.sorted)?;
        let mut run = self.start(reading)?;
        for (number, &slot) in picking.slots.iter().enumerate() {
            let item = run.terms.leaf(Head::Picked(reading.picks.of(number)))?;
            run.world.picks.push(Pick {
                slot,
                item,
                is_earlier: picking.is_ordered && number == 0,
                is_in_place: true,
            });
        }
        let mut conditions = Vec::new();
        for (slot, param) in family
            .params
            .iter()
            .enumerate()
            .filter(|(slot, _)| !picking.slots.contains(slot))
        {
            let name = run.terms.leaf(Head::Param(reading.params.of(slot)))?;
            let domain = run.unordered(&param.domain)?;
            conditions.push(
                run.terms
                    .make(Head::Compare(Comparison::In), vec![name, domain])?,
            );
            run.world.locals.insert(slot, name);
        }
        for operand in picking.guard {
            conditions.push(run.term(operand)?);
        }
        run.block(&family.body)?;
        let mut parts = vec![run.terms.make(Head::And, conditions)?, run.bag()?];
        parts.extend(
            (0..run.world.fields.len()).map(|field| run.world.fields[reading.fields.of(field)]),
        );
        parts.push(run.terms.make(Head::Unordered, run.world.effects)?);
        self.terms.make(Head::Tuple, parts)
    }
}

/// `None` if the move could pick one item twice, or picks more than two.
fn picking<'a>(program: &Program, family: &'a Family, list: Option<usize>) -> Option<Picking<'a>> {
    let guard = match &family.guard {
        Some(Expr {
            kind: ExprKind::And(operands),
            ..
        }) => operands.iter().collect(),
        guard => guard.iter().collect(),
    };
    let mut picking = Picking {
        guard,
        ..Picking::default()
    };
    let Some(list) = list else {
        return Some(picking);
    };
    let ty = &program.fields[list].ty;
    for (slot, param) in family.params.iter().enumerate() {
        let ExprKind::Range(low, high) = &param.domain.kind else {
            continue;
        };
        if !is_last_index(high, list, ty) || !family.indexes_by(list, slot) {
            continue;
        }
        match picking.slots[..] {
            [] | [_] if low.constant() == Some(&Value::Int(ty.first_index())) => {}
            [first] if is_one_more(low, first) => picking.is_ordered = true,
            _ => return None,
        }
        picking.slots.push(slot);
    }
    if let [first, second] = picking.slots[..]
        && !picking.is_ordered
    {
        let relations = picking
            .guard
            .iter()
            .map(|operand| relation(operand, first, second));
        let (index, relation) = relations
            .enumerate()
            .find_map(|(index, relation)| Some((index, relation?)))?;
        picking.is_ordered = relation == Comparison::Less;
        picking.guard.remove(index);
    }
    Some(picking)
}

impl Family {
    /// Whether the move ever reads, changes or pops the item that a parameter numbers.
    fn indexes_by(&self, list: usize, slot: usize) -> bool {
        let is_item = |expr: &Expr| match &expr.kind {
            ExprKind::Index(base, index) => base.field() == Some(list) && index.is_local(slot),
            _ => false,
        };
        let names_item = |expr: &Expr| expr.contains(&is_item);
        self.head().any(names_item)
            || any_statement(&self.body, &mut |statement| match statement {
                Statement::Edit(_, Edit::Pop(index), _) if index.is_local(slot) => true,
                _ => statement.expressions().into_iter().any(names_item),
            })
    }
}

fn is_last_index(expr: &Expr, list: usize, ty: &Type) -> bool {
    match (&expr.kind, ty) {
        (ExprKind::Len(of), _) => ty.first_index() == 1 && of.field() == Some(list),
        (ExprKind::Const(Value::Int(last)), Type::Array(dimension, _)) => {
            i128::from(*last) - i128::from(dimension.first) + 1 == dimension.len as i128
        }
        _ => false,
    }
}

/// `i + 1`
fn is_one_more(expr: &Expr, slot: usize) -> bool {
    let ExprKind::Arithmetic(first, rest) = &expr.kind else {
        return false;
    };
    first.is_local(slot)
        && matches!(&rest[..], [(Arithmetic::Add, one)] if one.constant() == Some(&Value::Int(1)))
}

/// `i != j` or `i < j`, either way round.
fn relation(condition: &Expr, first: usize, second: usize) -> Option<Comparison> {
    let ExprKind::Compare(left, rest) = &condition.kind else {
        return None;
    };
    let [(operator, right)] = &rest[..] else {
        return None;
    };
    let is_forward = left.is_local(first) && right.is_local(second);
    let is_backward = left.is_local(second) && right.is_local(first);
    match operator {
        Comparison::NotEqual if is_forward || is_backward => Some(Comparison::NotEqual),
        Comparison::Less if is_forward => Some(Comparison::Less),
        Comparison::Greater if is_backward => Some(Comparison::Less),
        _ => None,
    }
}
