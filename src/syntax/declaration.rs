//! Builds declarations, types and statements.

use super::ast::*;
use super::expression::{arithmetic, template, unquote};
use super::parser::{Builder, Pair, Parsed, Rule, parts};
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
        let (span, rule) = (self.span(&pair), pair.as_rule());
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
                Kind::Players(names.try_into().map_err(|_| {
                    Diagnostic::at(&span, text!("a game has exactly two players"))
                        .hint(text!("for example: players X, O"))
                })?)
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
            Rule::end => Kind::End(self.only_expression(first)?, self.verdict(rest.collect())?),
            Rule::show => Kind::Show(match self.expression(first)? {
                Expr {
                    kind: ExprKind::Text(_),
                    span,
                } if span.text().starts_with('"') => Show::Text(template(&span)?),
                value => Show::Value(value),
            }),
            Rule::symmetry if first.as_rule() == Rule::block => {
                Kind::SymmetryBlock(self.block(first)?)
            }
            Rule::symmetry => Kind::Symmetries(self.expressions([first].into_iter().chain(rest))?),
            Rule::independent => Kind::Independent(self.name(&first)),
            Rule::strategy => {
                Kind::Strategy(self.name(&first), self.expression(self.need(rest.next())?)?)
            }
            Rule::estimate => Kind::Estimate(self.expression(first)?),
            Rule::ask => match rest.next() {
                Some(query) => Kind::Ask(Some(unquote(first.as_str())), self.expression(query)?),
                None => Kind::Ask(None, self.expression(first)?),
            },
            _ => {
                let mut all: Vec<Pair> = [first].into_iter().chain(rest).collect();
                let query = self.need(all.pop())?;
                let settings = all
                    .into_iter()
                    .map(|pair| self.setting(pair))
                    .collect::<Parsed<_>>()?;
                Kind::Expect(settings, self.expression(query)?)
            }
        };
        Ok(Declaration { kind, span })
    }

    fn expressions<'a>(&mut self, pairs: impl Iterator<Item = Pair<'a>>) -> Parsed<Vec<Expr>> {
        pairs.map(|pair| self.expression(pair)).collect()
    }

    fn only_expression(&mut self, pair: Pair) -> Parsed<Expr> {
        self.expression(self.need(parts(pair).last())?)
    }

    fn setting(&mut self, pair: Pair) -> Parsed<Setting> {
        let target = self.expression(self.need(parts(pair.clone()).next())?)?;
        setting(target, self.only_expression(pair)?, false)
    }

    fn partial(&mut self, pair: Pair) -> Parsed<Partial> {
        let mut rest = parts(pair);
        let name = self.name(&self.need(rest.next())?);
        let ty = rest
            .next_if(|part| part.as_rule() == Rule::type_form)
            .map(|ty| self.type_form(ty))
            .transpose()?;
        let value = rest
            .last()
            .map(|value| self.expression(value))
            .transpose()?;
        Ok(Partial { name, ty, value })
    }

    fn binding(&mut self, pair: Pair, word: &str) -> Parsed<Binding> {
        let span = self.span(&pair);
        let Partial { name, ty, value } = self.partial(pair)?;
        let (message, line) = match (ty, value) {
            (ty, Some(value)) if ty.is_some() || word != "state" => {
                return Ok(Binding { name, ty, value });
            }
            (_, Some(value)) => (
                text!("the state `{name}` needs a type", name = name.text),
                format!(
                    "state {}: {} = {}",
                    name.text,
                    value.likely_type(),
                    value.span.quote()
                ),
            ),
            (ty, None) => {
                let written = if ty.is_none() && word == "state" {
                    format!("{}: int", name.text)
                } else {
                    span.quote()
                };
                let value = ty.as_ref().map_or("1".to_owned(), likely_value);
                (
                    text!("`{name}` needs a start value", name = name.text),
                    format!("{word} {written} = {value}"),
                )
            }
        };
        Err(Diagnostic::at(&name.span, message).hint(text!("write `{line}`", line)))
    }

    fn type_form(&mut self, pair: Pair) -> Parsed<Type> {
        let pair = self.need(parts(pair).next())?;
        let (span, rule) = (self.span(&pair), pair.as_rule());
        if rule == Rule::operation {
            return Ok(Type {
                kind: TypeKind::Range(self.expression(pair)?),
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
            _ => {
                let sizes = self.items(first)?;
                let item = rest
                    .next()
                    .map(|item| self.nested(sizes.len(), &span, |builder| builder.type_form(item)));
                let item = item.transpose()?.map(Box::new);
                match rule {
                    Rule::array_type => TypeKind::Array(sizes, self.need(item)?),
                    Rule::list_type => TypeKind::List(sizes, self.need(item)?),
                    Rule::grid_type => TypeKind::Grid(sizes, item),
                    _ => TypeKind::Cell(sizes),
                }
            }
        };
        Ok(Type { kind, span })
    }

    fn function(&mut self, name: Name, mut pairs: Vec<Pair>) -> Parsed<Function> {
        let last = self.need(pairs.pop())?;
        let mut params = Vec::new();
        for pair in pairs {
            match self.partial(pair)? {
                Partial {
                    name,
                    ty: Some(ty),
                    value: None,
                } => params.push((name, ty)),
                Partial { name, .. } => {
                    return Err(Diagnostic::at(
                        &name.span,
                        text!("a function's parameter is a name with its type"),
                    )
                    .hint(text!(
                        "write `{line}`",
                        line = format!("{}: int", name.text)
                    )));
                }
            }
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
            label: None,
            body: Vec::new(),
        };
        for pair in pairs {
            let first = parts(pair.clone()).next();
            match pair.as_rule() {
                Rule::move_param => family
                    .params
                    .push((self.name(&self.need(first)?), self.only_expression(pair)?)),
                Rule::guard => family.guard = Some(self.only_expression(pair)?),
                Rule::label => family.label = Some(template(&self.span(&self.need(first)?))?),
                _ => family.body = self.block(pair)?,
            }
        }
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

    fn block(&mut self, pair: Pair) -> Parsed<Block> {
        parts(pair)
            .map(|statement| self.statement(statement))
            .collect()
    }

    fn statement(&mut self, pair: Pair) -> Parsed<Statement> {
        use StatementKind as Kind;
        let span = self.span(&pair);
        let mut rest = parts(pair.clone());
        let kind =
            match pair.as_rule() {
                Rule::let_statement => Kind::Let(self.binding(self.need(rest.next())?, "let")?),
                Rule::if_statement => {
                    let mut arms = Vec::new();
                    while let Some(condition) = rest.next_if(|part| part.as_rule() != Rule::block) {
                        arms.push((
                            self.expression(condition)?,
                            self.block(self.need(rest.next())?)?,
                        ));
                    }
                    Kind::If(
                        arms,
                        rest.next()
                            .map(|block| self.block(block))
                            .transpose()?
                            .unwrap_or_default(),
                    )
                }
                Rule::for_statement => {
                    let names = parts(self.need(rest.next())?)
                        .map(|name| self.name(&name))
                        .collect();
                    Kind::For(
                        names,
                        self.expression(self.need(rest.next())?)?,
                        self.block(self.need(rest.next())?)?,
                    )
                }
                Rule::while_statement => Kind::While(
                    self.expression(self.need(rest.next())?)?,
                    self.block(self.need(rest.next())?)?,
                ),
                Rule::assignment => self.assignment(pair)?,
                Rule::break_statement => Kind::Break,
                Rule::continue_statement => Kind::Continue,
                Rule::again_statement => Kind::Again,
                Rule::return_statement if rest.peek().is_none() => {
                    return Err(Diagnostic::at(&span, text!("`return` needs a value")).hint(
                        text!("only a function returns; in a move, put the rest under an `if`"),
                    ));
                }
                Rule::return_statement => Kind::Return(self.only_expression(pair)?),
                Rule::require_statement => Kind::Require(self.only_expression(pair)?),
                Rule::gain_statement => Kind::Gain(self.only_expression(pair)?),
                _ => Kind::Expr(self.expression(pair)?),
            };
        Ok(Statement { kind, span })
    }

    fn assignment(&mut self, pair: Pair) -> Parsed<StatementKind> {
        let span = self.span(&pair);
        let mut rest = parts(pair);
        let mut places = self.expressions(std::iter::from_fn(|| {
            rest.next_if(|part| part.as_rule() == Rule::place)
        }))?;
        let operator = arithmetic(self.need(rest.next())?.as_str().trim_end_matches('='));
        let mut values = self.expressions(rest)?;
        if places.len() != values.len() {
            let (left, right) = (places.len(), values.len());
            let message = text!(
                "there {left|is|are} {left} on the left of this assignment, and {right} on the right",
                left,
                right
            );
            return Err(Diagnostic::at(&span, message)
                .hint(text!("give each a value of its own: `a, b = b, a`")));
        }
        match operator {
            None => Ok(StatementKind::Assign(places, values)),
            Some(operator) if places.len() == 1 => Ok(StatementKind::Update(
                places.remove(0),
                operator,
                values.remove(0),
            )),
            Some(_) => Err(Diagnostic::at(
                &span,
                text!("only `=` can change several things at once"),
            )),
        }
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

fn likely_value(ty: &Type) -> String {
    match &ty.kind {
        TypeKind::Named { optional: true, .. } | TypeKind::Grid(..) => "empty".to_owned(),
        TypeKind::Named { name, .. } if name.text == "bool" => "false".to_owned(),
        TypeKind::Named { name, .. } if name.text != "int" => "…".to_owned(),
        TypeKind::Cell(_) => "a1".to_owned(),
        TypeKind::List(..) | TypeKind::Set(_) => "[]".to_owned(),
        TypeKind::Array(_, item) => likely_value(item),
        TypeKind::Named { .. } | TypeKind::Range(_) => "1".to_owned(),
    }
}
