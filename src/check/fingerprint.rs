//! A digest of the rules and the params. It is made from the tokens of the file, so that it is the
//! same in every release, and whatever the comments and the layout.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::{Checker, Typed};
use crate::base::Result;
use crate::program::{self, EMPTY, Printer, Style, Type, Value};
use crate::syntax::ast::{Declaration, DeclarationKind as Kind};
use crate::syntax::token::{self, tokens};

pub type Fingerprint = [u8; 32];

/// A declaration's tokens, without what the formatter may add or take away.
fn spelling(declaration: &Declaration) -> String {
    let span = &declaration.span;
    let matters = |token: &token::Token| {
        !matches!(token.kind, token::Kind::Comment | token::Kind::Newline) && token.text != ";"
    };
    let mut all = tokens(&span.source.text, span.range())
        .filter(matters)
        .peekable();
    let mut words = Vec::new();
    while let Some(token) = all.next() {
        let is_idle_comma = matches!(declaration.kind, Kind::Enum(..))
            || all
                .peek()
                .is_none_or(|next| next.kind == token::Kind::Close);
        match token.kind {
            token::Kind::Number => words.push(token.text.replace('_', "")),
            _ if token.text == "," && is_idle_comma => {}
            _ => words.push(token.text.to_owned()),
        }
    }
    words.join(" ")
}

/// A type with all that can tell it from another. Unlike its name in a message, this must never
/// change.
fn type_line(ty: &Type) -> String {
    let name = |kind: &program::Kind| match kind {
        program::Kind::Any => "empty".to_owned(),
        program::Kind::Fill => "filled".to_owned(),
        program::Kind::Named(names) => names.name.clone(),
        program::Kind::Piece(pieces) => format!("piece of {}", pieces.kinds.name),
        program::Kind::Number(_) => "number".to_owned(),
        program::Kind::Cell(_) => "cell or empty".to_owned(),
    };
    match ty {
        Type::Unknown => "?".to_owned(),
        // Bounds and capacities only refuse values.
        Type::Int(_) => "int".to_owned(),
        Type::Bool => "bool".to_owned(),
        Type::Letter => "letter".to_owned(),
        Type::Cell(_) => "cell".to_owned(),
        Type::Move => "move".to_owned(),
        Type::Canonical => "value".to_owned(),
        Type::Symbol(kind, _) => name(kind),
        Type::List(_, item) => format!("list of {}", type_line(item)),
        Type::Array(dimension, item) => {
            let first = dimension
                .names
                .as_ref()
                .map_or(dimension.first.to_string(), |names| names.name.clone());
            format!("array from {first} of {}", type_line(item))
        }
        Type::Set(members) => {
            let domain = Value::list(members.values.iter().cloned());
            let domain = Printer::bare(&Type::INT).write(&domain, &Type::Unknown, Style::Source);
            format!("set from {domain} of {}", type_line(&members.ty))
        }
        Type::Grid(_, kind, holes) if holes.are_none() => format!("grid of {}", name(kind)),
        Type::Grid(size, kind, holes) => {
            let cells = (0..size.area()).map(|index| if holes.has(index) { '.' } else { '#' });
            format!("grid of {} within {}", name(kind), String::from_iter(cells))
        }
    }
}

/// The declarations that can change what the rules mean.
struct Meaningful {
    /// The states, moves and ends.
    ordered: Vec<usize>,
    /// The others, and all that any of them uses, params included.
    unordered: HashSet<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Regions {
    Counted,
    LeftOut,
}

fn digest(lines: &[String]) -> Fingerprint {
    Sha256::digest(lines.join("\n")).into()
}

impl Checker {
    pub fn param_values(&self) -> impl Iterator<Item = (&str, Typed)> {
        self.book.declarations().filter_map(|declaration| {
            let Kind::Param(binding) = &declaration.kind else {
                return None;
            };
            Some((
                binding.name.text.as_str(),
                self.declared_value(&binding.name.text)?,
            ))
        })
    }

