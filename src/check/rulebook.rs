//! What can be known of a file before its params are: its names, and what depends on what.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::base::{Diagnostic, Source, listing, text};
use crate::program::Enum;
use crate::syntax::ast::{
    Declaration, DeclarationKind, File, Name, StatementKind, TYPE_WORDS, Verdict, any_statement,
};
use crate::syntax::parse_file;
use crate::syntax::token::tokens;

pub struct Rulebook {
    pub file: File,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) names: HashMap<String, Meaning>,
    pub(super) players: Arc<Enum>,
    /// For each declaration, those whose names it reads.
    pub(super) needs: Vec<Vec<usize>>,
    /// The declarations that lie on a ring of such needs.
    pub(super) in_ring: HashSet<usize>,
    /// The declarations of the state, in order.
    pub(super) fields: Vec<usize>,
    pub(super) moves: HashMap<String, usize>,
    pub(super) strategies: HashMap<String, usize>,
    pub(super) names_cells: bool,
    pub(super) scoring: bool,
    pub(super) uses_again: bool,
}

/// What a declared name stands for.
pub(super) enum Meaning {
    Declaration(usize),
    Enum(Arc<Enum>),
    /// A player or an enum's value, with its number.
    Member(Arc<Enum>, i64),
}

impl Rulebook {
    /// Reads a file. Its errors come out when its program is asked for.
    pub fn read(source: &Arc<Source>) -> Arc<Self> {
        let (file, errors) = parse_file(source);
        let mut book = Self {
            errors,
            names: HashMap::new(),
            players: players(["first", "second"]),
            needs: Vec::new(),
            in_ring: HashSet::new(),
            fields: Vec::new(),
            moves: HashMap::new(),
            strategies: HashMap::new(),
            names_cells: has_board_type(source),
            scoring: false,
            uses_again: false,
            file: File {
                span: source.whole(),
                declarations: Vec::new(),
                unread_names: HashSet::new(),
            },
        };
        let mut seen = HashMap::new();
        for (index, declaration) in file.declarations.iter().enumerate() {
            book.declare(index, declaration, &mut seen);
        }
        book.needs = file
            .declarations
            .iter()
            .map(|declaration| book.needs_of(|found| declaration.mentions(found)))
            .collect();
        book.file = file;
        book.find_rings();
        Arc::new(book)
    }

    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.file.declarations.iter()
    }

    /// The declaration of a param, a constant, a state or a function.
    pub fn declaration(&self, name: &str) -> Option<&Declaration> {
        self.index_of(name)
            .map(|index| &self.file.declarations[index])
    }

    pub fn has_syntax_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// Every name that a query can use, moves and strategies included.
    pub fn all_names(&self) -> impl Iterator<Item = &str> {
        self.names
            .keys()
            .chain(self.moves.keys())
            .chain(self.strategies.keys())
            .map(String::as_str)
    }

    pub(super) fn move_names(&self) -> impl Iterator<Item = &str> {
        self.declarations().filter_map(|it| {
            if let DeclarationKind::Move(family) = &it.kind {
                Some(family.name.text.as_str())
            } else {
                None
            }
        })
    }

    pub(super) fn index_of(&self, name: &str) -> Option<usize> {
        if let Some(&Meaning::Declaration(index)) = self.names.get(name) {
            Some(index)
        } else {
            None
        }
    }

    pub(super) fn needs_of<'a>(
        &self,
        mentions: impl FnOnce(&mut dyn FnMut(&'a str)),
    ) -> Vec<usize> {
        let mut needs = Vec::new();
        mentions(&mut |name| needs.extend(self.index_of(name)));
        needs.sort_unstable();
        needs.dedup();
        needs
    }

    /// `seen` holds the line on which each name was first declared, by name space.
    fn declare<'a>(
        &mut self,
        index: usize,
        declaration: &'a Declaration,
        seen: &mut HashMap<(&'a str, &'a str), usize>,
    ) {
        use DeclarationKind as Kind;
        let mut claim = |errors: &mut Vec<Diagnostic>, space: &'a str, name: &'a Name| {
            let first = seen.insert((space, &name.text), name.span.line());
            errors.extend(first.map(|line| {
                Diagnostic::at(
                    &name.span,
                    text!(
                        "`{name}` is already declared, on line {line}",
                        name = name.text,
                        line
                    ),
                )
                .hint(text!("choose another name"))
            }));
            first.is_none()
        };
        let mut members = |book: &mut Self, names: Arc<Enum>, values: &'a [Name]| {
            for (number, value) in (1..).zip(values) {
                if claim(&mut book.errors, "value", value) {
                    book.names
                        .insert(value.text.clone(), Meaning::Member(names.clone(), number));
                }
            }
        };
        match &declaration.kind {
            Kind::Players(names) => {
                self.players = players([&names[0].text, &names[1].text]);
                members(self, self.players.clone(), names);
            }
            Kind::Enum(name, values) => {
                let texts = values.iter().map(|value| value.text.clone()).collect();
                let names = Arc::new(Enum {
                    name: name.text.clone(),
                    values: texts,
                    is_player: false,
                });
                members(self, names.clone(), values);
                if TYPE_WORDS.contains(&name.text.as_str()) {
                    self.errors.push(Diagnostic::at(
                        &name.span,
                        text!("`{name}` is already a type", name = name.text),
                    ));
                } else if claim(&mut self.errors, "value", name) {
                    self.names.insert(name.text.clone(), Meaning::Enum(names));
                }
            }
            Kind::Move(family) => {
                if claim(&mut self.errors, "move", &family.name) {
                    self.moves
                        .insert(family.name.text.clone(), self.moves.len());
                }
                self.uses_again |= any_statement(&family.body, &mut |kind| {
                    matches!(kind, StatementKind::Again)
                });
                self.scoring |= any_statement(&family.body, &mut |kind| {
                    matches!(kind, StatementKind::Gain(_))
                });
            }
            Kind::Strategy(name, _) if claim(&mut self.errors, "strategy", name) => {
                self.strategies
                    .insert(name.text.clone(), self.strategies.len());
            }
            Kind::End(_, verdict) => self.scoring |= matches!(verdict, Verdict::Scores(..)),
            kind => {
                if let Some(name) = declaration
                    .name()
                    .filter(|name| claim(&mut self.errors, "value", name))
                {
                    self.names
                        .insert(name.text.clone(), Meaning::Declaration(index));
                }
                self.fields
                    .extend(matches!(kind, Kind::State(_)).then_some(index));
            }
        }
        let once = match declaration.kind {
            Kind::Game(_) => "game",
            Kind::Players(_) => "players",
            Kind::Setup(_) => "setup",
            Kind::Show(_) => "show",
            Kind::Independent(_) => "independent",
            Kind::Estimate(_) => "estimate",
            _ => return,
        };
        if let Some(line) = seen.insert(("once", once), declaration.span.line()) {
            let message = text!(
                "a file has only one `{word}`, and there is one on line {line}",
                word = once,
                line
            );
            self.errors.push(Diagnostic::at(&declaration.span, message));
        }
    }

    /// Calls `finish` on each declaration that `roots` need and that `enter` lets in, after those
    /// that it needs. `enter` is also given the declarations that led to it. Long chains are no
    /// deep recursion here.
    pub(super) fn visit_needs(
        &self,
        roots: &[usize],
        mut enter: impl FnMut(usize, &[Step]) -> bool,
        mut finish: impl FnMut(usize),
    ) {
        let mut path: Vec<Step> = Vec::new();
        for &root in roots {
            path.extend(enter(root, &[]).then_some(Step {
                declaration: root,
                done: 0,
            }));
            while let Some(step) = path.last_mut() {
                step.done += 1;
                match self.needs[step.declaration].get(step.done - 1) {
                    Some(&next) => path.extend(enter(next, &path).then_some(Step {
                        declaration: next,
                        done: 0,
                    })),
                    None => path
                        .pop()
                        .into_iter()
                        .for_each(|step| finish(step.declaration)),
                }
            }
        }
    }

    fn find_rings(&mut self) {
        let all: Vec<usize> = (0..self.needs.len()).collect();
        let mut depths: Vec<Option<usize>> = vec![None; all.len()];
        let (mut in_ring, mut errors) = (HashSet::new(), Vec::new());
        let enter = |index: usize, path: &[Step]| {
            let Some(depth) = depths[index] else {
                depths[index] = Some(path.len());
                return true;
            };
            if path
                .get(depth)
                .is_some_and(|step| step.declaration == index)
                && in_ring.insert(index)
                && errors.len() < 3
            {
                errors.extend(self.ring_error(&path[depth..]));
            }
            false
        };
        self.visit_needs(&all, enter, drop);
        self.in_ring = in_ring;
        self.errors.extend(errors);
    }

    fn ring_error(&self, ring: &[Step]) -> Option<Diagnostic> {
        let mut declarations = ring
            .iter()
            .map(|step| &self.file.declarations[step.declaration]);
        let first = declarations.next()?;
        let name = first.name()?;
        let message = match ring.len() {
            1 => text!("`{name}` depends on itself", name = name.text),
            _ => {
                let others = listing(
                    declarations
                        .filter_map(Declaration::name)
                        .map(|name| format!("`{}`", name.text)),
                );
                text!(
                    "`{name}` depends on itself, through {others}",
                    name = name.text,
                    others
                )
            }
        };
        Some(Diagnostic::at(&name.span, message).hint(match first.kind {
            DeclarationKind::Function(_) => {
                text!(
                    "a function can't recurse: use a loop. zug does the search itself, so ask `win`"
                )
            }
            _ => text!("give one of them a value that doesn't need the others"),
        }))
    }
}

pub(super) struct Step {
    declaration: usize,
    done: usize,
}

fn players(names: [&str; 2]) -> Arc<Enum> {
    Arc::new(Enum {
        name: "player".to_owned(),
        values: names.map(str::to_owned).into(),
        is_player: true,
    })
}

/// Whether `grid[` or `cell[` stands anywhere that a type does.
fn has_board_type(source: &Source) -> bool {
    let mut recent = ["", ""];
    tokens(&source.text, 0..source.text.len())
        .filter(|token| token.text != "\n")
        .any(|token| {
            let found = matches!((recent, token.text), ([":" | "of", "grid" | "cell"], "["));
            recent = [recent[1], token.text];
            found
        })
}
