//! `show` lines.

use super::hints::mismatch;
use super::scope::Scope;
use crate::base::{Diagnostic, Error, Result, text};
use crate::program::tree::{Expr, Lattice, Show};
use crate::program::{Cell, Printer, Style, Type, Value};
use crate::syntax::ast::{self, ExprKind as Ast};

impl Scope<'_> {
    pub(super) fn shown(&mut self, value: &ast::Expr, lattice: Option<&ast::Expr>) -> Result<Show> {
        let value = self.expr(value)?;
        let lattice = match lattice {
            Some(lattice) => self.lattice(&value, lattice)?,
            None => Lattice::Squares,
        };
        Ok(Show::Value(self.rooted(value), lattice))
    }

    fn lattice(&mut self, board: &Expr, written: &ast::Expr) -> Result<Lattice> {
        if !matches!(board.ty, Type::Grid(..)) && !matches!(board.ty.item(), Some(Type::Cell(_))) {
            return Err(mismatch(board, text!("a grid or a list of cells")).into());
        }
        match &written.kind {
            Ast::Name(name) if name == "hexagons" => Ok(Lattice::Hexagons),
            Ast::Call(head, args) if let (Some("lines"), [links]) = (head.as_name(), &args[..]) => {
                self.lines(board, links)
            }
            _ => Err(
                Diagnostic::at(&written.span, text!("this is no way to draw a board"))
                    .hint(text!(
                        "write `as hexagons`, or `as lines(LINKS)` with a list of `[cell, cell]`"
                    ))
                    .into(),
            ),
        }
    }

    fn lines(&mut self, board: &Expr, written: &ast::Expr) -> Result<Lattice> {
        let link_type = Type::list_of(Type::CELL);
        let (links, _) = self.constant(written, |scope, links| {
            scope.stored(links, &Type::list_of(link_type.clone()))
        })?;
        let is_on_board = |cell: Cell| match &board.ty {
            Type::Grid(size, _, holes) => holes.index(*size, cell).is_some(),
            _ => true,
        };
        let pair = |link: &Value| match link.items() {
            [from, to] if is_on_board(from.cell()) && is_on_board(to.cell()) => {
                Ok([from.cell(), to.cell()])
            }
            _ => {
                let link = Printer::bare(&link_type).write(link, &link_type, Style::Plain);
                Err(Error::at(
                    &written.span,
                    text!("a link is two cells of the board, and {link} is not", link),
                ))
            }
        };
        links
            .items()
            .iter()
            .map(pair)
            .collect::<Result<_>>()
            .map(Lattice::Lines)
    }
}
