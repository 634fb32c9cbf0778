//! The table of keywords, for hints, help, colours and editors.

pub struct Keyword {
    /// A line that begins with the keyword.
    pub example: &'static str,
    pub description: &'static str,
}

impl Keyword {
    pub fn name(&self) -> &'static str {
        self.example.split(' ').next().unwrap_or(self.example)
    }
}

const fn row(example: &'static str, description: &'static str) -> Keyword {
    Keyword {
        example,
        description,
    }
}

#[rustfmt::skip]
pub static DECLARATIONS: &[Keyword] = &[
    row("game \"Title\"", "the game's name"),
    row("players X, O", "the players' names; the first starts"),
    row("param n = 5", "a constant that a setting such as `n=7` can change"),
    row("const k = n * 2", "a constant that follows from others"),
    row("enum Piece { king, rook }", "a type whose values are names"),
    row("state heaps: list[8] of int = [3, 4, 5]", "a part of the position, with its type and its start value. A board of any shape is a `grid[3, 3] of player within CELLS`"),
    row("setup { board[a1] = X }", "statements that finish the start position"),
    row("fn double(x: int) = 2 * x", "a function; it may read the state, and never changes it"),
    row("move take(n in 1..3) when s >= n { s -= n }", "a move for each value of its parameters that passes `when`"),
    row("end when s >= 10: last_mover wins", "when the game is over, and its result; the first end that holds counts. `end when endless: draw` says what a play that never ends is worth"),
    row("show \"({a}, {b})\"", "how people see a position. A board may be shown `as hexagons` or `as lines(LINKS)`"),
    row("symmetry mirror(board)", "a change of the position that changes no answer"),
    row("independent heaps", "each item of this state is a game of its own. With `regions(board, empty, orthogonal)` or `regions(vertices, near)`, so is each connected group"),
    row("strategy fives: s % 5 == 0", "a way to play: always move so that the condition holds. Or a block of replies: `start: take(1)`, `on take(n): take(5 - n)`"),
    row("estimate count(board, mover)", "a rough worth of the position to the mover, which orders a search"),
    row("ask \"Label\": [s for s in 1..20 if loss]", "a question for `zug ask`"),
    row("expect s=5: loss", "a test for `zug check`"),
    row("claim fives for s=0..: loss == (s % 5 == 0)", "a theorem for a whole range of positions, which `zug prove` proves"),
    row("query lost() = [s for s in 1..20 if loss]", "a function for queries, which may use query words"),
    row("task \"Whoever reaches {target} wins.\"", "a paragraph of the problem's wording"),
];

#[rustfmt::skip]
pub static STATEMENTS: &[Keyword] = &[
    row("let x = s + 1", "a local"),
    row("for x in 1..n { s += x }", "runs the block for each value"),
    row("while s > 9 { s //= 2 }", "runs the block for as long as the condition holds"),
    row("return x", "the result of a function"),
    row("require s >= 0", "in a move: if this is false here, the move is illegal"),
    row("again", "in a move: the same player moves next"),
    row("gain 3", "in a move: the mover gains points"),
];

/// Words of the grammar that are neither reserved nor types.
pub const GRAMMAR_WORDS: [&str; 10] = [
    "array", "list", "set", "grid", "of", "within", "wins", "loses", "scores", "draw",
];

pub fn find_declaration(word: &str) -> Option<&'static Keyword> {
    DECLARATIONS.iter().find(|keyword| keyword.name() == word)
}

pub fn declaration_words<'a>() -> impl Iterator<Item = &'a str> {
    DECLARATIONS
        .iter()
        .map(|keyword| -> &str { keyword.name() })
}
