//! The syntax tree.

use std::collections::HashSet;

use crate::base::Span;
pub use crate::base::{Arithmetic, Comparison};

#[derive(Debug)]
pub struct File {
    pub span: Span,
    pub declarations: Vec<Declaration>,
    /// The names in declarations that didn't parse. They aren't reported as unknown.
    pub unread_names: HashSet<String>,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum DeclarationKind {
    Game(String),
    Players([Name; 2]),
    Param(Binding),
    Const(Binding),
    State(Binding),
    Enum(Name, Vec<Name>),
    Setup(Block),
    Function(Function),
    Move(Move),
    End(Expr, Verdict),
    Show(Show),
    Symmetries(Vec<Expr>),
    SymmetryBlock(Block),
    /// The name of a list, or a call of `regions`.
    Independent(Expr),
    Strategy(Name, Plan),
    Estimate(Expr),
    Ask(Option<String>, Expr),
    Expect(Vec<Setting>, Expr),
    Claim(Claim),
    Query(Function),
    Task(Template),
}

#[derive(Debug)]
pub struct Binding {
    pub name: Name,
    pub ty: Option<Type>,
    pub value: Expr,
}

#[derive(Debug)]
pub struct Function {
    pub name: Name,
    pub params: Vec<(Name, Type)>,
    /// `= EXPR` is read as `{ return EXPR }`.
    pub body: Block,
}

#[derive(Debug)]
pub struct Move {
    pub name: Name,
    pub params: Vec<(Name, Expr)>,
    /// For each number of parameters, from none to all: what stands after so many.
    pub provisos: Vec<Vec<Proviso>>,
    pub guard: Option<Expr>,
    pub label: Option<Template>,
    pub body: Block,
}

#[derive(Debug)]
pub enum Proviso {
    Let(Binding),
    When(Expr),
}

#[derive(Debug)]
pub enum Plan {
    Condition(Expr),
    Replies(Vec<Reply>),
}

/// A line of a strategy that answers the last move.
#[derive(Debug)]
pub struct Reply {
    pub span: Span,
    /// The move that it answers, which `start` has not.
    pub family: Option<Name>,
    pub names: Vec<Name>,
    pub guard: Option<Expr>,
    pub answer: Expr,
}

#[derive(Debug)]
pub struct Claim {
    pub name: Name,
    pub ranges: Vec<Extent>,
    pub condition: Option<Expr>,
    pub query: Expr,
}

/// What a claim lets one name be.
#[derive(Debug)]
pub enum Extent {
    /// Anything of its type.
    Whole(Name),
    Given(Setting),
}

impl Extent {
    pub fn name(&self) -> &Name {
        match self {
            Extent::Whole(name) | Extent::Given(Setting { name, .. }) => name,
        }
    }
}

#[derive(Debug)]
pub enum Verdict {
    Wins(Expr),
    Loses(Expr),
    Draw,
    Scores(Expr, Expr),
}

#[derive(Debug)]
pub enum Show {
    Text(Template),
    /// With what follows `as`.
    Value(Expr, Option<Expr>),
}

pub type Template = Vec<Piece>;

#[derive(Debug)]
pub enum Piece {
    Text(String),
    Hole(Expr),
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub name: Name,
    pub indices: Vec<Expr>,
    pub value: Expr,
    pub origin: Origin,
}

impl Setting {
    pub fn is_from_program(&self) -> bool {
        matches!(self.origin, Origin::Value | Origin::Values)
    }

    pub fn lists_one_value(&self) -> bool {
        matches!(&self.value.kind, ExprKind::List(items) if items.len() == 1)
    }
}

/// Where a setting comes from, which says how its value is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    File,
    /// A shell may have taken the quotes off the value.
    Typed,
    /// One value from a program, made of literals. A text in it may stand for a name.
    Value,
    /// A list of such values, to sweep over.
    Values,
}

