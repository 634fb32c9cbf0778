//! What can be known of a file before its params are: its names, and what depends on what.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::base::{Diagnostic, Source, broken, listing, text};
use crate::program::Enum;
use crate::syntax::ast::{
    Claim, Declaration, DeclarationKind, File, Name, StatementKind, TYPE_WORDS, Verdict,
};
use crate::syntax::token::tokens;
use crate::syntax::{any_statement, parse_file};

/// One slip can close many rings, so only the first few are told.
const MOST_RING_ERRORS: usize = 3;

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

/// Names clash only within one of these.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Space {
    Value,
    Move,
    /// Of strategies and claims.
    Strategy,
    /// The keywords of the declarations that a file may have only one of.
    Once,
}

/// The line on which each name was last declared.
type Seen<'a> = HashMap<(Space, &'a str), usize>;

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

    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.declarations()
            .filter_map(|declaration| match &declaration.kind {
                DeclarationKind::Claim(claim) => Some(claim),
                _ => None,
            })
    }

    pub fn claim(&self, name: &str) -> Option<&Claim> {
        self.claims().find(|claim| claim.name.text == name)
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

    pub(super) fn kind_of(&self, name: &str) -> Option<&DeclarationKind> {
        self.declaration(name).map(|declaration| &declaration.kind)
    }

    /// The number among the fields of the state that has this declaration.
    pub(super) fn field_number(&self, declaration: usize) -> usize {
        self.fields
            .binary_search(&declaration)
            .unwrap_or_else(|_| broken("a declaration was taken for a state's"))
    }

    pub(super) fn move_names(&self) -> impl Iterator<Item = &str> {
        self.declarations()
            .filter_map(|declaration| match &declaration.kind {
                DeclarationKind::Move(family) => Some(family.name.text.as_str()),
                _ => None,
            })
    }

    pub(super) fn index_of(&self, name: &str) -> Option<usize> {
        match self.names.get(name) {
            Some(&Meaning::Declaration(index)) => Some(index),
            _ => None,
        }
    }

    pub(super) fn needs_of<'a>(
        &self,
        mentions: impl FnOnce(&mut dyn FnMut(&'a str)),
    ) -> Vec<usize> {
        let mut needs = Vec::new();
        mentions(&mut |name| {
            if let Some(index) = self.index_of(name) {
                needs.push(index);
            }
        });
        needs.sort_unstable();
        needs.dedup();
        needs
    }

    /// Whether the name is still free. If it isn't, that is an error.
    fn reserve<'a>(&mut self, space: Space, name: &'a Name, seen: &mut Seen<'a>) -> bool {
        let Some(line) = seen.insert((space, &name.text), name.span.line()) else {
            return true;
        };
        let message = text!(
            "`{name}` is already declared, on line {line}",
            name = name.text,
            line
        );
        let hint = text!("choose another name");
        self.errors
            .push(Diagnostic::at(&name.span, message).hint(hint));
        false
    }

    fn declare_value<'a>(&mut self, name: &'a Name, meaning: Meaning, seen: &mut Seen<'a>) {
        if self.reserve(Space::Value, name, seen) {
            self.names.insert(name.text.clone(), meaning);
        }
    }

    fn declare_members<'a>(&mut self, names: Arc<Enum>, values: &'a [Name], seen: &mut Seen<'a>) {
        for (number, value) in (1..).zip(values) {
            self.declare_value(value, Meaning::Member(names.clone(), number), seen);
        }
    }

    fn declare_enum<'a>(&mut self, name: &'a Name, values: &'a [Name], seen: &mut Seen<'a>) {
        let names = Arc::new(Enum {
            name: name.text.clone(),
            values: values.iter().map(|value| value.text.clone()).collect(),
            is_player: false,
        });
        self.declare_members(names.clone(), values, seen);
        if TYPE_WORDS.contains(&name.text.as_str()) {
            let message = text!("`{name}` is already a type", name = name.text);
            self.errors.push(Diagnostic::at(&name.span, message));
        } else {
            self.declare_value(name, Meaning::Enum(names), seen);
        }
    }

    fn declare<'a>(&mut self, index: usize, declaration: &'a Declaration, seen: &mut Seen<'a>) {
        use DeclarationKind as Kind;
        match &declaration.kind {
            Kind::Players(names) => {
                self.players = players([&names[0].text, &names[1].text]);
                self.declare_members(self.players.clone(), names, seen);
            }
            Kind::Enum(name, values) => self.declare_enum(name, values, seen),
            Kind::Move(family) => {
                if self.reserve(Space::Move, &family.name, seen) {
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
            Kind::Strategy(name, _) if self.reserve(Space::Strategy, name, seen) => {
                self.strategies
                    .insert(name.text.clone(), self.strategies.len());
            }
            Kind::Claim(claim) => {
                self.reserve(Space::Strategy, &claim.name, seen);
            }
            Kind::End(_, verdict) => self.scoring |= matches!(verdict, Verdict::Scores(..)),
            kind => {
                if let Some(name) = declaration.name() {
                    self.declare_value(name, Meaning::Declaration(index), seen);
                }
                if let Kind::State(_) = kind {
                    self.fields.push(index);
                }
            }
        }
        self.check_once(declaration, seen);
    }

    fn check_once(&mut self, declaration: &Declaration, seen: &mut Seen) {
        use DeclarationKind as Kind;
        let once = match declaration.kind {
            Kind::Game(_) => "game",
            Kind::Players(_) => "players",
            Kind::Setup(_) => "setup",

            Kind::Independent(_) => "independent",
            Kind::Estimate(_) => "estimate",
            _ => return,
        };
        if let Some(line) = seen.insert((Space::Once, once), declaration.span.line()) {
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
        // Each step's declaration needs the next one's.
        let mut path: Vec<Step> = Vec::new();
        for &root in roots {
            if enter(root, &[]) {
                path.push(Step::new(root));
            }
            while let Some(step) = path.last_mut() {
                let Some(&next) = self.needs[step.declaration].get(step.done) else {
                    finish(step.declaration);
                    path.pop();
                    continue;
                };
                step.done += 1;
                if enter(next, &path) {
                    path.push(Step::new(next));
                }
            }
        }
    }

    /// Marks at least one declaration of every ring, so that the rest can be checked in order.
    fn find_rings(&mut self) {
        let all: Vec<usize> = (0..self.needs.len()).collect();
        // How long the path was when each was entered. One that is still there closes a ring.
        let mut depths: Vec<Option<usize>> = vec![None; all.len()];
        let mut in_ring = HashSet::new();
        let mut errors = Vec::new();
        let enter = |index: usize, path: &[Step]| {
            let Some(depth) = depths[index] else {
                depths[index] = Some(path.len());
                return true;
            };
            let closes_ring = path
                .get(depth)
                .is_some_and(|step| step.declaration == index);
            if closes_ring && in_ring.insert(index) && errors.len() < MOST_RING_ERRORS {
                errors.push(self.ring_error(&path[depth..]));
            }
            false
        };
        self.visit_needs(&all, enter, drop);
        self.in_ring = in_ring;
        self.errors.extend(errors);
    }

    fn ring_error(&self, ring: &[Step]) -> Diagnostic {
        let declaration = |step: &Step| &self.file.declarations[step.declaration];
        let name_of = |step: &Step| {
            declaration(step)
                .name()
                .unwrap_or_else(|| broken("a declaration with no name is needed"))
        };
        let name = name_of(&ring[0]);
        let message = if ring.len() == 1 {
            text!("`{name}` depends on itself", name = name.text)
        } else {
            let others = ring[1..]
                .iter()
                .map(|step| format!("`{}`", name_of(step).text));
            text!(
                "`{name}` depends on itself, through {others}",
                name = name.text,
                others = listing(others)
            )
        };
        let hint = match declaration(&ring[0]).kind {
            DeclarationKind::Function(_) | DeclarationKind::Query(_) => {
                text!(
                    "a function can't recurse: use a loop. zug does the search itself, so ask `win`"
                )
            }
            _ => text!("give one of them a value that doesn't need the others"),
        };
        Diagnostic::at(&name.span, message).hint(hint)
    }
}

pub(super) struct Step {
    declaration: usize,
    /// How many of its needs have been looked at.
    done: usize,
}

impl Step {
    fn new(declaration: usize) -> Self {
        Self {
            declaration,
            done: 0,
        }
    }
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
    for token in tokens(&source.text, 0..source.text.len()) {
        match (recent, token.text) {
            ([":" | "of", "grid" | "cell"], "[") => return true,
            (_, "\n") => {}
            ([_, last], text) => recent = [last, text],
        }
    }
    false
}
