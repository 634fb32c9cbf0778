//! Values and positions in words.

use super::{Look, clean, draw};
use crate::base::{Text, text};
use crate::check::Typed;
use crate::game::{Ending, Outcome, Verdict};
use crate::play::Finish;
use crate::program::{Player, Program, Style};
use crate::query::{Assigned, Judgement, View};

pub fn answer(program: &Program, answer: &Typed) -> String {
    clean(
        &program
            .printer()
            .write(&answer.value, &answer.ty, Style::Plain),
    )
}

pub fn setting(program: &Program, setting: &Assigned) -> String {
    clean(
        &program
            .printer()
            .setting(&setting.value.value, &setting.value.ty),
    )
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
        look.paint(anstyle::Style::new().bold(), &clean(&program.title)) + ": "
    };
    let turn = look.say(&mover.map_or(text!("the game is over"), |mover| {
        text!("{player} to move", player = program.player_name(mover))
    }));
    match view.boards.is_empty() {
        true if view.line.is_empty() => vec![format!("{title}{turn}")],
        true => vec![format!("{title}{}, {turn}", clean(&view.line))],
        false => [format!("{title}{turn}")]
            .into_iter()
            .chain(draw(view, look))
            .collect(),
    }
}

/// A value in a few words, for a table.
pub fn result(program: &Program, value: Judgement, mover: Player) -> Text {
    let player = value
        .winner(mover)
        .map(|winner| program.player_name(winner));
    match (player, value.plies(), value.score()) {
        _ if value.outcome().is_none() => text!("unknown"),
        (None, ..) => text!("draw"),
        (Some(player), _, Some(score)) => text!(
            "{player} wins by {points}",
            player,
            points = score.unsigned_abs()
        ),
        (Some(player), Some(0), _) => text!("{player} has won", player),
        (Some(player), Some(plies), _) => text!("{player} wins in {plies}", player, plies),
        (Some(player), ..) => text!("{player} wins", player),
    }
}

/// A value as a sentence.
pub fn sentence(program: &Program, value: Judgement, mover: Player) -> Text {
    if value.outcome().is_none() {
        return text!("unknown");
    }
    let Some(player) = value
        .winner(mover)
        .map(|winner| program.player_name(winner))
    else {
        return if program.scoring {
            text!("A draw: the score is 0 with best play.")
        } else {
            text!("A draw with best play.")
        };
    };
    // The winner's moves can be counted if the turns alternate and the last move is theirs.
    let makes_last_move = |plies: u64| {
        !program.uses_again && (plies % 2 == 1) == (value.outcome() == Some(Outcome::Win))
    };
    match (value.plies(), value.score()) {
        (_, Some(score)) => {
            let (points, mover) = (score.unsigned_abs(), program.player_name(mover));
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
            let th = match (n % 100, n % 10) {
                (11..=13, _) | (_, 0 | 4..) => "th",
                (_, last) => ["st", "nd", "rd"][last as usize - 1],
            };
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

/// The points so far in a scoring game, and who has won if the game is over.
pub fn standing(
    program: &Program,
    mover: Player,
    mut points: [i128; 2],
    ending: Option<Ending>,
) -> Vec<Text> {
    let finish = ending.map(|ending| Finish::by_rules(ending, program.scoring, mover, points));
    let last = ending.map(|ending| Verdict::of_ending(ending, program.scoring));
    if let Some(Verdict::Score(score)) = last {
        points[if score > 0 { mover } else { mover.other() }.index()] +=
            i128::from(score.unsigned_abs());
    }
    let ([first, second], [a, b]) = (
        Player::BOTH.map(|player| program.player_name(player)),
        points,
    );
    let tally = program
        .scoring
        .then(|| text!("Points: {first} {a}, {second} {b}.", first, a, second, b));
    let result = finish.map(|finish| {
        finish.winner.map_or(text!("It is a draw."), |winner| {
            text!("{player} has won.", player = program.player_name(winner))
        })
    });
    tally.into_iter().chain(result).collect()
}
