//! Statements: what they change, and where they send control.

use super::{Interp, needs_value, stop_if};
use crate::base::{Diagnostic, Error, Result, broken, text};
use crate::program::builtins::overflow;
use crate::program::tree::{Binder, Block, Edit, Expr, ExprKind, Rooted, Statement};
use crate::program::{ITEMS_PER_STEP, LIST_LIMIT, Meter, State, Style, Type, Value};

/// A value that is put into a list costs a step for this much of its weight: so a plain value is
/// free, and a list too big to compare can't be built from shared parts.
const WEIGHT_INSERTED_PER_STEP: u64 = 2;

pub(super) enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
    /// A `require` failed.
    Illegal,
}

/// An [`Edit`] with its operands worked out, and its index counted from 0.
pub enum Change {
    Insert(usize, Value),
    Pop(usize),
    Add(Value),
    Remove(Value),
}

impl Change {
    /// What it costs in a list of `count` items.
    pub fn steps(&self, count: usize) -> u64 {
        match self {
            Change::Insert(at, value) => {
                let shifted = (count - at) as u64;
                shifted / ITEMS_PER_STEP + value.weight() / WEIGHT_INSERTED_PER_STEP
            }
            _ => count as u64 / ITEMS_PER_STEP,
        }
    }

    /// Changes a list or a set of the given type. An index must be in range.
    pub fn apply(self, target: &mut Value, ty: &Type) -> Result<()> {
        let items = target.items_mut();
        match (self, ty) {
            (Change::Insert(..), Type::List(Some(most), _)) if items.len() >= *most => {
                return Err(ty.overfull());
            }
            (Change::Insert(..), _) if items.len() >= LIST_LIMIT => return Err(Meter::too_long()),
            (Change::Insert(at, value), _) => items.insert(at, value),
            (Change::Pop(at), _) => {
                items.remove(at);
            }
            (Change::Add(value), Type::Set(members)) => {
                // The members stay in the order of the domain. A query's `none` has no place in it.
                let place = Some(members.place_of(&value)?);
                if let Err(at) = items.binary_search_by_key(&place, |item| members.place(item)) {
                    items.insert(at, value);
                }
            }
            (Change::Add(_), _) => broken("something was added to what is no set"),
            (Change::Remove(value), _) => items.retain(|item| *item != value),
        }
        Ok(())
    }
}

/// The way to a place: the positions of the items that lead to it. Short ways don't allocate.
type Path = smallvec::SmallVec<[usize; 4]>;

