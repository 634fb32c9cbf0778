//! Builds declarations and types.

use super::ast::*;
use super::builder::{Builder, Parsed};
use super::expression::{template, unquote};
use super::grammar::{Pair, Rule, parts};
use super::setting::setting;
use crate::base::{Diagnostic, text};

/// `name: TYPE = VALUE`, before it is known which parts must be there.
struct Partial {
    name: Name,
    ty: Option<Type>,
    value: Option<Expr>,
}

impl Builder<'_> {
    pub fn declaration(&mut self, pair: Pair) -> Parsed<Declaration> {
        use DeclarationKind as Kind;
        let span = self.span(&pair);
        let rule = pair.as_rule();
        let mut rest = parts(pair).filter(|part| part.as_rule() != Rule::equals);
        let first = self.need(rest.next())?;
        let kind = match rule {
            Rule::game => Kind::Game(unquote(first.as_str())),
            Rule::players => {
                let names: Vec<Name> = [first]
                    .into_iter()
                    .chain(rest)
                    .map(|name| self.name(&name))
                    .collect();
                let Ok(both) = names.try_into() else {
                    let error = Diagnostic::at(&span, text!("a game has exactly two players"));
                    return Err(error.hint(text!("for example: players X, O")));
                };
                Kind::Players(both)
            }
            Rule::param => Kind::Param(self.binding(first, "param")?),
            Rule::constant => Kind::Const(self.binding(first, "const")?),
            Rule::state => Kind::State(self.binding(first, "state")?),
            Rule::enumeration => Kind::Enum(
                self.name(&first),
                rest.map(|name| self.name(&name)).collect(),
            ),
            Rule::setup => Kind::Setup(self.block(first)?),
            Rule::function => Kind::Function(self.function(self.name(&first), rest.collect())?),
            Rule::move_family => Kind::Move(self.move_family(self.name(&first), rest.collect())?),
            Rule::end => Kind::End(self.last_expression(first)?, self.verdict(rest.collect())?),
            Rule::show => Kind::Show(self.show(first, rest.next())?),
            Rule::symmetry if first.as_rule() == Rule::block => {
                Kind::SymmetryBlock(self.block(first)?)
            }
            Rule::symmetry => Kind::Symmetries(self.expressions([first].into_iter().chain(rest))?),
            Rule::independent => Kind::Independent(self.expression(first)?),
            Rule::strategy => {
                Kind::Strategy(self.name(&first), self.plan(self.need(rest.next())?)?)
            }
            Rule::claim => Kind::Claim(self.claim(self.name(&first), rest.collect())?),
            Rule::query => Kind::Query(self.function(self.name(&first), rest.collect())?),
            Rule::task => Kind::Task(template(&self.span(&first))?),
            Rule::estimate => Kind::Estimate(self.expression(first)?),
            Rule::ask => match rest.next() {
                Some(query) => Kind::Ask(Some(unquote(first.as_str())), self.expression(query)?),
                None => Kind::Ask(None, self.expression(first)?),
            },
            _ => self.expectation([first].into_iter().chain(rest).collect())?,
        };
        Ok(Declaration { kind, span })
    }

    fn show(&mut self, pair: Pair, lattice: Option<Pair>) -> Parsed<Show> {
        let value = self.expression(pair)?;
        if let Some(lattice) = lattice {
            return Ok(Show::Value(value, Some(self.expression(lattice)?)));
        }
        // A text in parentheses is a value like any other, and has no holes.
        if matches!(value.kind, ExprKind::Text(_)) && value.span.text().starts_with('"') {
            Ok(Show::Text(template(&value.span)?))
        } else {
            Ok(Show::Value(value, None))
        }
    }

    /// The settings of an `expect`, and then its query.
    fn expectation(&mut self, mut pairs: Vec<Pair>) -> Parsed<DeclarationKind> {
        let query = self.need(pairs.pop())?;
        let settings = pairs
            .into_iter()
            .map(|pair| self.setting(pair))
            .collect::<Parsed<_>>()?;
        Ok(DeclarationKind::Expect(settings, self.expression(query)?))
    }

    pub fn expressions<'a>(&mut self, pairs: impl Iterator<Item = Pair<'a>>) -> Parsed<Vec<Expr>> {
        pairs.map(|pair| self.expression(pair)).collect()
    }

    /// The expression that a pair ends with.
    pub fn last_expression(&mut self, pair: Pair) -> Parsed<Expr> {
        self.expression(self.need(parts(pair).last())?)
    }

    pub(super) fn setting(&mut self, pair: Pair) -> Parsed<Setting> {
        let target = self.expression(self.need(parts(pair.clone()).next())?)?;
        setting(target, self.last_expression(pair)?)
    }

    fn partial(&mut self, pair: Pair) -> Parsed<Partial> {
        let mut rest = parts(pair);
        let name = self.name(&self.need(rest.next())?);
        let ty = match rest.next_if(|part| part.as_rule() == Rule::type_form) {
            Some(ty) => Some(self.type_form(ty)?),
            None => None,
        };
        let value = match rest.last() {
            Some(value) => Some(self.expression(value)?),
            None => None,
        };
        Ok(Partial { name, ty, value })
    }

    /// What follows `keyword`, which is `param`, `const`, `state` or `let`.
    pub fn binding(&mut self, pair: Pair, keyword: &str) -> Parsed<Binding> {
        let span = self.span(&pair);
        let Partial { name, ty, value } = self.partial(pair)?;
        let lacks_type = keyword == "state" && ty.is_none();
        let mend = |message, line: String| {
            Diagnostic::at(&name.span, message).hint(text!("write `{line}`", line))
        };
        let Some(value) = value else {
            let written = if lacks_type {
                format!("{}: int", name.text)
            } else {
                span.quote()
            };
            let value = ty.as_ref().map_or("1", likely_value);
            let message = text!("`{name}` needs a start value", name = name.text);
            return Err(mend(message, format!("{keyword} {written} = {value}")));
        };
        if lacks_type {
            let message = text!("the state `{name}` needs a type", name = name.text);
            let ty = value.likely_type();
            let line = format!("state {}: {ty} = {}", name.text, value.span.quote());
            return Err(mend(message, line));
        }
        Ok(Binding { name, ty, value })
    }

    fn type_form(&mut self, pair: Pair) -> Parsed<Type> {
        let mut whole = parts(pair);
        let pair = self.need(whole.next())?;
        let span = self.span(&pair);
        let rule = pair.as_rule();
        if rule == Rule::operation {
            let range = if whole.next().is_some() {
                TypeKind::OptionalRange
            } else {
                TypeKind::Range
            };
            return Ok(Type {
                kind: range(self.expression(pair)?),
                span,
            });
        }
        let mut rest = parts(pair);
        let first = self.need(rest.next())?;
        let kind = match rule {
            Rule::named_type => TypeKind::Named {
                name: self.name(&first),
                optional: rest.next().is_some(),
            },
            Rule::set_type => TypeKind::Set(self.expression(first)?),
            Rule::cell_type => TypeKind::Cell {
                sizes: self.items(first)?,
                optional: rest.next().is_some(),
            },
            Rule::piece_type => TypeKind::Piece {
                owner: self.name(&first),
                kind: self.name(&self.need(rest.next())?),
                optional: rest.next().is_some(),
            },
            _ => {
                // A list needs no capacity.
                let (sizes, item) = match first.as_rule() {
                    Rule::sizes => (
                        self.items(first)?,
                        rest.next_if(|part| part.as_rule() == Rule::type_form),
                    ),
                    _ => (Vec::new(), Some(first)),
                };
                let item = match item {
                    Some(item) => {
                        let item = self
                            .nested(sizes.len().max(1), &span, |builder| builder.type_form(item))?;
                        Some(Box::new(item))
                    }
                    None => None,
                };
                match rule {
                    Rule::array_type => TypeKind::Array(sizes, self.need(item)?),
                    Rule::list_type => TypeKind::List(sizes, self.need(item)?),
                    _ => {
                        let within = rest
                            .next()
                            .map(|cells| self.last_expression(cells))
                            .transpose()?;
                        TypeKind::Grid {
                            sizes,
                            item,
                            within,
                        }
                    }
                }
            }
        };
        Ok(Type { kind, span })
    }

    fn function(&mut self, name: Name, mut pairs: Vec<Pair>) -> Parsed<Function> {
        let last = self.need(pairs.pop())?;
        let mut params = Vec::new();
        for pair in pairs {
            let Partial { name, ty, value } = self.partial(pair)?;
            let (Some(ty), None) = (ty, value) else {
                let message = text!("a function's parameter is a name with its type");
                let line = format!("{}: int", name.text);
                return Err(Diagnostic::at(&name.span, message).hint(text!("write `{line}`", line)));
            };
            params.push((name, ty));
        }
        let body = match last.as_rule() {
            Rule::block => self.block(last)?,
            _ => vec![Statement {
                span: self.span(&last),
                kind: StatementKind::Return(self.expression(last)?),
            }],
        };
        Ok(Function { name, params, body })
    }

    fn move_family(&mut self, name: Name, pairs: Vec<Pair>) -> Parsed<Move> {
        let mut family = Move {
            name,
            params: Vec::new(),
            guard: None,
            provisos: Vec::new(),
            label: None,
            body: Vec::new(),
        };
        let mut provisos = Vec::new();
        for pair in pairs {
            let first = parts(pair.clone()).next();
            match pair.as_rule() {
                Rule::move_param => {
                    let name = self.name(&self.need(first)?);
                    family.params.push((name, self.last_expression(pair)?));
                    family.provisos.push(std::mem::take(&mut provisos));
                }
                Rule::let_statement => {
                    provisos.push(Proviso::Let(self.binding(self.need(first)?, "let")?))
                }
                Rule::proviso => provisos.push(Proviso::When(self.last_expression(pair)?)),
                Rule::guard => family.guard = Some(self.last_expression(pair)?),
                Rule::label => family.label = Some(template(&self.span(&self.need(first)?))?),
                _ => family.body = self.block(pair)?,
            }
        }
        family.provisos.push(provisos);
        // Each parameter is a loop around the body.
        self.nested(family.params.len(), &family.name.span, |_| Ok(()))?;
        Ok(family)
    }

    fn verdict(&mut self, pairs: Vec<Pair>) -> Parsed<Verdict> {
        let mut pairs = pairs.into_iter();
        let (Some(player), Some(verb)) = (pairs.next(), pairs.next()) else {
            return Ok(Verdict::Draw);
        };
        let player = self.expression(player)?;
        Ok(match verb.as_rule() {
            Rule::wins => Verdict::Wins(player),
            Rule::loses => Verdict::Loses(player),
            _ => Verdict::Scores(player, self.expression(self.need(pairs.next())?)?),
        })
    }
}

