//! The typed tree. Constants, settings, rules and queries all share it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::builtins::{Builtin, Fold};
use super::grid::Transform;
use super::words::Word;
use super::{
    Cell, Conversion, Decomposition, Enum, Independent, Lexicon, Player, State, Type, Value,
};
use crate::base::Span;
pub use crate::base::{Arithmetic, Comparison};

/// A game's rules under one choice of its params.
#[derive(Clone, Debug)]
pub struct Program {
    pub title: String,
    pub players: Arc<Enum>,
    pub fields: Vec<Field>,
    pub start: State,
    pub families: Vec<Family>,
    pub ends: Vec<End>,
    /// What a play that never ends is worth, if the file says.
    pub endless: Option<EndlessPlay>,
    pub shows: Vec<Show>,
    pub symmetries: Vec<Symmetry>,
    /// Whether the form of the rules proves all the symmetries.
    pub is_evidently_symmetric: bool,
    pub strategies: Vec<Strategy>,
    /// The paragraphs of the problem's wording.
    pub tasks: Vec<Rooted<Template>>,
    pub estimate: Option<Rooted<Expr>>,
    pub independent: Option<Independent>,
    /// Set in the rules that [`in_parts`](Self::in_parts) gives, whose solver takes each position apart.
    pub splits_into: Option<Decomposition>,
    pub impartial: bool,
    /// Whether no state and no move names a player.
    pub has_same_moves: bool,
    pub scoring: bool,
    pub uses_again: bool,
    /// Whether cells are written as `a1`.
    pub names_cells: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
}

/// Code with the number of slots that its locals need.
#[derive(Clone, Debug)]
pub struct Rooted<T> {
    pub code: T,
    pub slots: usize,
}

/// One `move` declaration. Its parameters are its first locals.
#[derive(Clone, Debug)]
pub struct Family {
    pub name: String,
    pub span: Span,
    pub params: Vec<Param>,
    /// For each number of parameters, from none to all: what runs once so many are chosen.
    pub provisos: Vec<Vec<Proviso>>,
    pub guard: Option<Expr>,
    pub label: Option<Template>,
    pub body: Block,
    pub has_require: bool,
    pub slots: usize,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub ty: Type,
    pub domain: Expr,
    /// Whether the domain may hold a value twice.
    pub may_repeat: bool,
}

