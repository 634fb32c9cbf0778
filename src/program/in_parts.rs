//! The rules for one part of a sum.

use super::tree::{
    Binder, Block, Expr, ExprKind, Program, Statement, Symmetry, SymmetryKind, any_statement,
    runs_into,
};
use super::{Decomposition, Type, Value};

impl Program {
    /// The one that the file declares, if it is in force.
    pub fn decomposition(&self) -> Option<&Decomposition> {
        Some(&self.independent.as_ref()?.decomposition)
    }

    pub fn has_regions(&self) -> bool {
        self.decomposition()
            .is_some_and(Decomposition::is_of_regions)
    }

    /// The same rules, for working out one part alone. A list then has no bound on its length.
    pub fn in_parts(&self, decomposition: Decomposition) -> Program {
        let mut parts = self.clone();
        // A part is valued for both players at once.
        parts.symmetries.retain(|symmetry| match &symmetry.kind {
            SymmetryKind::Block(block) => !runs_into(&block.code, &|it| {
                matches!(it.kind, ExprKind::Mover | ExprKind::Opponent)
            }),
            _ => true,
        });
        if let Decomposition::Items = decomposition {
            let is_sort = |it: &Symmetry| matches!(it.kind, SymmetryKind::SortItems(_));
            let is_sorted = parts.symmetries.iter().any(is_sort);
            parts.symmetries.retain(|it| match &it.kind {
                SymmetryKind::Block(block) => acts_on_each_item(&block.code, is_sorted),
                _ => true,
            });
            if self.independent.is_none() || parts.symmetries.iter().all(is_sort) {
                parts.symmetries.clear();
            }
            let field = &mut parts.fields[0];
            field.ty = Type::list_of(field.ty.item().cloned().unwrap_or(Type::Unknown));
            parts.start.fields = vec![Value::list([])];
        }
        parts.splits_into = Some(decomposition);
        parts
    }
}

/// Whether a symmetry changes each item of the only field by itself, and all in the same way. Any
/// other means something else on a list of one item. With a sort, the first item stands for all.
fn acts_on_each_item(block: &Block, is_sorted: bool) -> bool {
    let is_first = |index: &Expr| index.constant() == Some(&Value::Int(1));
    let (body, counter) = match &block[..] {
        [Statement::For(Binder::Local(slot), domain, body)]
            if let ExprKind::Range(low, high) = &domain.kind
                && let ExprKind::Len(list) = &high.kind
                && is_first(low)
                && list.field().is_some() =>
        {
            (body, Some(*slot))
        }
        _ if is_sorted => (block, None),
        _ => return false,
    };
    let is_counter = |expr: &Expr| counter.is_some_and(|slot| expr.is_local(slot));
    let is_own = |index: &Expr| is_counter(index) || counter.is_none() && is_first(index);
    let looks_further = |expr: &Expr| {
        let mut waiting = vec![expr];
        while let Some(part) = waiting.pop() {
            match &part.kind {
                ExprKind::Index(list, index) if list.field().is_some() && is_own(index) => {}
                ExprKind::Field(_) => return true,
                ExprKind::Call(function, _) if function.reads_position => return true,
                _ if is_counter(part) => return true,
                _ => waiting.extend(part.parts()),
            }
        }
        false
    };
    !any_statement(body, &mut |statement| {
        matches!(statement, Statement::Break)
            || statement.expressions().into_iter().any(looks_further)
    })
}
