//! Values and positions in words.

use super::{Look, clean, draw};
use crate::base::{Text, text};
use crate::check::Typed;
use crate::game::{Ending, Outcome, Verdict};
use crate::play::Finish;
use crate::program::{Player, Program, Style};
use crate::query::{Assigned, Judgement, View};

pub fn answer(program: &Program, answer: &Typed) -> String {
    let printer = program.printer();
    clean(&printer.write(&answer.value, &answer.ty, Style::Plain))
}

/// The value of a setting, as it would be typed.
pub fn setting(program: &Program, setting: &Assigned) -> String {
    let printer = program.printer();
    clean(&printer.setting(&setting.value.value, &setting.value.ty))
}

/// `a=1 b=2`
pub fn settings(program: &Program, settings: &[Assigned]) -> String {
    let words: Vec<String> = settings
        .iter()
        .map(|each| format!("{}={}", clean(&each.name), setting(program, each)))
        .collect();
    words.join(" ")
}

/// A player's name. Those that the file hasn't chosen are words, and so are translated.
pub fn player(program: &Program, player: Player) -> Text {
    match program.player_name(player) {
        "first" => text!("first"),
        "second" => text!("second"),
        name => Text::Verbatim(name.to_owned()),
    }
}

/// A result for the mover, with its plies or points, in a few signs.
pub fn signed(outcome: Outcome, amount: Option<u64>) -> String {
    let amount = amount.map(|it| it.to_string()).unwrap_or_default();
    match outcome {
        Outcome::Win => format!("+{amount}"),
        Outcome::Draw => "=".to_owned(),
        Outcome::Loss => format!("−{amount}"),
    }
}

/// The same for a value that may be unknown.
pub fn badge(value: Judgement) -> String {
    let amount = value.score().map(i64::unsigned_abs).or(value.plies());
    value
        .outcome()
        .map_or("?".to_owned(), |outcome| signed(outcome, amount))
}

pub fn turn(program: &Program, mover: Player) -> Text {
    text!("{player} to move", player = self::player(program, mover))
}

pub fn failure(message: &Text) -> Text {
    text!("error: {message}", message = *message)
}

/// The position under the game's title, with whose turn it is.
pub fn position_lines(
    program: &Program,
    view: &View,
    mover: Option<Player>,
    look: Look,
) -> Vec<String> {
    let title = if program.title.is_empty() {
        String::new()
    } else {
        look.bold(&clean(&program.title)) + ": "
    };
    let status = look.say(&match mover {
        Some(mover) => turn(program, mover),
        None => text!("the game is over"),
    });
    if !view.boards.is_empty() {
        let mut lines = vec![format!("{title}{status}")];
        lines.extend(draw(view, look));
        lines
    } else if view.line.is_empty() {
        vec![format!("{title}{status}")]
    } else {
        vec![format!("{title}{}, {status}", clean(&view.line))]
    }
}

/// A value in a few words, for a table.
pub fn result(program: &Program, value: Judgement, mover: Player) -> Text {
    if value.outcome().is_none() {
        return text!("unknown");
    }
    let Some(winner) = value.winner(mover) else {
        return text!("draw");
    };
    let player = self::player(program, winner);
    if let Some(score) = value.score() {
        let points = score.unsigned_abs();
        return text!("{player} wins by {points}", player, points);
    }
    match value.plies() {
        Some(0) => text!("{player} has won", player),
        Some(plies) => text!("{player} wins in {plies}", player, plies),
        None => text!("{player} wins", player),
    }
}

/// A value as a sentence.
pub fn sentence(program: &Program, value: Judgement, mover: Player) -> Text {
    if value.outcome().is_none() {
        return text!("unknown");
    }
    let Some(winner) = value.winner(mover) else {
        return if program.scoring {
            text!("A draw: the score is 0 with best play.")
        } else {
            text!("A draw with best play.")
        };
    };
    let player = self::player(program, winner);
    // The winner's moves can be counted if the turns alternate and the last move is theirs.
    let makes_last_move = |plies: u64| {
        !program.uses_again && (plies % 2 == 1) == (value.outcome() == Some(Outcome::Win))
    };
    match (value.plies(), value.score()) {
        (_, Some(score)) => {
            let points = score.unsigned_abs();
            let mover = self::player(program, mover);
            text!(
                "{player} wins by {points} {points|point|points}: the score for {mover} is {score}.",
                player,
                points,
                mover,
                score
            )
        }
        (Some(0), _) => text!("{player} has won.", player),
        (Some(plies), _) if makes_last_move(plies) => {
            let n = plies.div_ceil(2);
            let th = ordinal_suffix(n);
            text!(
                "{player} wins in {plies} {plies|ply|plies}, with their {n}{th} move.",
                player,
                plies,
                n,
                th
            )
        }
        (Some(plies), _) => text!("{player} wins in {plies} {plies|ply|plies}.", player, plies),
        (None, _) => text!("{player} wins.", player),
    }
}

fn ordinal_suffix(n: u64) -> &'static str {
    match (n % 100, n % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    }
}

/// The points so far in a scoring game, and who has won if the game is over.
pub fn standing(
    program: &Program,
    mover: Player,
    mut points: [i128; 2],
    ending: Option<Ending>,
) -> Vec<Text> {
    let last = ending.map(|ending| Verdict::of_ending(ending, program.scoring));
    let finish = last.map(|last| Finish::by_rules(last, mover, points));
    if let Some(Verdict::Score(score)) = last {
        let gainer = if score > 0 { mover } else { mover.other() };
        points[gainer.index()] += i128::from(score.unsigned_abs());
    }
    let mut lines = Vec::new();
    if program.scoring {
        let [first, second] = Player::BOTH.map(|player| self::player(program, player));
        let [a, b] = points;
        lines.push(text!(
            "Points: {first} {a}, {second} {b}.",
            first,
            a,
            second,
            b
        ));
    }
    if let Some(finish) = finish {
        lines.push(match finish.winner {
            Some(winner) => text!("{player} has won.", player = self::player(program, winner)),
            None => text!("It is a draw."),
        });
    }
    lines
}