#[derive(Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum TypeKind {
    Named {
        name: Name,
        optional: bool,
    },
    Range(Expr),
    OptionalRange(Expr),
    Cell {
        sizes: Vec<Expr>,
        optional: bool,
    },
    Piece {
        owner: Name,
        kind: Name,
        optional: bool,
    },
    Array(Vec<Expr>, Box<Type>),
    List(Vec<Expr>, Box<Type>),
    Set(Expr),
    Grid {
        sizes: Vec<Expr>,
        item: Option<Box<Type>>,
        within: Option<Expr>,
    },
}

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Let(Binding),
    Assign(Vec<Expr>, Vec<Expr>),
    Update(Expr, Arithmetic, Expr),
    If(Vec<(Expr, Block)>, Block),
    For(Vec<Name>, Expr, Block),
    While(Expr, Block),
    Break,
    Continue,
    Again,
    Return(Expr),
    Require(Expr),
    Gain(Expr),
    Expr(Expr),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// Chains of operators are flat, so that a long sum is no deep tree.
#[derive(Clone, Debug)]
pub enum ExprKind {
    Int(i64),
    Bool(bool),
    Letter(char),
    Text(String),
    Name(String),
    Pair(Box<Expr>, Box<Expr>),
    List(Vec<Expr>),
    Comprehension(Box<Expr>, Vec<Clause>),
    Range(Box<Expr>, Box<Expr>),
    /// `low..`
    OpenRange(Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Arithmetic(Box<Expr>, Vec<(Arithmetic, Expr)>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// Pairs of a condition and a value, then the value otherwise.
    If(Vec<(Expr, Expr)>, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    Index(Box<Expr>, Vec<Expr>),
    Member(Box<Expr>, Name),
}

#[derive(Clone, Debug)]
pub enum Clause {
    For(Vec<Name>, Expr),
    If(Expr),
}

impl Expr {
    pub fn as_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// Calls `visit` with this expression, and with each one inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        use ExprKind::*;
        visit(self);
        match &self.kind {
            Int(_) | Bool(_) | Letter(_) | Text(_) | Name(_) => {}
            Negate(inner) | Not(inner) | OpenRange(inner) | Member(inner, _) => inner.walk(visit),
            Pair(first, second) | Range(first, second) => {
                first.walk(visit);
                second.walk(visit);
            }
            List(items) | And(items) | Or(items) => {
                for item in items {
                    item.walk(visit);
                }
            }
            Comprehension(item, clauses) => {
                for Clause::For(_, part) | Clause::If(part) in clauses {
                    part.walk(visit);
                }
                item.walk(visit);
            }
            Arithmetic(first, rest) => {
                for (_, operand) in rest {
                    operand.walk(visit);
                }
                first.walk(visit);
            }
            Compare(first, rest) => {
                for (_, operand) in rest {
                    operand.walk(visit);
                }
                first.walk(visit);
            }
            If(arms, otherwise) => {
                for (condition, value) in arms {
                    condition.walk(visit);
                    value.walk(visit);
                }
                otherwise.walk(visit);
            }
            Call(head, arguments) | Index(head, arguments) => {
                for argument in arguments {
                    argument.walk(visit);
                }
                head.walk(visit);
            }
        }
    }

    /// Calls `found` with each name that the expression reads.
    pub fn mentions<'a>(&'a self, found: &mut dyn FnMut(&'a str)) {
        self.walk(&mut |part| {
            if let Some(name) = part.as_name() {
                found(name);
            }
        });
    }

    /// The two numbers of `1-9`, which was most likely meant as a range.
    pub fn as_dashed_range(&self) -> Option<[i64; 2]> {
        let ExprKind::Arithmetic(first, rest) = &self.kind else {
            return None;
        };
        let [(Arithmetic::Subtract, second)] = &rest[..] else {
            return None;
        };
        match (&first.kind, &second.kind) {
            (&ExprKind::Int(low), &ExprKind::Int(high)) if low < high => Some([low, high]),
            _ => None,
        }
    }
}

/// The types that are one word. No declaration hides them inside a type.
pub const TYPE_WORDS: [&str; 5] = ["int", "bool", "player", "letter", "cell"];

impl Declaration {
    pub fn declares_regions(&self) -> bool {
        matches!(&self.kind, DeclarationKind::Independent(parts) if parts.as_name().is_none())
    }

    /// The name of a param, a constant, a state, an enum, a function or a query.
    pub fn name(&self) -> Option<&Name> {
        match &self.kind {
            DeclarationKind::Param(binding)
            | DeclarationKind::Const(binding)
            | DeclarationKind::State(binding) => Some(&binding.name),
            DeclarationKind::Enum(name, _)
            | DeclarationKind::Function(Function { name, .. })
            | DeclarationKind::Query(Function { name, .. }) => Some(name),
            _ => None,
        }
    }
}