impl Interp<'_> {
    /// Runs `setup` or a symmetry, and gives the position that it leaves.
    pub fn changed_by(mut self, block: &Rooted<Block>) -> Result<State> {
        match self.in_frame(block.slots, [], |interp| interp.run(&block.code))? {
            Flow::Next => Ok(self.state),
            _ => broken("a change of the position was left early"),
        }
    }

    /// Runs a block whose first locals are `args`, and gives what it returns.
    pub fn returned_by(
        &mut self,
        block: &Rooted<Block>,
        args: impl IntoIterator<Item = Value>,
    ) -> Result<Value> {
        match self.in_frame(block.slots, args, |interp| interp.run(&block.code))? {
            Flow::Return(value) => Ok(value),
            _ => broken("a block returned nothing"),
        }
    }

    pub(super) fn run(&mut self, block: &[Statement]) -> Result<Flow> {
        for statement in block {
            match self.step(statement)? {
                Flow::Next => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    fn step(&mut self, statement: &Statement) -> Result<Flow> {
        match statement {
            Statement::Let(slot, value) => {
                let value = self.eval(value)?;
                self.locals[self.frame + slot] = value;
            }
            Statement::Assign(place, value) => self.assign(place, value)?,
            Statement::Edit(place, edit, span) => {
                self.edit(place, edit).map_err(|error| error.or_at(span))?
            }
            Statement::If(arms, otherwise) => {
                let chosen = self.choose(arms)?;
                return self.run(chosen.unwrap_or(otherwise));
            }
            Statement::For(binder, domain, body) => return self.run_for(binder, domain, body),
            Statement::While(condition, body) => {
                while self.holds(condition)? {
                    self.meter
                        .spend(1)
                        .map_err(|error| error.or_at(&condition.span))?;
                    if let Some(flow) = self.run(body)?.past_loop() {
                        return Ok(flow);
                    }
                }
            }
            Statement::Break => return Ok(Flow::Break),
            Statement::Continue => return Ok(Flow::Continue),
            Statement::Return(value) => return Ok(Flow::Return(self.eval(value)?)),
            Statement::Require(condition) => {
                if !self.holds(condition)? {
                    return Ok(Flow::Illegal);
                }
            }
            Statement::Again => self.turn.again = true,
            Statement::Gain(points) => {
                let total = self.turn.gain.checked_add(self.int(points)?);
                self.turn.gain = total.ok_or_else(|| overflow().or_at(&points.span))?;
            }
        }
        Ok(Flow::Next)
    }

    fn run_for(&mut self, binder: &Binder, domain: &Expr, body: &[Statement]) -> Result<Flow> {
        // The body may change what a comprehension reads, so that is built first.
        let built;
        let domain = if matches!(domain.kind, ExprKind::Comprehension(..)) {
            built = Expr {
                kind: ExprKind::Const(self.eval(domain)?),
                ty: Type::Unknown,
                span: domain.span.clone(),
            };
            &built
        } else {
            domain
        };
        let mut exit = None;
        self.scan(domain, &mut |interp, item| {
            interp.bind(binder, item)?;
            exit = interp.run(body)?.past_loop();
            Ok(stop_if(exit.is_some()))
        })?;
        Ok(exit.unwrap_or(Flow::Next))
    }

    fn assign(&mut self, place: &Expr, value: &Expr) -> Result<()> {
        let stored = self.eval(value)?;
        if let ExprKind::Index(board, index) = &place.kind
            && let Type::Grid(size, _, holes) = &board.ty
        {
            if stored.is_none() {
                return Err(needs_value().or_at(&value.span));
            }
            let path = self.path_to_whole(board)?;
            let cell = self.given(index)?;
            let Some(at) = holes.index(*size, cell.cell()) else {
                return Err(self.off_the_board(&cell, index));
            };
            let grid = self.reach_mut(board, &path)?.grid_mut();
            grid.put(at, stored.int());
            return Ok(());
        }
        let path = self.path(place)?;
        *self.reach_mut(place, &path)? = stored;
        self.watch(place)
    }

    #[cold]
    fn off_the_board(&self, cell: &Value, index: &Expr) -> Error {
        let cell = self
            .program
            .printer()
            .write(cell, &Type::CELL, Style::Plain);
        let message = text!(
            "{cell} is off the board, and nothing can be put there",
            cell
        );
        let hint = text!(
            "is the board too small? Otherwise test first that the cell doesn't read as `outside`"
        );
        Diagnostic::at(&index.span, message).hint(hint).into()
    }

    fn edit(&mut self, place: &Expr, edit: &Edit) -> Result<()> {
        let path = self.path_to_whole(place)?;
        let count = self.reach(place, &path).items().len();
        let position = |interp: &mut Self, index: &Expr, count| {
            let at = interp.int(index)?;
            interp.position(place, index, at, count)
        };
        let change = match edit {
            Edit::Append(value) => Change::Insert(count, self.eval(value)?),
            Edit::Insert(index, value) => {
                Change::Insert(position(self, index, count + 1)?, self.eval(value)?)
            }
            Edit::Pop(index) => Change::Pop(position(self, index, count)?),
            Edit::Add(value) => Change::Add(self.eval(value)?),
            Edit::Remove(value) => Change::Remove(self.eval(value)?),
        };
        self.meter.spend(change.steps(count))?;
        let ty = self.program.storage(place);
        change.apply(self.reach_mut(place, &path)?, ty)?;
        self.watch(place)
    }

    fn watch(&mut self, place: &Expr) -> Result<()> {
        match (&mut self.watched, &place.root().kind) {
            (Some(layout), ExprKind::Field(_)) => layout.cover(&self.state.fields),
            _ => Ok(()),
        }
    }

    /// The way to a place. Each position is in range, and stays so until the place is changed,
    /// since no expression changes a field or a variable.
    fn path(&mut self, place: &Expr) -> Result<Path> {
        let ExprKind::Index(base, index) = &place.kind else {
            return Ok(Path::new());
        };
        let mut path = self.path_to_whole(base)?;
        let at = self.int(index)?;
        let count = self.reach(base, &path).items().len();
        path.push(self.position(base, index, at, count)?);
        Ok(path)
    }

    /// The way to a list or a grid. In a function that a query calls, it may be `none` instead.
    fn path_to_whole(&mut self, place: &Expr) -> Result<Path> {
        let path = self.path(place)?;
        if self.reach(place, &path).is_none() {
            Err(needs_value().or_at(&place.span))
        } else {
            Ok(path)
        }
    }

    fn reach<'e>(&'e self, place: &'e Expr, path: &[usize]) -> &'e Value {
        let root = self
            .peek(place.root())
            .unwrap_or_else(|| broken("a place is part of no field or local"));
        path.iter().fold(root, |value, &at| &value.items()[at])
    }

    fn reach_mut(&mut self, place: &Expr, path: &[usize]) -> Result<&mut Value> {
        let root = match place.root().kind {
            ExprKind::Field(index) => &mut self.state.fields[index],
            ExprKind::Local(slot) => {
                let local = &mut self.locals[self.frame + slot];
                if !matches!(local, Value::Int(_)) {
                    self.meter
                        .spend(local.steps_to_change(path))
                        .map_err(|error| error.or_at(&place.span))?;
                }
                local
            }
            _ => broken("a place is part of no field or local"),
        };
        Ok(path
            .iter()
            .fold(root, |value, &at| &mut value.items_mut()[at]))
    }
}

impl Flow {
    /// Where control goes if this ends the loop whose body gave it.
    fn past_loop(self) -> Option<Flow> {
        match self {
            Flow::Next | Flow::Continue => None,
            Flow::Break => Some(Flow::Next),
            leaving => Some(leaving),
        }
    }
}