    /// Each param as `name=value`.
    pub fn param_settings(&self) -> Result<Vec<String>> {
        let printer = self.program()?.printer();
        let setting = |(name, Typed { value, ty })| {
            format!("{name}={}", printer.write(&value, &ty, Style::Source))
        };
        Ok(self.param_values().map(setting).collect())
    }

    pub fn fingerprint(&self) -> Result<Fingerprint> {
        self.typed_fingerprint(Regions::Counted)
    }

    /// What was solved before the regions were declared is still true, though not the other way round.
    pub fn fingerprint_without_regions(&self) -> Result<Fingerprint> {
        self.typed_fingerprint(Regions::LeftOut)
    }

    fn typed_fingerprint(&self, regions: Regions) -> Result<Fingerprint> {
        let mut types: Vec<String> = self
            .param_values()
            .map(|(name, typed)| format!("{name}: {}", type_line(&typed.ty)))
            .collect();
        types.sort_unstable();
        // The text of a param's default can make a game partisan, and so change its keys.
        let kind = if self.program()?.impartial {
            "impartial"
        } else {
            "partisan"
        };
        Ok(digest(
            &[self.rule_lines(regions)?, types, vec![kind.to_owned()]].concat(),
        ))
    }

    /// The fingerprint in a table of version 1, which has the values of params but not their types.
    pub fn untyped_fingerprint(&self) -> Result<Fingerprint> {
        Ok(digest(&self.rule_lines(Regions::LeftOut)?))
    }

    /// The params that the rules use, and whose value doesn't show their type.
    pub fn params_of_hidden_type(&self) -> Vec<&str> {
        let used = self.meaningful(Regions::Counted).unordered;
        let is_hidden = |Typed { value, ty }: &Typed| match ty {
            Type::Symbol(..) => value.int() <= EMPTY,
            _ => matches!(value, Value::List(_) | Value::Grid(_)),
        };
        let is_used = |name: &str| {
            self.book
                .index_of(name)
                .is_some_and(|index| used.contains(&index))
        };
        self.param_values()
            .filter(|(name, typed)| is_used(name) && is_hidden(typed))
            .map(|(name, _)| name)
            .collect()
    }

    fn meaningful(&self, regions: Regions) -> Meaningful {
        let all = &self.book.file.declarations;
        let those =
            |test: fn(&Kind) -> bool| (0..all.len()).filter(move |&index| test(&all[index].kind));
        let ordered: Vec<usize> = those(|kind| matches!(kind, Kind::State(_)))
            .chain(those(|kind| matches!(kind, Kind::Move(_))))
            .chain(those(|kind| matches!(kind, Kind::End(..))))
            .collect();
        let others = those(|kind| {
            matches!(
                kind,
                Kind::Players(_)
                    | Kind::Enum(..)
                    | Kind::Setup(_)
                    | Kind::Symmetries(_)
                    | Kind::SymmetryBlock(_)
                    | Kind::Independent(_)
            )
        });
        let others =
            others.filter(|&index| regions == Regions::Counted || !all[index].declares_regions());
        let roots: Vec<usize> = ordered.iter().copied().chain(others).collect();
        let mut unordered = HashSet::new();
        // A param counts by its value, whatever that was worked out from.
        let enter = |index: usize, _: &[_]| {
            unordered.insert(index) && !matches!(all[index].kind, Kind::Param(_))
        };
        self.book.visit_needs(&roots, enter, drop);
        for index in &ordered {
            unordered.remove(index);
        }
        Meaningful { ordered, unordered }
    }

    fn rule_lines(&self, regions: Regions) -> Result<Vec<String>> {
        let all = &self.book.file.declarations;
        let Meaningful { ordered, unordered } = self.meaningful(regions);
        let others = unordered
            .into_iter()
            .map(|index| &all[index])
            .filter(|it| !matches!(it.kind, Kind::Param(_)));
        let mut sorted: Vec<String> = others.map(spelling).chain(self.param_settings()?).collect();
        sorted.sort_unstable();
        Ok(ordered
            .into_iter()
            .map(|index| spelling(&all[index]))
            .chain(sorted)
            .collect())
    }
}
