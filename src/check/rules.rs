//! Puts a program together from its declarations.

use super::evident::is_evident;
use super::form::{is_always_legal, may_repeat, misplaced_guard};
use super::hints::blame_brackets;
use super::scope::{Context, Scope};
use super::symbol::SymbolKind;
use super::{Checker, Errors, Typed};
use crate::base::{Diagnostic, Error, Problem, Result, Span, text};
use crate::interp::Interp;

use crate::program::tree::*;
use crate::program::{POSITION_LIMIT, Type, position_too_large};
use crate::syntax::ast::{self, Declaration, DeclarationKind as Kind, Verdict};

/// A program while its declarations are added.
struct Draft {
    program: Program,
    setup: Option<Rooted<Block>>,
    names_player: bool,
    bits: usize,
}

impl Checker {
    pub(super) fn check_rules(&self) -> Result<Program> {
        let mut errors = Errors::default();
        if self.book.has_syntax_errors() {
            errors.add(Problem::Invalid(self.book.errors.clone()).into());
        }
        let mut draft = Draft {
            program: self.blank_program(),
            setup: None,
            names_player: false,
            bits: 0,
        };
        for (index, declaration) in self.book.declarations().enumerate() {
            if !errors.is_full() {
                errors.keep(
                    self.budget
                        .check()
                        .and_then(|()| self.add(index, declaration, &mut draft)),
                );
            }
        }
        errors.finish()?;
        let Draft {
            mut program,
            setup,
            names_player,
            ..
        } = draft;
        program.impartial = !names_player;
        self.check_playable(&program)?;
        if let Some(setup) = setup {
            program.start =
                Interp::new(&program, &self.budget, program.start.clone()).changed_by(&setup)?;
        }
        self.check_independent(&program)?;
        program.is_evidently_symmetric = program
            .symmetries
            .iter()
            .all(|it| is_evident(&program, &it.kind));
        Ok(program)
    }

    fn add(
        &self,
        index: usize,
        Declaration { kind, span }: &Declaration,
        draft: &mut Draft,
    ) -> Result<()> {
        let (program, mut scope) = (&mut draft.program, Scope::new(self, Context::Reading));
        match kind {
            Kind::Game(title) => program.title = title.clone(),
            Kind::Players(_) | Kind::Enum(..) | Kind::Ask(..) | Kind::Expect(..) => {}
            Kind::Param(_) | Kind::Const(_) | Kind::Function(_) => _ = self.symbol(index)?,
            Kind::State(binding) => {
                let symbol = self.symbol(index)?;
                let SymbolKind::Field(_, Typed { value, ty }) = &symbol.kind else {
                    return Ok(());
                };
                draft.names_player |= symbol.uses.player;
                program.has_same_moves &= !symbol.uses.player;
                draft.bits = draft.bits.saturating_add(ty.footprint().bits);
                program.fields.push(Field {
                    name: binding.name.text.clone(),
                    ty: ty.clone(),
                });
                program.start.fields.push(value.clone());
                if draft.bits > POSITION_LIMIT {
                    draft.bits = 0;
                    return Err(Error::from(position_too_large())
                        .or_at(binding.ty.as_ref().map_or(span, |ty| &ty.span)));
                }
            }
            Kind::Setup(block) => draft.setup = Some(scope.change(block)?),
            Kind::Move(family) => {
                let checked = scope.family(family).map_err(|error| {
                    blame_brackets(family.params.iter().map(|param| &param.1), error)
                });
                program.families.push(checked?);
                program.has_same_moves &= !scope.uses.player;
            }
            Kind::End(condition, verdict) => {
                program.ends.push(scope.end(condition, verdict, span)?)
            }
            Kind::Show(ast::Show::Text(template)) => {
                program.show = Some(Show::Text(
                    scope.template(template).map(|text| scope.rooted(text))?,
                ))
            }
            Kind::Show(ast::Show::Value(value)) => {
                program.show = Some(Show::Value(
                    scope.expr(value).map(|value| scope.rooted(value))?,
                ))
            }
            Kind::Symmetries(all) => {
                for symmetry in all {
                    program
                        .symmetries
                        .extend(Scope::new(self, Context::Change).symmetry(symmetry)?);
                }
            }
            Kind::SymmetryBlock(block) => program.symmetries.push(
                scope
                    .change(block)
                    .map(|block| self.symmetry_block(block, span))?,
            ),
            Kind::Independent(name) => {
                scope.named(&name.text, &name.span, None, &name.span, None)?;
                program.independent = Some(name.span.clone());
            }
            Kind::Strategy(name, condition) => {
                scope.context = Context::Strategy;
                scope.new_slot();
                let condition = scope.condition(condition)?;
                program.strategies.push(Strategy {
                    name: name.text.clone(),
                    condition: scope.rooted(condition),
                });
            }
            Kind::Estimate(worth) => {
                program.estimate = Some(scope.int(worth).map(|worth| scope.rooted(*worth))?)
            }
        }
        draft.names_player |= scope.uses.player && matches!(kind, Kind::Move(_) | Kind::End(..));
        Ok(())
    }

