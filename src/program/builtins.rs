//! The table of built-ins. The checker, both engines, the help and the reference read these rows.

use std::fmt;

use super::grid::Transform;
use super::numbers::{
    bit, ceil_div, digits, divisors, gcd, int, is_power_of_two, isqrt, popcount, primality,
};
pub use super::numbers::{division_by_zero, overflow};
use super::{Cell, EMPTY, Meter, OUTSIDE, Size, Value};
use crate::base::{Result, broken, text};

/// Tells the built-ins apart, for code that knows more of one than its row says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltinId {
    Mover,
    Opponent,
    LastMover,
    Other,
    Stuck,
    Empty,
    Filled,
    Outside,
    None,
    Abs,
    Gcd,
    Isqrt,
    CeilDiv,
    IsPrime,
    Digits,
    DigitsInBase,
    Divisors,
    Bit,
    BitAnd,
    BitOr,
    IsPowerOfTwo,
    Popcount,
    Min,
    Max,
    Sum,
    Product,
    Xor,
    Any,
    All,
    CountCells,
    CountItems,
    Count,
    Len,
    Sorted,
    Reversed,
    StartsWith,
    Choices,
    Cells,
    AllCells,
    Line,
    Group,
    Connects,
    Ray,
    Orthogonal,
    Diagonal,
    Around,
    Hexagonal,
    Mirror,
    Flip,
    HalfTurn,
    Transpose,
    Rotate,
}

pub struct Builtin {
    pub id: BuiltinId,
    pub signature: &'static str,
    pub description: &'static str,
    /// A query that is true in the game `tic-tac-toe` with `board="XX./O.O/X.."`.
    pub example: &'static str,
    pub takes: &'static [Arg],
    pub gives: Gives,
    pub action: Action,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arg {
    Int,
    Player,
    Cell,
    Cells,
    Grid,
    /// Something that a cell of the first argument may hold, or a member of such a piece.
    Content,
    Domain,
    /// A domain with items like those of the first argument.
    SameDomain,
    /// Something that the first argument may have as an item.
    Item,
    /// A domain of domains.
    Domains,
    /// Several ints, or one domain of them.
    Ints,
    /// Several ints or letters, or one domain of them.
    Ordered,
    /// Several bools, or one domain of them.
    Bools,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Gives {
    Int,
    Bool,
    Player,
    Ints,
    Cells,
    Blank,
    Filled,
    None,
    /// The type of the first argument.
    Same,
    /// An item of the first argument.
    Item,
    /// A list of the first argument's items.
    Items,
    /// A list of lists of the items of the first argument's items.
    Choices,
}

pub enum Action {
    /// Works on the values of its arguments.
    Run(fn(&[Value], &mut Meter) -> Result<Value>),
    /// Consumes a domain as it runs.
    Fold(Fold),
    Turn(Transform),
    Constant(fn() -> Value),
    /// The checker makes a node of the tree for it.
    Mover,
    Opponent,
    LastMover,
    Stuck,
    Len,
    Choices,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    Min,
    Max,
    Sum,
    Product,
    Xor,
    Any,
    All,
}

impl Fold {
    /// The result for no items.
    pub fn start(self) -> Option<i64> {
        match self {
            Fold::Min | Fold::Max => None,
            Fold::Sum | Fold::Xor | Fold::Any => Some(0),
            Fold::Product | Fold::All => Some(1),
        }
    }

    /// `None` on overflow.
    #[inline]
    pub fn step(self, so_far: i64, item: i64) -> Option<i64> {
        match self {
            Fold::Min | Fold::All => Some(so_far.min(item)),
            Fold::Max | Fold::Any => Some(so_far.max(item)),
            Fold::Sum => so_far.checked_add(item),
            Fold::Product => so_far.checked_mul(item),
            Fold::Xor => Some(so_far ^ item),
        }
    }

    /// The result after which no more items are read.
    pub fn decided_by(self) -> Option<i64> {
        match self {
            Fold::Any => Some(1),
            Fold::All => Some(0),
            _ => None,
        }
    }
}

impl Builtin {
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or(self.signature)
    }

    pub fn is_called(&self) -> bool {
        !self.takes.is_empty()
    }

    /// Given a query's `none`, a built-in gives `none`, or false if it is a condition.
    pub fn run(&self, args: &[Value], meter: &mut Meter) -> Result<Value> {
        debug_assert_eq!(args.len(), self.takes.len());
        let lacks_cell = |(arg, kind): (&Value, &Arg)| *kind == Arg::Cells && arg.holds_none();
        if args.iter().any(Value::is_none) || args.iter().zip(self.takes).any(lacks_cell) {
            return Ok(match self.gives {
                Gives::Bool => false.into(),
                _ => Value::None,
            });
        }
        let steps_to_read = |arg: &Value| match arg {
            Value::Int(_) => 0,
            _ => arg.weight(),
        };
        meter.spend(args.iter().map(steps_to_read).sum())?;
        match self.action {
            Action::Run(run) => run(args, meter),
            Action::Turn(transform) => Ok(args[0].grid().transformed(transform).into()),
            _ => broken("a built-in that the checker replaces was run"),
        }
    }
}

impl fmt::Debug for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.name(), self.takes.len())
    }
}

