//! Makes sure that each item of an `independent` state is a game of its own.

use super::Checker;
use crate::base::{Diagnostic, Error, Result, Span, Text, text};
use crate::program::tree::{
    Edit, End, EndResult, Expr, ExprKind, Family, Program, Statement, any_statement, runs_into,
};
use crate::program::{Independent, Type};

fn refuse(span: &Span, why: Text) -> Error {
    Diagnostic::at(span, text!("the items aren't `independent`: {why}", why))
        .hint(remedy())
        .into()
}

fn remedy() -> Text {
    text!("without the `independent` line the game is solved whole")
}

impl Checker {
    /// Regions are dropped where the game may end in another way than a sum does.
    pub(super) fn check_independent(&self, program: &mut Program) -> Result<()> {
        let Some(Independent {
            span,
            decomposition,
        }) = &program.independent
        else {
            return Ok(());
        };
        if !decomposition.is_of_regions() {
            return self.check_items(program, span);
        }
        if program.fields.len() > 1 || program.uses_again || program.scoring {
            let message =
                text!("`regions` needs a game with one state, and without `again` or scores");
            return Err(Diagnostic::at(span, message).hint(remedy()).into());
        }
        if program.endless.is_some() || self.other_end(program).is_some() {
            program.independent = None;
        }
        Ok(())
    }

    /// An `end` that may hold, and does more than let a mover lose who is stuck.
    pub fn other_end<'p>(&self, program: &'p Program) -> Option<&'p End> {
        let is_idle = |end: &End| {
            let mover_loses = match &end.result {
                EndResult::Loses(player) => matches!(player.kind, ExprKind::Mover),
                EndResult::Wins(player) => matches!(player.kind, ExprKind::Opponent),
                EndResult::Draw | EndResult::Scores(..) => false,
            };
            mover_loses && end.needs_stuck()
        };
        program
            .ends
            .iter()
            .find(|end| !is_idle(end) && !self.never_holds(end))
    }

    fn check_items(&self, program: &Program, span: &Span) -> Result<()> {
        let name = span.text();
        if let Some(why) = unsuitable(program, name) {
            return Err(refuse(span, why));
        }
        if let Some(end) = self.other_end(program) {
            let why = text!("an `end` would stop all of them at once");
            return Err(refuse(&end.span, why));
        }
        for family in &program.families {
            check_family(family, name)?;
        }
        Ok(())
    }

    /// Whether the rules are impartial and would allow `independent`, though the file may not say so.
    pub fn is_sum_by_form(&self) -> bool {
        let Ok(program) = self.program() else {
            return false;
        };
        let Some(&only) = self.book.fields.first() else {
            return false;
        };
        let name = self.book.file.declarations[only].name();
        program.impartial && name.is_some_and(|name| self.check_items(program, &name.span).is_ok())
    }

    pub fn never_holds(&self, end: &End) -> bool {
        self.is_false_constant(&end.condition, end.slots)
    }

    pub(super) fn is_false_constant(&self, condition: &Expr, slots: usize) -> bool {
        match &condition.kind {
            ExprKind::And(operands) => operands
                .iter()
                .any(|operand| self.is_false_constant(operand, slots)),
            _ => self.constant_truth(condition, slots) == Some(false),
        }
    }
}

/// Why a game of this kind can't be a sum of the items of the state `name`, if it can't.
fn unsuitable(program: &Program, name: &str) -> Option<Text> {
    let [only] = &program.fields[..] else {
        return Some(text!("they must be the only state"));
    };
    let is_sequence = matches!(only.ty, Type::List(..) | Type::Array(..));
    if only.name != name || !is_sequence || only.ty.first_index() != 1 {
        Some(text!(
            "they must be those of a list or an array that is numbered from 1"
        ))
    } else if program.uses_again || program.scoring {
        Some(text!("the game can't use `again` or scores"))
    } else {
        None
    }
}

/// Whether this is the list itself, which is the only field.
fn is_whole(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Field(_))
}

/// Whether this is the move's first parameter, which numbers its item.
fn is_index(expr: &Expr) -> bool {
    expr.is_local(0)
}

/// A move must read and change one item alone, and may put new ones beside it. Then it does the
/// same to that item whatever the others are.
fn check_family(family: &Family, name: &str) -> Result<()> {
    let picks_item = family
        .params
        .first()
        .is_some_and(|param| match &param.domain.kind {
            ExprKind::Range(low, high) => {
                low.constant().is_some_and(|low| low.int() == 1)
                    && matches!(&high.kind, ExprKind::Len(list) if is_whole(list))
            }
            _ => false,
        });
    if !picks_item {
        return Err(refuse(
            &family.span,
            text!(
                "each move's first parameter must be `i in 1..len({name})`",
                name
            ),
        ));
    }
    let mut reader = Reader {
        name,
        popped: false,
    };
    for expr in family.head().skip(1) {
        reader.expr(expr)?;
    }
    reader.block(&family.body)
}

/// Follows a move in the order that it runs.
struct Reader<'a> {
    name: &'a str,
    /// Whether the item may be gone by now, so that its number is another's.
    popped: bool,
}

impl Reader<'_> {
    fn use_index(&self, span: &Span) -> Result<()> {
        if self.popped {
            Err(refuse(
                span,
                text!("the item's number is used after a `pop`, or in a loop that pops"),
            ))
        } else {
            Ok(())
        }
    }

    fn expr(&self, expr: &Expr) -> Result<()> {
        let name = self.name;
        let why = match &expr.kind {
            ExprKind::Index(list, index) if is_whole(list) && is_index(index) => {
                return self.use_index(&index.span);
            }
            ExprKind::Stuck => text!("`stuck` looks at the other items"),
            ExprKind::Call(function, _) if runs_into(&function.body.code, &is_whole) => {
                text!("this function reads `{name}`", name)
            }
            _ if is_whole(expr) || is_index(expr) => {
                text!(
                    "a move may use only `{name}[i]`, `{name}.pop(i)` and `{name}.append(…)`",
                    name
                )
            }
            _ => {
                return expr
                    .parts()
                    .into_iter()
                    .try_for_each(|part| self.expr(part));
            }
        };
        Err(refuse(&expr.span, why))
    }

    fn block(&mut self, block: &[Statement]) -> Result<()> {
        block
            .iter()
            .try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Edit(list, Edit::Append(value), _) if is_whole(list) => self.expr(value)?,
            Statement::Edit(list, Edit::Pop(index), _) if is_whole(list) && is_index(index) => {
                self.use_index(&index.span)?;
                self.popped = true;
            }
            Statement::If(arms, otherwise) => {
                for (condition, _) in arms {
                    self.expr(condition)?;
                }
                // The item may be gone afterwards if any arm pops it.
                let before = self.popped;
                let mut after = before;
                for body in arms.iter().map(|arm| &arm.1).chain([otherwise]) {
                    self.popped = before;
                    self.block(body)?;
                    after |= self.popped;
                }
                self.popped = after;
            }
            Statement::For(_, head, body) | Statement::While(head, body) => {
                // A `pop` in one round comes before all of the next.
                self.popped |= any_statement(body, &mut |inner| match inner {
                    Statement::Edit(list, Edit::Pop(_), _) => is_whole(list),
                    _ => false,
                });
                self.expr(head)?;
                self.block(body)?;
            }
            _ => statement
                .expressions()
                .into_iter()
                .try_for_each(|expr| self.expr(expr))?,
        }
        Ok(())
    }
}
