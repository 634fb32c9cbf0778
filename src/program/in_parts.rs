//! The rules for one part of a sum.

use super::tree::{ExprKind, Program, SymmetryKind, runs_into};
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
            let is_sort = |kind: &_| matches!(kind, SymmetryKind::SortItems(_));
            if self.independent.is_none() || parts.symmetries.iter().all(|it| is_sort(&it.kind)) {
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
