//! A digest of the rules and the params. It is made from the tokens of the file, so that it is the
//! same in every release, and whatever the comments and the layout.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::Checker;
use crate::base::Result;
use crate::program::Style;
use crate::syntax::ast::{Declaration, DeclarationKind as Kind};
use crate::syntax::token::{self, tokens};

fn spelling(declaration: &Declaration) -> String {
    let span = &declaration.span;
    let matters =
        |token: &token::Token| !matches!(token.kind, token::Kind::Comment | token::Kind::Newline) && token.text != ";";
    let mut all = tokens(&span.source.text, span.range()).filter(matters).peekable();
    let mut words = Vec::new();
    while let Some(token) = all.next() {
        let is_idle_comma =
            matches!(declaration.kind, Kind::Enum(..)) || all.peek().is_none_or(|next| next.kind == token::Kind::Close);
        match token.kind {
            token::Kind::Number => words.push(token.text.replace('_', "")),
            _ if token.text == "," && is_idle_comma => {}
            _ => words.push(token.text.to_owned()),
        }
    }
    words.join(" ")
}

impl Checker {
    /// Each param as `name=value`.
    pub fn param_settings(&self) -> Result<Vec<String>> {
        let printer = self.program()?.printer();
        let setting = |declaration: &Declaration| {
            let name = declaration.name().filter(|_| matches!(declaration.kind, Kind::Param(_)))?;
            self.declared_value(&name.text)
                .map(|typed| format!("{}={}", name.text, printer.write(&typed.value, &typed.ty, Style::Source)))
        };
        Ok(self.book.declarations().filter_map(setting).collect())
    }

    pub fn fingerprint(&self) -> Result<[u8; 32]> {
        let all = &self.book.file.declarations;
        let those = |test: fn(&Kind) -> bool| (0..all.len()).filter(move |&index| test(&all[index].kind));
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
        let (roots, mut needed) = (ordered.iter().copied().chain(others).collect::<Vec<_>>(), HashSet::new());
        self.book.visit_needs(
            &roots,
            |index, _| !matches!(all[index].kind, Kind::Param(_)) && needed.insert(index),
            drop,
        );
        ordered.iter().for_each(|index| _ = needed.remove(index));
        let mut unordered: Vec<String> =
            needed.into_iter().map(|index| spelling(&all[index])).chain(self.param_settings()?).collect();
        unordered.sort_unstable();
        let lines: Vec<String> = ordered.into_iter().map(|index| spelling(&all[index])).chain(unordered).collect();
        Ok(Sha256::digest(lines.join("\n")).into())
    }
}
