//! Walks a declaration for the names that it reads, or for a kind of statement.

use super::ast::*;

impl Type {
    pub fn mentions<'a>(&'a self, found: &mut dyn FnMut(&'a str)) {
        let (sizes, item) = match &self.kind {
            TypeKind::Named { name, .. } if TYPE_WORDS.contains(&name.text.as_str()) => return,
            TypeKind::Named { name, .. } => return found(&name.text),
            TypeKind::Range(domain) | TypeKind::OptionalRange(domain) | TypeKind::Set(domain) => {
                (std::slice::from_ref(domain), None)
            }
            TypeKind::Piece { kind, .. } => return found(&kind.text),
            TypeKind::Cell { sizes, .. } => (&sizes[..], None),
            TypeKind::Array(sizes, item) | TypeKind::List(sizes, item) => (&sizes[..], Some(item)),
            TypeKind::Grid {
                sizes,
                item,
                within,
            } => {
                if let Some(cells) = within {
                    cells.mentions(found);
                }
                (&sizes[..], item.as_ref())
            }
        };
        for size in sizes {
            if size.as_name() != Some("player") {
                size.mentions(found);
            }
        }
        if let Some(item) = item {
            item.mentions(found);
        }
    }
}

impl Binding {
    pub fn mentions<'a>(&'a self, found: &mut dyn FnMut(&'a str)) {
        if let Some(ty) = &self.ty {
            ty.mentions(found);
        }
        self.value.mentions(found);
    }
}

fn block_mentions<'a>(block: &'a Block, found: &mut dyn FnMut(&'a str)) {
    use StatementKind::*;
    for statement in block {
        match &statement.kind {
            Let(binding) => binding.mentions(found),
            Assign(places, values) => {
                for part in places.iter().chain(values) {
                    part.mentions(found);
                }
            }
            Update(place, _, value) => {
                place.mentions(found);
                value.mentions(found);
            }
            If(arms, otherwise) => {
                for (condition, body) in arms {
                    condition.mentions(found);
                    block_mentions(body, found);
                }
                block_mentions(otherwise, found);
            }
            For(_, head, body) | While(head, body) => {
                head.mentions(found);
                block_mentions(body, found);
            }
            Break | Continue | Again => {}
            Return(value) | Require(value) | Gain(value) | Expr(value) => value.mentions(found),
        }
    }
}

/// Whether a statement of the block, at any depth, passes the test.
pub fn any_statement<'a>(
    block: &'a Block,
    test: &mut dyn FnMut(&'a StatementKind) -> bool,
) -> bool {
    block.iter().any(|Statement { kind, .. }| {
        if test(kind) {
            return true;
        }
        match kind {
            StatementKind::If(arms, otherwise) => {
                arms.iter().any(|(_, body)| any_statement(body, test))
                    || any_statement(otherwise, test)
            }
            StatementKind::For(_, _, body) | StatementKind::While(_, body) => {
                any_statement(body, test)
            }
            _ => false,
        }
    })
}

fn template_mentions<'a>(template: &'a Template, found: &mut dyn FnMut(&'a str)) {
    for piece in template {
        if let Piece::Hole(expr) = piece {
            expr.mentions(found);
        }
    }
}

impl Move {
    fn mentions<'a>(&'a self, found: &mut dyn FnMut(&'a str)) {
        block_mentions(&self.body, found);
        for (_, domain) in &self.params {
            domain.mentions(found);
        }
        for proviso in self.provisos.iter().flatten() {
            match proviso {
                Proviso::Let(binding) => binding.mentions(found),
                Proviso::When(condition) => condition.mentions(found),
            }
        }
        if let Some(guard) = &self.guard {
            guard.mentions(found);
        }
        if let Some(label) = &self.label {
            template_mentions(label, found);
        }
    }
}

impl Verdict {
    fn mentions<'a>(&'a self, found: &mut dyn FnMut(&'a str)) {
        match self {
            Verdict::Draw => {}
            Verdict::Wins(player) | Verdict::Loses(player) => player.mentions(found),
            Verdict::Scores(player, points) => {
                player.mentions(found);
                points.mentions(found);
            }
        }
    }
}

impl Claim {
    pub fn mentions<'a>(&'a self, found: &mut dyn FnMut(&'a str)) {
        for range in &self.ranges {
            if let Extent::Given(setting) = range {
                setting.value.mentions(found);
            }
        }
        for expr in self.condition.iter().chain([&self.query]) {
            expr.mentions(found);
        }
    }
}

impl Declaration {
    /// Calls `found` with each name that the declaration reads.
    pub fn mentions<'a>(&'a self, found: &mut dyn FnMut(&'a str)) {
        use DeclarationKind::*;
        match &self.kind {
            Game(_) | Players(_) | Enum(..) => {}
            Param(binding) | Const(binding) | State(binding) => binding.mentions(found),
            Setup(block) | SymmetryBlock(block) => block_mentions(block, found),
            Independent(parts) => parts.mentions(found),
            Function(function) | Query(function) => {
                for (_, ty) in &function.params {
                    ty.mentions(found);
                }
                block_mentions(&function.body, found);
            }
            Move(family) => family.mentions(found),
            End(condition, verdict) => {
                condition.mentions(found);
                verdict.mentions(found);
            }
            Show(super::ast::Show::Text(template)) | Task(template) => {
                template_mentions(template, found)
            }
            Show(super::ast::Show::Value(shown, lattice)) => {
                shown.mentions(found);
                // The lattice's own name is a word of the language.
                if let Some(Expr {
                    kind: ExprKind::Call(_, args),
                    ..
                }) = lattice
                {
                    for arg in args {
                        arg.mentions(found);
                    }
                }
            }
            Strategy(_, Plan::Condition(expr)) | Estimate(expr) | Ask(_, expr) => {
                expr.mentions(found);
            }
            Strategy(_, Plan::Replies(replies)) => {
                for reply in replies {
                    for expr in reply.guard.iter().chain([&reply.answer]) {
                        expr.mentions(found);
                    }
                }
            }
            Claim(claim) => claim.mentions(found),
            Symmetries(symmetries) => {
                for symmetry in symmetries {
                    symmetry.mentions(found);
                }
            }
            Expect(settings, query) => {
                for setting in settings {
                    setting.value.mentions(found);
                }
                query.mentions(found);
            }
        }
    }
}