pub fn find_builtins(name: &str) -> impl Iterator<Item = &'static Builtin> + Clone {
    BUILTINS.iter().filter(move |row| {
        row.signature
            .strip_prefix(name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('('))
    })
}

const fn row(
    id: BuiltinId,
    signature: &'static str,
    takes: &'static [Arg],
    gives: Gives,
    action: Action,
    description: &'static str,
    example: &'static str,
) -> Builtin {
    Builtin {
        id,
        signature,
        description,
        example,
        takes,
        gives,
        action,
    }
}

#[rustfmt::skip]
pub static BUILTINS: &[Builtin] = &[
    row(BuiltinId::Mover, "mover", &[], Gives::Player, Action::Mover,
        "who is to move; inside a move, the one making it", "mover == X"),
    row(BuiltinId::Opponent, "opponent", &[], Gives::Player, Action::Opponent,
        "the player who is not to move", "opponent == O"),
    row(BuiltinId::LastMover, "last_mover", &[], Gives::Player, Action::LastMover,
        "who just moved; an error in a game that uses `again`, except in a strategy", "last_mover == opponent"),
    row(BuiltinId::Other, "other(p)", &[Arg::Player], Gives::Player, Action::Run(|args, _| Ok(args[0].player().other().into())),
        "the other player", "other(X) == O"),
    row(BuiltinId::Stuck, "stuck", &[], Gives::Bool, Action::Stuck,
        "in an end: no move would be legal; in a move's `when`: no move declared above it is legal", ""),
    row(BuiltinId::Empty, "empty", &[], Gives::Blank, Action::Constant(|| Value::Int(EMPTY)),
        "what a cell holds when it holds nothing", "board[b2] == empty"),
    row(BuiltinId::Filled, "filled", &[], Gives::Filled, Action::Constant(|| Value::Int(1)),
        "what a cell of a grid without `of` holds when it isn't empty", "filled != empty"),
    row(BuiltinId::Outside, "outside", &[], Gives::Blank, Action::Constant(|| Value::Int(OUTSIDE)),
        "what is read beyond the edge of a grid", "board[0, 1] == outside"),
    row(BuiltinId::None, "none", &[], Gives::None, Action::Constant(|| Value::None),
        "in a query: the answer where there is none", "min([]) == none"),
    row(BuiltinId::Abs, "abs(n)", &[Arg::Int], Gives::Int, Action::Run(|args, _| int(args[0].int().checked_abs())),
        "the number without its sign", "abs(-3) == 3"),
    row(BuiltinId::Gcd, "gcd(a, b)", &[Arg::Int, Arg::Int], Gives::Int, Action::Run(gcd),
        "the greatest common divisor", "gcd(12, -18) == 6"),
    row(BuiltinId::Isqrt, "isqrt(n)", &[Arg::Int], Gives::Int, Action::Run(isqrt),
        "the square root, rounded down", "isqrt(24) == 4"),
    row(BuiltinId::CeilDiv, "ceil_div(a, b)", &[Arg::Int, Arg::Int], Gives::Int, Action::Run(ceil_div),
        "the quotient, rounded up", "ceil_div(7, 2) == 4"),
    row(BuiltinId::IsPrime, "is_prime(n)", &[Arg::Int], Gives::Bool, Action::Run(primality),
        "whether the number is prime", "is_prime(97) and not is_prime(1)"),
    row(BuiltinId::Digits, "digits(n)", &[Arg::Int], Gives::Ints, Action::Run(digits),
        "the decimal digits of `abs(n)`, most significant first", "digits(-120) == [1, 2, 0]"),
    row(BuiltinId::DigitsInBase, "digits(n, base)", &[Arg::Int, Arg::Int], Gives::Ints, Action::Run(digits),
        "the same in another base", "digits(6, 2) == [1, 1, 0]"),
    row(BuiltinId::Divisors, "divisors(n)", &[Arg::Int], Gives::Ints, Action::Run(divisors),
        "the divisors of a number above 0, in rising order, with 1 and `n`", "divisors(12) == [1, 2, 3, 4, 6, 12]"),
    row(BuiltinId::Bit, "bit(n, k)", &[Arg::Int, Arg::Int], Gives::Bool, Action::Run(bit),
        "whether binary digit `k` is 1; the lowest is digit 0", "bit(6, 1) and not bit(6, 0)"),
    row(BuiltinId::BitAnd, "bit_and(a, b)", &[Arg::Int, Arg::Int], Gives::Int, Action::Run(|args, _| Ok(Value::Int(args[0].int() & args[1].int()))),
        "the binary digits that both numbers have", "bit_and(6, 3) == 2"),
    row(BuiltinId::BitOr, "bit_or(a, b)", &[Arg::Int, Arg::Int], Gives::Int, Action::Run(|args, _| Ok(Value::Int(args[0].int() | args[1].int()))),
        "the binary digits that either number has", "bit_or(6, 3) == 7"),
    row(BuiltinId::IsPowerOfTwo, "is_power_of_two(n)", &[Arg::Int], Gives::Bool, Action::Run(is_power_of_two),
        "whether the number is one of 1, 2, 4, 8, …", "is_power_of_two(8) and not is_power_of_two(0)"),
    row(BuiltinId::Popcount, "popcount(n)", &[Arg::Int], Gives::Int, Action::Run(popcount),
        "how many binary digits are 1; an error below 0", "popcount(13) == 3"),
    row(BuiltinId::Min, "min(…)", &[Arg::Ordered], Gives::Item, Action::Fold(Fold::Min),
        "the least of several values, or of one domain; in rules, an error if there is none", "min(4, 2, 9) == 2"),
    row(BuiltinId::Max, "max(…)", &[Arg::Ordered], Gives::Item, Action::Fold(Fold::Max),
        "the greatest of several values, or of one domain; in rules, an error if there is none", "max(n % 4 for n in 1..9) == 3"),
    row(BuiltinId::Sum, "sum(…)", &[Arg::Ints], Gives::Int, Action::Fold(Fold::Sum),
        "the sum of several ints, or of one domain", "sum(1..4) == 10"),
    row(BuiltinId::Product, "product(…)", &[Arg::Ints], Gives::Int, Action::Fold(Fold::Product),
        "the product of several ints, or of one domain", "product([2, 3, 4]) == 24"),
    row(BuiltinId::Xor, "xor(…)", &[Arg::Ints], Gives::Int, Action::Fold(Fold::Xor),
        "the nim-sum of several ints, or of one domain", "xor(3, 4, 5) == 2"),
    row(BuiltinId::Any, "any(…)", &[Arg::Bools], Gives::Bool, Action::Fold(Fold::Any),
        "whether one of the conditions holds", "any(n > 2 for n in 1..3)"),
    row(BuiltinId::All, "all(…)", &[Arg::Bools], Gives::Bool, Action::Fold(Fold::All),
        "whether all of the conditions hold", "all(n > 0 for n in 1..3)"),
    row(BuiltinId::CountCells, "count(g, v)", &[Arg::Grid, Arg::Content], Gives::Int,
        Action::Run(|args, _| Ok(args[0].grid().holding(args[1].int()).count().into())),
        "how many cells of the grid hold `v`", "count(board, X) == 3"),
    row(BuiltinId::CountItems, "count(xs, x)", &[Arg::Domain, Arg::Item], Gives::Int,
        Action::Run(|args, _| Ok(args[0].items().iter().filter(|&item| *item == args[1]).count().into())),
        "how many items of the list equal `x`", "count([1, 2, 1], 1) == 2"),
    row(BuiltinId::Count, "count(…)", &[Arg::Bools], Gives::Int, Action::Fold(Fold::Sum),
        "how many of the conditions hold", "count(n % 2 == 1 for n in 1..5) == 3"),
    row(BuiltinId::Len, "len(D)", &[Arg::Domain], Gives::Int, Action::Len,
        "the number of items", "len(3..7) == 5"),
    row(BuiltinId::Sorted, "sorted(D)", &[Arg::Domain], Gives::Items, Action::Run(sorted),
        "the items in rising order; cells in grid order", "sorted([3, 1, 2]) == [1, 2, 3]"),
    row(BuiltinId::Reversed, "reversed(D)", &[Arg::Domain], Gives::Items, Action::Run(|args, _| Ok(Value::list(args[0].items().iter().rev().cloned()))),
        "the items from last to first", "reversed(1..3) == [3, 2, 1]"),
    row(BuiltinId::StartsWith, "starts_with(xs, ys)", &[Arg::Domain, Arg::SameDomain], Gives::Bool,
        Action::Run(|args, _| Ok(args[0].items().starts_with(args[1].items()).into())),
        "whether the list `xs` begins with `ys`", "starts_with(\"wolf\", \"wo\")"),
    row(BuiltinId::Choices, "choices(D for …)", &[Arg::Domains], Gives::Choices, Action::Choices,
        "every list that takes one item from each D, the last running fastest", "choices(0..n for n in [0, 1]) == [[0, 0], [0, 1]]"),
    row(BuiltinId::Cells, "cells(g, v)", &[Arg::Grid, Arg::Content], Gives::Cells,
        Action::Run(|args, _| Ok(cell_list(args[0].grid().holding(args[1].int())))),
        "the cells of the grid that hold `v`", "cells(board, O) == [a2, c2]"),
    row(BuiltinId::AllCells, "cells(cols, rows)", &[Arg::Int, Arg::Int], Gives::Cells, Action::Run(all_cells),
        "all cells of a board of that size", "cells(2, 2) == [a1, b1, a2, b2]"),
    row(BuiltinId::Line, "line(g, v, n)", &[Arg::Grid, Arg::Content, Arg::Int], Gives::Bool,
        Action::Run(|args, _| Ok(args[0].grid().has_line(args[1].int(), args[2].int()).into())),
        "whether `n` adjacent cells in a row, column or diagonal all hold `v`", "line(board, X, 2) and not line(board, O, 2)"),
    row(BuiltinId::Group, "group(g, c, dirs)", &[Arg::Grid, Arg::Cell, Arg::Cells], Gives::Cells, Action::Run(group),
        "the cells that steps in `dirs` reach from `c` over cells that hold what `c` holds, `c` included",
        "group(board, a3, orthogonal) == [a3, b3]"),
    row(BuiltinId::Connects, "connects(g, v, from, to, dirs)", &[Arg::Grid, Arg::Content, Arg::Cells, Arg::Cells, Arg::Cells], Gives::Bool, Action::Run(connects),
        "whether a path of cells that hold `v` joins a cell of `from` to one of `to`", "connects(board, empty, [c1], [c3], around)"),
    row(BuiltinId::Ray, "ray(g, c, d)", &[Arg::Grid, Arg::Cell, Arg::Cell], Gives::Cells, Action::Run(ray),
        "the cells from `c + d` onward, up to the edge or the first that isn't empty, which is included",
        "ray(board, a2, (1, 0)) == [b2, c2]"),
    row(BuiltinId::Orthogonal, "orthogonal", &[], Gives::Cells, Action::Constant(|| directions(|d| d.col * d.row == 0)),
        "the 4 directions along rows and columns", "orthogonal == [(0, -1), (-1, 0), (1, 0), (0, 1)]"),
    row(BuiltinId::Diagonal, "diagonal", &[], Gives::Cells, Action::Constant(|| directions(|d| d.col * d.row != 0)),
        "the 4 slanting directions", "(1, -1) in diagonal"),
    row(BuiltinId::Around, "around", &[], Gives::Cells, Action::Constant(|| directions(|_| true)),
        "all 8 directions", "len(around) == 8"),
    row(BuiltinId::Hexagonal, "hexagonal", &[], Gives::Cells, Action::Constant(|| directions(|d| d.col != d.row)),
        "`orthogonal` with `(1, -1)` and `(-1, 1)`", "len(hexagonal) == 6"),
    row(BuiltinId::Mirror, "mirror(g)", &[Arg::Grid], Gives::Same, Action::Turn(Transform::Mirror),
        "the grid with left for right", "mirror(board) == \".XX/O.O/..X\""),
    row(BuiltinId::Flip, "flip(g)", &[Arg::Grid], Gives::Same, Action::Turn(Transform::Flip),
        "the grid with top for bottom", "flip(board) == \"X../O.O/XX.\""),
    row(BuiltinId::HalfTurn, "half_turn(g)", &[Arg::Grid], Gives::Same, Action::Turn(Transform::HalfTurn),
        "the grid upside down: mirrored and flipped", "half_turn(board) == \"..X/O.O/.XX\""),
    row(BuiltinId::Transpose, "transpose(g)", &[Arg::Grid], Gives::Same, Action::Turn(Transform::Transpose),
        "a square grid with `(c, r)` moved to `(r, c)`", "transpose(board) == \".O./..X/XOX\""),
    row(BuiltinId::Rotate, "rotate(g)", &[Arg::Grid], Gives::Same, Action::Turn(Transform::Rotate),
        "a square grid turned a quarter clockwise", "rotate(board) == \"XOX/..X/.O.\""),
];

