//! `strategy` declarations.

use super::Checker;
use super::call::wrong_count;
use super::errors::Errors;
use super::scope::{Context, Scope};
use crate::base::{Diagnostic, Error, Result, listing, text};
use crate::program::tree::{Family, Plan, Reply, Strategy};
use crate::syntax::ast::{self, DeclarationKind, Name};

impl Checker {
    pub(super) fn strategies(&self) -> impl Iterator<Item = (&Name, &ast::Plan)> {
        let declarations = self.book.declarations();
        declarations.filter_map(|declaration| match &declaration.kind {
            DeclarationKind::Strategy(name, plan) => Some((name, plan)),
            _ => None,
        })
    }

    pub(super) fn check_strategy(
        &self,
        name: &Name,
        plan: &ast::Plan,
        families: &[Family],
    ) -> Result<Strategy> {
        let plan = match plan {
            ast::Plan::Condition(condition) => {
                let mut scope = self.strategy_scope();
                let condition = scope.condition(condition)?;
                Plan::Condition(scope.rooted(condition))
            }
            ast::Plan::Replies(lines) => Plan::Replies(self.replies(name, lines, families)?),
        };
        let name = name.text.clone();
        Ok(Strategy { name, plan })
    }

    fn strategy_scope(&self) -> Scope<'_> {
        let mut scope = Scope::new(self, Context::Strategy);
        // The first local is `last_mover`.
        scope.new_slot();
        scope
    }

    fn replies(
        &self,
        name: &Name,
        lines: &[ast::Reply],
        families: &[Family],
    ) -> Result<Vec<Reply>> {
        if lines.is_empty() {
            let error = Diagnostic::at(&name.span, text!("this strategy has no move in it"));
            let line = "on take(n): take(5 - n)";
            return Err(error.hint(text!("it goes like this: {line}", line)).into());
        }
        let mut errors = Errors::default();
        if let Some(second) = lines.iter().filter(|line| line.family.is_none()).nth(1) {
            let error = Error::at(&second.span, text!("a strategy has only one `start`"));
            errors.add(error.hint(text!(
                "choose with `if`: `start: take(1) if … else take(2)`"
            )));
        }
        let replies = lines
            .iter()
            .filter_map(|line| errors.keep(self.reply(line, families)));
        let replies = replies.collect();
        errors.finish()?;
        Ok(replies)
    }

    fn reply(&self, line: &ast::Reply, families: &[Family]) -> Result<Reply> {
        let mut scope = self.strategy_scope();
        scope.families = Some(families);
        let family = line
            .family
            .as_ref()
            .map(|name| self.family_named(name))
            .transpose()?;
        let params = family.map_or(&[][..], |family| &families[family].params);
        // With no names, it answers the move whatever its arguments.
        if let Some(name) = &line.family
            && !line.names.is_empty()
            && line.names.len() != params.len()
        {
            return Err(wrong_count(&name.text, params.len(), line.names.len(), &name.span).into());
        }
        for (index, param) in params.iter().enumerate() {
            match line.names.get(index) {
                Some(name) if name.text != "_" => scope.declare(name, param.ty.clone())?,
                _ => scope.new_slot(),
            };
        }
        let guard = line
            .guard
            .as_ref()
            .map(|guard| scope.condition(guard))
            .transpose()?;
        let answer = scope.leading_move(&line.answer)?;
        Ok(Reply {
            family,
            guard,
            answer,
            slots: scope.slots(),
        })
    }

    fn family_named(&self, name: &Name) -> Result<usize> {
        self.book.moves.get(&name.text).copied().ok_or_else(|| {
            let message = text!("there is no move `{name}`", name = name.text);
            let names = listing(self.book.move_names());
            Error::at(&name.span, message).hint(text!("the moves are {names}", names))
        })
    }
}
