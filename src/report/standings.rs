//! The result of a match, and the review of a game, as text.

use std::io::{self, Write};

use super::{Look, Table, clean};
use crate::base::{Text, text};
use crate::play::{Mistake, Score, Standings};
use crate::program::{Player, Program};

fn brief(Score { won, drawn, lost }: Score) -> String {
    format!("+{won} ={drawn} -{lost}")
}

pub fn write_standings(
    program: &Program,
    standings: &Standings,
    look: Look,
    out: &mut dyn Write,
) -> io::Result<()> {
    let [first, second] = Player::BOTH.map(|side| program.player_name(side));
    let (count, mut table) = (standings.names.len(), Table::new());
    let totals = [
        text!("won"),
        text!("drawn"),
        text!("lost"),
        text!("as {player}", player = first),
        text!("as {player}", player = second),
    ];
    let header = [String::new(), look.say(&text!("player"))]
        .into_iter()
        .chain((1..=count).map(|number| look.say(&text!("against {number}", number))));
    table.add(
        header
            .chain(totals.iter().map(|word| look.say(word)))
            .map(|word| look.paint(anstyle::Style::new().bold(), &word))
            .collect(),
    );
    for (own, name) in standings.names.iter().enumerate() {
        let (cross, total) = (
            (0..count).map(|other| {
                if other == own {
                    "·".to_owned()
                } else {
                    brief(standings.cross[own][other])
                }
            }),
            standings.total(own),
        );
        let totals = [total.won, total.drawn, total.lost].map(|count| count.to_string());
        table.add(
            [(own + 1).to_string(), clean(name)]
                .into_iter()
                .chain(cross)
                .chain(totals)
                .chain(standings.by_side[own].map(brief))
                .collect(),
        );
    }
    table.write(out)?;
    let (Score { won, drawn, lost }, games, seed) = (
        standings.of_side(Player::First),
        standings.games,
        standings.seed,
    );
    writeln!(
        out,
        "\n{}",
        look.say(&text!(
            "By side: {first} won {won}, {second} won {lost}, and {drawn} {drawn|was|were} drawn.",
            first,
            won,
            second,
            lost,
            drawn
        ))
    )?;
    for (name, &forfeits) in standings
        .names
        .iter()
        .zip(&standings.forfeits)
        .filter(|entry| *entry.1 > 0)
    {
        writeln!(
            out,
            "{}",
            look.say(&text!(
                "{name} forfeited {forfeits} {forfeits|game|games}.",
                name,
                forfeits
            ))
        )?;
    }
    writeln!(
        out,
        "{}",
        look.say(&text!(
            "{games} {games|game|games} a pair, with --seed {seed}.",
            games,
            seed
        ))
    )
}

pub fn mistake(
    program: &Program,
    Mistake {
        ply,
        player,
        label,
        better,
        before,
        after,
    }: &Mistake,
) -> Text {
    let loss = match (*before, *after) {
        _ if program.scoring => text!(
            "cost {points} {points|point|points}",
            points = before.abs_diff(*after)
        ),
        (1, 0) => text!("threw away the win, and left a draw"),
        (1, _) => text!("threw away the win"),
        _ => text!("threw away the draw"),
    };
    text!(
        "Move {ply}, {label} by {player}, {loss}; {better} was better.",
        ply,
        label,
        player = program.player_name(*player),
        loss,
        better
    )
}