    fn check_playable(&self, program: &Program) -> Result<()> {
        let source = &self.book.file.span.source;
        if program.families.is_empty() {
            let smallest =
                "state stones: int = 21\nmove take(n in 1..3) when n <= stones { stones -= n }";
            return Err(
                Diagnostic::new(text!("{name} declares no move", name = source.name))
                    .hint(text!("the smallest whole game is:\n{smallest}", smallest))
                    .into(),
            );
        }
        match program.families.iter().find(|family| is_always_legal(family)) {
            Some(family) if program.ends.is_empty() => Err(Diagnostic::at(
                &family.span,
                text!("no play can end: `{name}` is always legal, and there is no `end`", name = family.name),
            )
            .hint(match misplaced_guard(family) {
                Some(condition) => text!(
                    "an `if` forbids nothing: write `when {condition}` before the block",
                    condition = condition.span.quote()
                ),
                None => text!("is an `end` or a `when` missing? For example: `end when s <= 0: last_mover wins`"),
            })
            .into()),
            _ => Ok(()),
        }
    }

    /// The value of a condition that reads nothing of the position, if it has one.
    pub(super) fn constant_truth(&self, condition: &Expr, slots: usize) -> Option<bool> {
        let value = (!reads_position(condition)).then(|| {
            self.evaluate(&Rooted {
                code: condition.clone(),
                slots,
            })
        })?;
        value.ok().map(|value| value.is_true())
    }
}

pub fn reads_position(expr: &Expr) -> bool {
    expr.contains(&|part| match &part.kind {
        ExprKind::Field(_) | ExprKind::Mover | ExprKind::Opponent | ExprKind::Stuck => true,
        ExprKind::Call(function, _) => function.reads_position,
        _ => false,
    })
}

impl Scope<'_> {
    pub fn change(&mut self, block: &ast::Block) -> Result<Rooted<Block>> {
        self.context = Context::Change;
        self.block(block).map(|block| self.rooted(block))
    }

    fn family(&mut self, family: &ast::Move) -> Result<Family> {
        // The parameters must be the first locals, though their domains may have locals of their own.
        let mut params = Vec::new();
        family.params.iter().for_each(|_| _ = self.new_slot());
        for (slot, (name, domain)) in family.params.iter().enumerate() {
            let domain = self.domain(domain, None)?;
            let ty = domain.ty.item().map_or(Type::Unknown, Type::plain);
            self.declare(name, ty.clone())?;
            self.locals
                .entry(name.text.clone())
                .and_modify(|local| local.slot = slot);
            params.push(Param {
                ty,
                may_repeat: may_repeat(&domain),
                domain,
            });
        }
        let mut errors = Errors::default();
        let guard = family.guard.as_ref().and_then(|guard| {
            errors.keep(self.in_context(Context::Condition, |scope| scope.condition(guard)))
        });
        let names: Vec<&ast::Name> = family.params.iter().map(|param| &param.0).collect();
        let body = errors
            .keep(self.in_context(Context::Move, |scope| scope.body(&names, &family.body)))
            .unwrap_or_default();
        let label = family
            .label
            .as_ref()
            .and_then(|label| errors.keep(self.template(label)));
        errors.finish()?;
        let (name, span) = (family.name.text.clone(), family.name.span.clone());
        let has_require = any_statement(&body, &mut |statement| {
            matches!(statement, Statement::Require(_))
        });
        Ok(Family {
            name,
            span,
            has_require,
            params,
            guard,
            label,
            body,
            slots: self.rooted(()).slots,
        })
    }

    fn template(&mut self, template: &ast::Template) -> Result<Template> {
        let piece = |piece: &ast::Piece| match piece {
            ast::Piece::Text(text) => Ok(Piece::Text(text.clone())),
            ast::Piece::Hole(hole) => self.expr(hole).map(Piece::Hole),
        };
        template.iter().map(piece).collect()
    }

    fn end(&mut self, condition: &ast::Expr, verdict: &Verdict, span: &Span) -> Result<End> {
        let mut errors = Errors::default();
        let condition =
            errors.keep(self.in_context(Context::Condition, |scope| scope.condition(condition)));
        let names_player = self.uses.player;
        let result = errors.keep(self.end_result(verdict));
        errors.finish()?;
        let (condition, result) = condition.zip(result).ok_or_else(super::follow_on)?;
        let uses_stuck = condition.contains(&|part| matches!(part.kind, ExprKind::Stuck));
        Ok(End {
            condition,
            result,
            uses_stuck,
            names_player,
            slots: self.rooted(()).slots,
            span: span.clone(),
        })
    }

    fn end_result(&mut self, verdict: &Verdict) -> Result<EndResult> {
        Ok(match verdict {
            Verdict::Wins(player) | Verdict::Loses(player) if self.checker.book.scoring => {
                return Err(Diagnostic::at(
                    &player.span,
                    text!("in a scoring game nobody `wins` or `loses`: the points decide"),
                )
                .hint(text!(
                    "write `{line}`",
                    line = format!("{} scores 1", player.span.quote())
                ))
                .into());
            }
            Verdict::Wins(player) => EndResult::Wins(self.end_player(player)?),
            Verdict::Loses(player) => EndResult::Loses(self.end_player(player)?),
            Verdict::Draw => EndResult::Draw,
            Verdict::Scores(player, points) => {
                EndResult::Scores(self.end_player(player)?, *self.int(points)?)
            }
        })
    }

    /// `mover` or the like, standing alone, leaves a game impartial.
    fn end_player(&mut self, ast: &ast::Expr) -> Result<Expr> {
        let before = self.uses.player;
        let player = self.stored(ast, &self.player_type())?;
        if matches!(player.kind, ExprKind::Mover | ExprKind::Opponent) {
            self.uses.player = before;
        }
        Ok(player)
    }
}