fn sorted(args: &[Value], _: &mut Meter) -> Result<Value> {
    let mut items = args[0].items().to_vec();
    items.sort_unstable();
    Ok(Value::list(items))
}

fn cell_list(cells: impl Iterator<Item = Cell>) -> Value {
    Value::list(cells.map(Value::Cell))
}

fn cells_of(list: &Value) -> impl Iterator<Item = Cell> {
    list.items().iter().map(Value::cell)
}

fn all_cells(args: &[Value], meter: &mut Meter) -> Result<Value> {
    // A side that saturates makes the list too long, unless the other side makes it empty.
    let side = |arg: &Value| usize::try_from(arg.int().max(0)).unwrap_or(usize::MAX);
    let cols = side(&args[0]);
    let rows = side(&args[1]);
    meter.make_list(cols as u128 * rows as u128)?;
    Ok(cell_list(Size { cols, rows }.cells()))
}

fn group(args: &[Value], meter: &mut Meter) -> Result<Value> {
    let [board, start, directions] = args else {
        broken("`group` takes three arguments");
    };
    meter.spend(board.weight() * directions.weight())?;
    let grid = board.grid();
    let start = start.cell();
    let directions: Vec<Cell> = cells_of(directions).collect();
    let reached = grid.flood(grid.get(start), std::iter::once(start), &directions);
    let places = (0..reached.len()).filter(|&index| reached[index]);
    Ok(cell_list(places.map(|index| grid.size.cell(index))))
}

fn connects(args: &[Value], meter: &mut Meter) -> Result<Value> {
    let [board, held, from, to, directions] = args else {
        broken("`connects` takes five arguments");
    };
    meter.spend(board.weight() * directions.weight())?;
    let grid = board.grid();
    let directions: Vec<Cell> = cells_of(directions).collect();
    let reached = grid.flood(held.int(), cells_of(from), &directions);
    let is_reached = |goal| grid.size.index(goal).is_some_and(|index| reached[index]);
    Ok(cells_of(to).any(is_reached).into())
}

fn ray(args: &[Value], _: &mut Meter) -> Result<Value> {
    let direction = args[2].cell();
    if direction == Cell::default() {
        return Err(text!("a ray needs a direction, and `(0, 0)` is none").into());
    }
    Ok(cell_list(args[0].grid().ray(args[1].cell(), direction)))
}

fn directions(keep: fn(Cell) -> bool) -> Value {
    let all = Size { cols: 3, rows: 3 }
        .cells()
        .map(|cell| Cell::new(cell.col - 2, cell.row - 2));
    cell_list(all.filter(|&direction| direction != Cell::default() && keep(direction)))
}
