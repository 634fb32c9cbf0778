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
    Independent(Name),
    Strategy(Name, Expr),
    Estimate(Expr),
    Ask(Option<String>, Expr),
    Expect(Vec<Setting>, Expr),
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
    pub guard: Option<Expr>,
    pub label: Option<Template>,
    pub body: Block,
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
    Value(Expr),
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
    Named { name: Name, optional: bool },
    Range(Expr),
    Cell(Vec<Expr>),
    Array(Vec<Expr>, Box<Type>),
    List(Vec<Expr>, Box<Type>),
    Set(Expr),
    Grid(Vec<Expr>, Option<Box<Type>>),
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
            Negate(inner) | Not(inner) | Member(inner, _) => inner.walk(visit),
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

impl Type {
    pub fn mentions<'a>(&'a self, found: &mut dyn FnMut(&'a str)) {
        let (sizes, item) = match &self.kind {
            TypeKind::Named { name, .. } if TYPE_WORDS.contains(&name.text.as_str()) => return,
            TypeKind::Named { name, .. } => return found(&name.text),
            TypeKind::Range(domain) | TypeKind::Set(domain) => (std::slice::from_ref(domain), None),
            TypeKind::Cell(sizes) => (&sizes[..], None),
            TypeKind::Array(sizes, item) | TypeKind::List(sizes, item) => (&sizes[..], Some(item)),
            TypeKind::Grid(sizes, item) => (&sizes[..], item.as_ref()),
        };
        for size in sizes {
            if size.as_name() != Some("player") {
                size.mentions(found);
            }
        }
        if let Some(item) = item {
            item.mentions(found);
        }
    }
}

impl Binding {
    pub fn mentions<'a>(&'a self, found: &mut dyn FnMut(&'a str)) {
        if let Some(ty) = &self.ty {
            ty.mentions(found);
        }
        self.value.mentions(found);
    }
}

pub fn block_mentions<'a>(block: &'a Block, found: &mut dyn FnMut(&'a str)) {
    use StatementKind::*;
    for statement in block {
        match &statement.kind {
            Let(binding) => binding.mentions(found),
            Assign(places, values) => {
                for part in places.iter().chain(values) {
                    part.mentions(found);
                }
            }
            Update(place, _, value) => {
                place.mentions(found);
                value.mentions(found);
            }
            If(arms, otherwise) => {
                for (condition, body) in arms {
                    condition.mentions(found);
                    block_mentions(body, found);
                }
                block_mentions(otherwise, found);
            }
            For(_, head, body) | While(head, body) => {
                head.mentions(found);
                block_mentions(body, found);
            }
            Break | Continue | Again => {}
            Return(value) | Require(value) | Gain(value) | Expr(value) => value.mentions(found),
        }
    }
}

/// Whether a statement of the block, at any depth, passes the test.
pub fn any_statement<'a>(
    block: &'a Block,
    test: &mut dyn FnMut(&'a StatementKind) -> bool,
) -> bool {
    block.iter().any(|Statement { kind, .. }| {
        if test(kind) {
            return true;
        }
        match kind {
            StatementKind::If(arms, otherwise) => {
                arms.iter().any(|(_, body)| any_statement(body, test))
                    || any_statement(otherwise, test)
            }
            StatementKind::For(_, _, body) | StatementKind::While(_, body) => {
                any_statement(body, test)
            }
            _ => false,
        }
    })
}

fn template_mentions<'a>(template: &'a Template, found: &mut dyn FnMut(&'a str)) {
    for piece in template {
        if let Piece::Hole(expr) = piece {
            expr.mentions(found);
        }
    }
}

impl Move {
    fn mentions<'a>(&'a self, found: &mut dyn FnMut(&'a str)) {
        block_mentions(&self.body, found);
        for (_, domain) in &self.params {
            domain.mentions(found);
        }
        if let Some(guard) = &self.guard {
            guard.mentions(found);
        }
        if let Some(label) = &self.label {
            template_mentions(label, found);
        }
    }
}

impl Verdict {
    fn mentions<'a>(&'a self, found: &mut dyn FnMut(&'a str)) {
        match self {
            Verdict::Draw => {}
            Verdict::Wins(player) | Verdict::Loses(player) => player.mentions(found),
            Verdict::Scores(player, points) => {
                player.mentions(found);
                points.mentions(found);
            }
        }
    }
}

impl Declaration {
    /// Calls `found` with each name that the declaration reads.
    pub fn mentions<'a>(&'a self, found: &mut dyn FnMut(&'a str)) {
        use DeclarationKind::*;
        match &self.kind {
            Game(_) | Players(_) | Enum(..) => {}
            Param(binding) | Const(binding) | State(binding) => binding.mentions(found),
            Setup(block) | SymmetryBlock(block) => block_mentions(block, found),
            Independent(name) => found(&name.text),
            Function(function) => {
                for (_, ty) in &function.params {
                    ty.mentions(found);
                }
                block_mentions(&function.body, found);
            }
            Move(family) => family.mentions(found),
            End(condition, verdict) => {
                condition.mentions(found);
                verdict.mentions(found);
            }
            Show(self::Show::Text(template)) => template_mentions(template, found),
            Show(self::Show::Value(expr)) | Strategy(_, expr) | Estimate(expr) | Ask(_, expr) => {
                expr.mentions(found);
            }
            Symmetries(symmetries) => {
                for symmetry in symmetries {
                    symmetry.mentions(found);
                }
            }
            Expect(settings, query) => {
                for setting in settings {
                    setting.value.mentions(found);
                }
                query.mentions(found);
            }
        }
    }

    /// The name of a param, a constant, a state, an enum or a function.
    pub fn name(&self) -> Option<&Name> {
        match &self.kind {
            DeclarationKind::Param(binding)
            | DeclarationKind::Const(binding)
            | DeclarationKind::State(binding) => Some(&binding.name),
            DeclarationKind::Enum(name, _) | DeclarationKind::Function(Function { name, .. }) => {
                Some(name)
            }
            _ => None,
        }
    }
}