impl Expr {
    /// The type to suggest for a state that was written without one.
    pub fn likely_type(&self) -> String {
        match &self.kind {
            ExprKind::Bool(_) => "bool".to_owned(),
            ExprKind::Letter(_) => "letter".to_owned(),
            ExprKind::Pair(..) => "cell".to_owned(),
            ExprKind::Name(name) if name == "empty" => "grid[3, 3] of player".to_owned(),
            ExprKind::Text(picture) if picture.contains('/') => {
                let cols = picture.chars().take_while(|&c| c != '/').count();
                format!("grid[{cols}, {}] of player", picture.split('/').count())
            }
            ExprKind::Text(_) => "list[20] of letter".to_owned(),
            ExprKind::List(items) => match items.first() {
                Some(first) => format!("array[{}] of {}", items.len(), first.likely_type()),
                None => "list[20] of int".to_owned(),
            },
            _ => "int".to_owned(),
        }
    }
}

/// The start value to suggest for a type.
fn likely_value(ty: &Type) -> &'static str {
    match &ty.kind {
        TypeKind::Named { optional: true, .. }
        | TypeKind::Cell { optional: true, .. }
        | TypeKind::Piece { optional: true, .. }
        | TypeKind::OptionalRange(_)
        | TypeKind::Grid { .. } => "empty",
        TypeKind::Named { name, .. } if name.text == "bool" => "false",
        TypeKind::Named { name, .. } if name.text != "int" => "…",
        TypeKind::Piece { .. } => "…",
        TypeKind::Cell { .. } => "a1",
        TypeKind::List(..) | TypeKind::Set(_) => "[]",
        TypeKind::Array(_, item) => likely_value(item),
        TypeKind::Named { .. } | TypeKind::Range(_) => "1",
    }
}