/// A `let` or a `when` among a move's parameters.
#[derive(Clone, Debug)]
pub enum Proviso {
    Let(usize, Expr),
    When(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EndlessPlay {
    Draw,
    WonBy(Player),
}

#[derive(Clone, Debug)]
pub struct End {
    pub condition: Expr,
    pub result: EndResult,
    pub slots: usize,
    pub uses_stuck: bool,
    /// Whether the condition depends on who is who.
    pub names_player: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum EndResult {
    Wins(Expr),
    Loses(Expr),
    Draw,
    Scores(Expr, Expr),
}

#[derive(Clone, Debug)]
pub enum Show {
    Text(Rooted<Template>),
    /// A grid, a list of cells, or any other value.
    Value(Rooted<Expr>, Lattice),
}

/// How the cells of a board are drawn.
#[derive(Clone, Debug, PartialEq)]
pub enum Lattice {
    Squares,
    Hexagons,
    /// Points, of which these pairs are joined.
    Lines(Arc<[[Cell; 2]]>),
}

pub type Template = Vec<Piece>;

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Hole(Expr),
}

#[derive(Clone, Debug)]
pub struct Symmetry {
    pub kind: SymmetryKind,
    /// The fields that it reads or changes.
    pub touches: Vec<usize>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum SymmetryKind {
    SortItems(usize),
    SortFields(Vec<usize>),
    /// Turns these grids together.
    Turn(Transform, Vec<usize>),
    Block(Rooted<Block>),
}

#[derive(Clone, Debug)]
pub struct Strategy {
    pub name: String,
    pub plan: Plan,
}

/// The first local of all its code is `last_mover`.
#[derive(Clone, Debug)]
pub enum Plan {
    /// To make true with each move.
    Condition(Rooted<Expr>),
    /// The first that matches counts.
    Replies(Vec<Reply>),
}

/// The arguments of the move that it answers are its next locals.
#[derive(Clone, Debug)]
pub struct Reply {
    /// Of the move that it answers. `None` is for when there is no such move.
    pub family: Option<usize>,
    pub guard: Option<Expr>,
    pub answer: Expr,
    pub slots: usize,
}

/// Its parameters are its first locals.
#[derive(Debug)]
pub struct Function {
    pub params: Vec<Type>,
    pub result: Type,
    pub reads_position: bool,
    /// Whether it may use query words.
    pub is_query: bool,
    pub body: Rooted<Block>,
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub enum Statement {
    Let(usize, Expr),
    /// A place is a local or a field, or an index into a place.
    Assign(Expr, Expr),
    Edit(Expr, Edit, Span),
    If(Vec<(Expr, Block)>, Block),
    For(Binder, Expr, Block),
    While(Expr, Block),
    Break,
    Continue,
    Return(Expr),
    Require(Expr),
    Again,
    Gain(Expr),
}

/// A change to a list or a set.
#[derive(Clone, Debug)]
pub enum Edit {
    Append(Expr),
    Insert(Expr, Expr),
    Pop(Expr),
    Add(Expr),
    Remove(Expr),
}

/// Where a loop puts each value.
#[derive(Clone, Debug)]
pub enum Binder {
    Local(usize),
    /// A cell's column and row, in two locals.
    Apart(usize, usize),
    /// In a query: a part of the position.
    Field(usize, Conversion, Type),
    Mover,
}

#[derive(Clone, Debug)]
pub enum Clause {
    For(Binder, Expr),
    If(Expr),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Const(Value),
    Local(usize),
    Field(usize),
    Mover,
    Opponent,
    Stuck,
    Pair(Box<Expr>, Box<Expr>),
    Col(Box<Expr>),
    Row(Box<Expr>),
    List(Vec<Expr>),
    Range(Box<Expr>, Box<Expr>),
    /// Only the domain of a move's parameter, or of a `for` in a query.
    OpenRange {
        low: Box<Expr>,
        /// Whether the query may have its answer after some of the values.
        may_stop: bool,
    },
    Comprehension(Box<Expr>, Vec<Clause>),
    Choices(Box<Expr>),
    /// The words that begin with a prefix.
    StartingWith(Arc<Lexicon>, Box<Expr>),
    Not(Box<Expr>),
    Arithmetic(Box<Expr>, Vec<(Arithmetic, Expr)>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    If(Vec<(Expr, Expr)>, Box<Expr>),
    Index(Box<Expr>, Box<Expr>),
    Slice(Box<Expr>, Box<Expr>, Box<Expr>),
    Len(Box<Expr>),
    /// To this expression's type.
    Convert(Box<Expr>, Conversion),
    /// Sorts, and drops repeats, at the marked depths, so a set can be compared with a list.
    AsSets(Box<Expr>, Vec<bool>),
    Call(Arc<Function>, Vec<Expr>),
    Builtin(&'static Builtin, Vec<Expr>),
    /// In a query, a fold of nothing may be `none`.
    Fold {
        fold: Fold,
        domain: Box<Expr>,
        in_query: bool,
    },
    Move(usize, Vec<Expr>),
    /// Of a move: for each family, the place of the argument that is meant, if it has one.
    Argument(Box<Expr>, Vec<Option<usize>>),
    Word(Word, Vec<Expr>),
}

impl Binder {
    /// Whether it changes the position, and not a local.
    pub fn sets_position(&self) -> bool {
        matches!(self, Binder::Field(..) | Binder::Mover)
    }
}

impl End {
    /// Whether it holds only where no move is legal.
    pub fn needs_stuck(&self) -> bool {
        let conditions = match &self.condition.kind {
            ExprKind::And(all) => &all[..],
            _ => std::slice::from_ref(&self.condition),
        };
        conditions
            .iter()
            .any(|it| matches!(it.kind, ExprKind::Stuck))
    }
}

impl Family {
    pub fn reads_stuck(&self) -> bool {
        let is_stuck = |part: &Expr| matches!(part.kind, ExprKind::Stuck);
        self.head().any(|expr| expr.contains(&is_stuck))
    }

    pub fn has_provisos(&self) -> bool {
        self.provisos.iter().any(|provisos| !provisos.is_empty())
    }

    /// What settles whether the move is tried: the domains of its parameters, then what stands
    /// among them, and then its guard.
    pub fn head(&self) -> impl Iterator<Item = &Expr> {
        let domains = self.params.iter().map(|param| &param.domain);
        let provisos = self.provisos.iter().flatten();
        domains
            .chain(provisos.map(|(Proviso::Let(_, expr) | Proviso::When(expr))| expr))
            .chain(&self.guard)
    }
}

impl Expr {
    pub fn is_local(&self, slot: usize) -> bool {
        matches!(self.kind, ExprKind::Local(local) if local == slot)
    }

    /// The number of the field that this names, whole.
    pub fn field(&self) -> Option<usize> {
        match self.kind {
            ExprKind::Field(index) => Some(index),
            _ => None,
        }
    }

    /// Whether this reads the position, itself or through a function.
    pub fn reads_position(&self) -> bool {
        self.contains(&|part| match &part.kind {
            ExprKind::Field(_) | ExprKind::Mover | ExprKind::Opponent | ExprKind::Stuck => true,
            ExprKind::Call(function, _) => function.reads_position,
            _ => false,
        })
    }

    /// The expressions directly inside this one.
    pub fn parts(&self) -> Vec<&Expr> {
        let mut parts = Vec::new();
        self.children(&mut |part| parts.push(part));
        parts
    }

    pub fn constant(&self) -> Option<&Value> {
        if let ExprKind::Const(value) = &self.kind {
            Some(value)
        } else {
            None
        }
    }

    /// Calls `visit` with each expression directly inside this one.
    pub fn children<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        use ExprKind::*;
        match &self.kind {
            Const(_) | Local(_) | Field(_) | Mover | Opponent | Stuck => {}
            Col(a)
            | Row(a)
            | Choices(a)
            | StartingWith(_, a)
            | Not(a)
            | Len(a)
            | Convert(a, _)
            | AsSets(a, _)
            | Argument(a, _)
            | OpenRange { low: a, .. }
            | Fold { domain: a, .. } => visit(a),
            Pair(a, b) | Range(a, b) | Index(a, b) => {
                visit(a);
                visit(b);
            }
            Slice(base, from, to) => {
                visit(base);
                visit(from);
                visit(to);
            }
            List(all)
            | And(all)
            | Or(all)
            | Call(_, all)
            | Builtin(_, all)
            | Move(_, all)
            | Word(_, all) => {
                for part in all {
                    visit(part);
                }
            }
            Comprehension(item, clauses) => {
                for Clause::For(_, part) | Clause::If(part) in clauses {
                    visit(part);
                }
                visit(item);
            }
            Arithmetic(first, rest) => {
                visit(first);
                for (_, operand) in rest {
                    visit(operand);
                }
            }
            Compare(first, rest) => {
                visit(first);
                for (_, operand) in rest {
                    visit(operand);
                }
            }
            If(arms, otherwise) => {
                for (condition, value) in arms {
                    visit(condition);
                    visit(value);
                }
                visit(otherwise);
            }
        }
    }

    /// Whether this expression or one inside it passes the test. Called functions aren't entered.
    pub fn contains(&self, test: &dyn Fn(&Expr) -> bool) -> bool {
        let mut found = test(self);
        self.children(&mut |child| found = found || child.contains(test));
        found
    }

    /// The local or the field that a place is part of.
    pub fn root(&self) -> &Expr {
        if let ExprKind::Index(base, _) = &self.kind {
            base.root()
        } else {
            self
        }
    }
}

impl Statement {
    /// The expressions of this statement itself, without those of its blocks.
    pub fn expressions(&self) -> Vec<&Expr> {
        use Statement::*;
        match self {
            Break | Continue | Again => Vec::new(),
            Let(_, value)
            | For(_, value, _)
            | While(value, _)
            | Return(value)
            | Require(value)
            | Gain(value) => {
                vec![value]
            }
            Edit(place, self::Edit::Insert(index, value), _) => vec![place, index, value],
            Assign(place, value)
            | Edit(
                place,
                self::Edit::Append(value)
                | self::Edit::Pop(value)
                | self::Edit::Add(value)
                | self::Edit::Remove(value),
                _,
            ) => {
                vec![place, value]
            }
            If(arms, _) => arms.iter().map(|arm| &arm.0).collect(),
        }
    }

    /// The place that this statement changes.
    pub fn target(&self) -> Option<&Expr> {
        if let Statement::Assign(place, _) | Statement::Edit(place, ..) = self {
            Some(place)
        } else {
            None
        }
    }
}

/// Whether a statement of the block, at any depth, passes the test.
pub fn any_statement<'a>(
    block: &'a [Statement],
    test: &mut dyn FnMut(&'a Statement) -> bool,
) -> bool {
    block.iter().any(|statement| {
        test(statement)
            || match statement {
                Statement::If(arms, last) => {
                    arms.iter().any(|arm| any_statement(&arm.1, test)) || any_statement(last, test)
                }
                Statement::For(_, _, body) | Statement::While(_, body) => any_statement(body, test),
                _ => false,
            }
    })
}

/// Whether an expression of the block, or of a function that reads the position and may be called
/// from it, passes the test.
pub fn runs_into(block: &Block, test: &dyn Fn(&Expr) -> bool) -> bool {
    let mut waiting = Vec::new();
    let mut entered = FxHashSet::default();
    let mut next = Some(block);
    while let Some(block) = next.take() {
        any_statement(block, &mut |statement| {
            waiting.extend(statement.expressions());
            false
        });
        while next.is_none()
            && let Some(expr) = waiting.pop()
        {
            if test(expr) {
                return true;
            }
            waiting.extend(expr.parts());
            if let ExprKind::Call(function, _) = &expr.kind
                && function.reads_position
                && entered.insert(Arc::as_ptr(function))
            {
                next = Some(&function.body.code);
            }
        }
    }
    false
}

impl Program {
    /// Who wins a play that never ends.
    pub fn favoured(&self) -> Option<Player> {
        match self.endless? {
            EndlessPlay::Draw => None,
            EndlessPlay::WonBy(player) => Some(player),
        }
    }

    /// The ends before the first that reads `stuck`, which can be tried without the moves.
    pub fn early_ends(&self) -> &[End] {
        let early = self.ends.iter().take_while(|end| !end.uses_stuck);
        &self.ends[..early.count()]
    }

    /// Whether every move passes the turn, and may win by an early end.
    pub fn has_sudden_wins(&self) -> bool {
        let decides = |end: &End| matches!(end.result, EndResult::Wins(_) | EndResult::Loses(_));
        !self.scoring && !self.uses_again && self.early_ends().iter().any(decides)
    }

    /// Whether a move's parameter runs over an open range.
    pub fn has_open_moves(&self) -> bool {
        let mut params = self.families.iter().flat_map(|family| &family.params);
        params.any(|param| matches!(param.domain.kind, ExprKind::OpenRange { .. }))
    }

    /// The type that bounds what is stored at a place. For a whole field this is the program's
    /// own, which [`in_parts`](Self::in_parts) may have changed.
    pub fn storage<'a>(&'a self, place: &'a Expr) -> &'a Type {
        if let ExprKind::Field(index) = place.kind {
            &self.fields[index].ty
        } else {
            &place.ty
        }
    }
}
