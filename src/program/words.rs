//! The table of query words. `query::analysis::oracle` answers them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Win,
    Loss,
    Draw,
    Over,
    Winner,
    Plies,
    Score,
    Grundy,
    Canonical,
    Temperature,
    Mean,
    WinWithin,
    LossWithin,
    WinIn,
    LossIn,
    Moves,
    WinningMoves,
    BestMoves,
    BestLine,
    AnyMove,
    AllMoves,
    CountMoves,
    After,
    Always,
    CountPositions,
    MaxOver,
    Positions,
    Classes,
    Perft,
    Holds,
}

/// What a word takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Nothing,
    Int,
    /// A condition that is read in other positions.
    Condition,
    /// An int that is read in other positions.
    Measure,
    MovesThenQuery,
    Strategy,
}

#[derive(Clone, Copy)]
pub enum Gives {
    Bool,
    Int,
    Player,
    Moves,
    Canonical,
    /// What its last argument gives.
    Last,
}

pub struct WordRow {
    pub word: Word,
    pub signature: &'static str,
    pub takes: Takes,
    pub gives: Gives,
    pub description: &'static str,
}

impl WordRow {
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or(self.signature)
    }
}

const fn row(
    word: Word,
    signature: &'static str,
    takes: Takes,
    gives: Gives,
    description: &'static str,
) -> WordRow {
    WordRow {
        word,
        signature,
        takes,
        gives,
        description,
    }
}

#[rustfmt::skip]
pub static WORDS: &[WordRow] = &[
    row(Word::Win, "win", Takes::Nothing, Gives::Bool, "the mover wins under best play"),
    row(Word::Loss, "loss", Takes::Nothing, Gives::Bool, "the mover loses under best play"),
    row(Word::Draw, "draw", Takes::Nothing, Gives::Bool, "neither player can force a win"),
    row(Word::Over, "over", Takes::Nothing, Gives::Bool, "the game is finished"),
    row(Word::Winner, "winner", Takes::Nothing, Gives::Player, "the player who wins under best play; `none` in a draw"),
    row(Word::Plies, "plies", Takes::Nothing, Gives::Int,
        "the moves, by both sides, until the end, if the winner hurries and the loser delays; `none` in a draw or a scoring game"),
    row(Word::Score, "score", Takes::Nothing, Gives::Int,
        "the mover's points still to come, less the other's, under best play; `none` outside scoring games"),
    row(Word::Grundy, "grundy", Takes::Nothing, Gives::Int,
        "the Grundy number, in an impartial game without cycles, scores or `again` where a finished position is lost for the mover"),
    row(Word::Canonical, "canonical", Takes::Nothing, Gives::Canonical,
        "the canonical form, with the first player as Left, in a game without cycles, scores or `again` that ends only when the mover is stuck, and so loses"),
    row(Word::Temperature, "temperature", Takes::Nothing, Gives::Canonical,
        "the temperature of `canonical`; that of an integer is -1"),
    row(Word::Mean, "mean", Takes::Nothing, Gives::Canonical, "the mean value of `canonical`"),
    row(Word::WinWithin, "win_within(n)", Takes::Int, Gives::Bool, "the mover can force a win in at most `max(0, 2n - 1)` plies"),
    row(Word::LossWithin, "loss_within(n)", Takes::Int, Gives::Bool, "the opponent can force a win in at most `2n` plies"),
    row(Word::WinIn, "win_in(n)", Takes::Int, Gives::Bool, "the mover wins with their n-th move, and no sooner"),
    row(Word::LossIn, "loss_in(n)", Takes::Int, Gives::Bool, "the opponent wins with their n-th move, and no sooner"),
    row(Word::Moves, "moves", Takes::Nothing, Gives::Moves, "the legal moves"),
    row(Word::WinningMoves, "winning_moves", Takes::Nothing, Gives::Moves, "the moves that keep a win"),
    row(Word::BestMoves, "best_moves", Takes::Nothing, Gives::Moves, "the moves that keep the value, and `plies` or `score`"),
    row(Word::BestLine, "best_line", Takes::Nothing, Gives::Moves, "the moves of one best play to the end; `none` in a draw that never ends"),
    row(Word::AnyMove, "any_move(Q)", Takes::Condition, Gives::Bool, "Q holds after some move"),
    row(Word::AllMoves, "all_moves(Q)", Takes::Condition, Gives::Bool, "Q holds after every move"),
    row(Word::CountMoves, "count_moves(Q)", Takes::Condition, Gives::Int, "the number of moves after which Q holds"),
    row(Word::After, "after(m, …, Q)", Takes::MovesThenQuery, Gives::Last, "Q, of any type, after those moves"),
    row(Word::Always, "always(Q)", Takes::Condition, Gives::Bool, "Q holds in every position that can be reached, this one included"),
    row(Word::CountPositions, "count_positions(Q)", Takes::Condition, Gives::Int, "the number of reachable positions where Q holds"),
    row(Word::MaxOver, "max_over(Q)", Takes::Measure, Gives::Int, "the greatest Q in a reachable position, skipping `none`"),
    row(Word::Positions, "positions", Takes::Nothing, Gives::Int, "the number of reachable positions"),
    row(Word::Classes, "classes", Takes::Nothing, Gives::Int, "the number of reachable positions when those that the symmetries join count once"),
    row(Word::Perft, "perft(n)", Takes::Int, Gives::Int, "the number of move sequences of exactly `n` plies"),
    row(Word::Holds, "holds(name, P)", Takes::Strategy, Gives::Bool, "the strategy holds for the player P; without P, for one of the players"),
];

pub fn find_word(name: &str) -> Option<&'static WordRow> {
    WORDS.iter().find(|row| row.name() == name)
}
