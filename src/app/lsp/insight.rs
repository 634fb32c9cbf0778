//! What a name in an open file stands for: hover, go to definition and completion.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::document::Document;
use crate::base::Span;
use crate::command::{Topic, TopicKind, topics};
use crate::program::Style;
use crate::syntax::ast::{Declaration, DeclarationKind as Kind, Name, TYPE_WORDS};
use crate::syntax::keywords::find_declaration;
use crate::syntax::token::{self, RESERVED, Token, tokens};

/// The protocol's numbers for the kinds of completion.
#[derive(Clone, Copy)]
enum Icon {
    Function = 3,
    Variable = 6,
    Keyword = 14,
}

/// The names that a declaration gives.
fn names(declaration: &Declaration) -> Vec<&Name> {
    match &declaration.kind {
        Kind::Players(names) => names.iter().collect(),
        Kind::Enum(name, values) => [name].into_iter().chain(values).collect(),
        Kind::Move(family) => vec![&family.name],
        Kind::Strategy(name, _) => vec![name],
        _ => declaration.name().into_iter().collect(),
    }
}

fn code(text: &str) -> String {
    format!("````zug\n{}\n````", text.replace("````", "…"))
}

impl Document {
    /// The token that the cursor is in, or just after.
    fn token_at(&self, offset: usize, is_wanted: fn(token::Kind) -> bool) -> Option<Token<'_>> {
        let offset = offset.min(self.source.text.len());
        let found = |range| {
            tokens(&self.source.text, range)
                .filter(|token| token.start <= offset && offset <= token.end())
        };
        // The holes of a text hold names too.
        let inside = |token: Token| match token.kind {
            token::Kind::Quoted if token.text.contains('{') => token.start + 1..token.end() - 1,
            _ => token.range(),
        };
        found(self.source.line_around(offset))
            .flat_map(|token| found(inside(token)))
            .find(|token| is_wanted(token.kind))
    }

    fn name_at(&self, offset: usize) -> Option<Token<'_>> {
        self.token_at(offset, |kind| kind == token::Kind::Name)
    }

    /// Moves and strategies have names of their own, which count where no other is declared.
    fn declared(&self, name: Token) -> Option<(&Declaration, &Span)> {
        let all = self
            .checker()
            .book
            .declarations()
            .flat_map(|it| names(it).into_iter().map(move |name| (it, &name.span)));
        let is_apart = |declaration: &Declaration| {
            matches!(declaration.kind, Kind::Move(_) | Kind::Strategy(..))
        };
        all.filter(|(_, span)| span.text() == name.text)
            .min_by_key(|(it, span)| (span.start() != name.start, is_apart(it)))
    }

    pub fn definition(&self, offset: usize) -> Option<Json> {
        let name = self.name_at(offset)?;
        let local = self
            .checker()
            .local_at(name.start)
            .map(|local| local.declared);
        Some(
            self.positions.range(
                local
                    .as_ref()
                    .or(self.declared(name).map(|found| found.1))?
                    .range(),
            ),
        )
    }

    pub fn hover(&self, offset: usize) -> Option<Json> {
        let name = self.name_at(offset)?;
        let described = |topic: Topic| {
            let example = if topic.example.is_empty() {
                String::new()
            } else {
                format!("\n\n`{}`", topic.example)
            };
            format!(
                "{}\n{}{example}",
                code(topic.form),
                self.lang.translate(topic.description)
            )
        };
        let value = match (self.checker().local_at(name.start), self.declared(name)) {
            (Some(local), _) => code(&format!("{}: {}", name.text, local.ty)),
            (_, Some((declaration, _))) => {
                code(&self.signature(declaration)) + &self.comment_above(declaration)
            }
            _ => topics()
                .filter(|topic| topic.name == name.text)
                .map(described)
                .collect::<Vec<_>>()
                .join("\n\n"),
        };
        (!value.is_empty()).then(
            || json!({"contents": {"kind": "markdown", "value": value}, "range": self.positions.range(name.range())}),
        )
    }

    /// With the types that the checker found, where it found them.
    fn signature(&self, declaration: &Declaration) -> String {
        const LONGEST_VALUE: u64 = 60;
        let (checker, written) = (self.checker(), declaration.span.quote());
        let word = written.split(' ').next().unwrap_or_default();
        let typed = |name: &Name| {
            checker
                .local_at(name.span.start())
                .map_or(name.text.clone(), |local| {
                    format!("{}: {}", name.text, local.ty)
                })
        };
        let list = |names: &mut dyn Iterator<Item = &Name>| {
            names.map(typed).collect::<Vec<_>>().join(", ")
        };
        match (&declaration.kind, declaration.name()) {
            (Kind::Move(family), _) => {
                format!(
                    "move {}({})",
                    family.name.text,
                    list(&mut family.params.iter().map(|it| &it.0))
                )
            }
            (Kind::Function(function), Some(name))
                if let Some(result) = checker.result_type(&name.text) =>
            {
                format!(
                    "fn {}({}): {result}",
                    name.text,
                    list(&mut function.params.iter().map(|it| &it.0))
                )
            }
            (_, Some(name)) if let Some(held) = checker.declared_value(&name.text) => {
                let program = checker.blank_program();
                let value = (held.value.weight() <= LONGEST_VALUE).then(|| {
                    program
                        .printer()
                        .write(&held.value, &held.ty, Style::Source)
                });
                format!(
                    "{word} {}: {} = {}",
                    name.text,
                    held.ty,
                    value.as_deref().unwrap_or("…")
                )
            }
            _ => written,
        }
    }

    fn comment_above(&self, declaration: &Declaration) -> String {
        let above = self.source.text[..self.source.line_around(declaration.span.start()).start]
            .lines()
            .rev();
        let lines: Vec<&str> = above.map_while(|line| line.strip_prefix('#')).collect();
        // As code, so that no link or picture of a stranger's is drawn.
        if lines.is_empty() {
            String::new()
        } else {
            format!(
                "\n{}",
                code(
                    &lines
                        .iter()
                        .rev()
                        .map(|line| format!("#{line}"))
                        .collect::<Vec<_>>()
                        .join("\n")
                )
            )
        }
    }

    pub fn completions(&self, offset: usize) -> Vec<Json> {
        if self
            .token_at(offset, |kind| kind == token::Kind::Comment)
            .is_some()
        {
            return Vec::new();
        }
        // The declaration in hand may be half typed, so it is read by its tokens.
        let (typing, mut is_query, mut nearby, mut previous) =
            (self.name_at(offset), false, Vec::new(), "\n");
        let before = typing.map_or(self.source.text.floor_char_boundary(offset), |name| {
            name.start
        });
        for token in tokens(&self.source.text, 0..before) {
            if previous == "\n" && find_declaration(token.text).is_some() {
                (is_query, nearby) = (matches!(token.text, "ask" | "expect"), Vec::new());
            }
            nearby.extend((token.kind == token::Kind::Name).then_some(token.text));
            previous = token.text;
        }
        let item = |label: &str, icon: Icon| {
            (
                label.to_owned(),
                json!({"label": label, "kind": icon as u8}),
            )
        };
        if previous == "." {
            return ["col", "row", "append", "insert", "pop", "add", "remove"]
                .map(|name| item(name, Icon::Function).1)
                .into();
        }
        let plain = RESERVED.into_iter().chain(TYPE_WORDS).chain([
            "array", "list", "set", "grid", "of", "wins", "loses", "scores", "draw",
        ]);
        let mut items: BTreeMap<String, Json> = nearby
            .into_iter()
            .map(|name| item(name, Icon::Variable))
            .collect();
        items.extend(plain.map(|word| item(word, Icon::Keyword)));
        for topic in topics().filter(|topic| is_query || topic.kind != TopicKind::QueryWord) {
            let (label, mut entry) = item(
                topic.name,
                if topic.kind == TopicKind::Keyword {
                    Icon::Keyword
                } else {
                    Icon::Function
                },
            );
            (entry["detail"], entry["documentation"]) = (
                topic.form.into(),
                self.lang.translate(topic.description).into(),
            );
            items.insert(label, entry);
        }
        for declaration in self
            .checker()
            .book
            .declarations()
            .filter(|it| is_query || !matches!(it.kind, Kind::Move(_) | Kind::Strategy(..)))
        {
            for name in names(declaration) {
                let (label, mut entry) = item(
                    &name.text,
                    if matches!(declaration.kind, Kind::Function(_)) {
                        Icon::Function
                    } else {
                        Icon::Variable
                    },
                );
                entry["detail"] = self.signature(declaration).into();
                items.insert(label, entry);
            }
        }
        items.into_values().collect()
    }
}
