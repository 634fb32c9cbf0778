//! Warnings that the text of a file gives.

use std::collections::HashSet;

use super::Checker;
use crate::base::{Diagnostic, Warning, text};
use crate::program::tree::{EndResult, ExprKind, Family};
use crate::syntax::ast::DeclarationKind as Kind;

impl Checker {
    /// Whether a part of a move's `when` is a false constant.
    pub fn is_switched_off(&self, family: &Family) -> bool {
        family.guard.as_ref().is_some_and(|guard| self.is_false_constant(guard, family.slots))
    }

    /// None for a file with errors.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let Ok(program) = self.program() else { return Vec::new() };
        let used: HashSet<usize> = self.book.needs.iter().flatten().copied().collect();
        let unused = self.book.declarations().enumerate().filter_map(|(index, declaration)| {
            let name =
                declaration.name().filter(|_| !used.contains(&index) && !matches!(declaration.kind, Kind::Enum(..)))?;
            Diagnostic::at(&name.span, text!("nothing uses `{name}`", name = name.text))
                .hint(text!("use it in the rules, or remove it"))
                .warn(Warning::Unused)
        });
        let suspect = program.ends.iter().filter(|end| !end.uses_stuck && !program.uses_again).filter_map(|end| {
            let EndResult::Wins(player) = &end.result else { return None };
            matches!(player.kind, ExprKind::Mover).then_some(())?;
            Diagnostic::at(&player.span, text!("`mover` is the one to move next, not the one who ended the game"))
                .hint(text!("did you mean `last_mover wins`? If whoever ends the game loses, write `last_mover loses`"))
                .warn(Warning::MoverWins)
        });
        let mut all: Vec<Diagnostic> = unused.chain(suspect).take(crate::syntax::MOST_ERRORS).collect();
        all.sort_by_key(|warning| warning.span.as_ref().map(|span| span.start()));
        all
    }
}
