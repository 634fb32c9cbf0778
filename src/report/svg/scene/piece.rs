//! A piece, whose looks follow from its name.

use maud::{Markup, html};

use super::part::Pen;
use crate::program::{Enum, Kind, Part, Pieces, drawn_marks};

/// A piece is drawn about the origin, to fit a square of this side.
pub const SIDE: f64 = 48.0;

#[derive(Clone, Copy, PartialEq)]
struct Paint {
    body: &'static str,
    /// For what is written on it.
    ink: &'static str,
}

const fn dark(body: &'static str) -> Paint {
    Paint { body, ink: "#fff" }
}

const fn light(body: &'static str) -> Paint {
    Paint { body, ink: "#222" }
}

const WHITE: Paint = light("#fdfcf8");
const BLACK: Paint = dark("#26262b");
const RED: Paint = dark("#c9352b");
const YELLOW: Paint = light("#f6c72f");
const BLUE: Paint = dark("#2456b8");
const GREEN: Paint = dark("#247a44");
const ORANGE: Paint = light("#f29a3d");
const PURPLE: Paint = dark("#7a3fa8");
const GREY: Paint = dark("#686c76");
const FILLED: &str = "#6b4226";

/// How the names of colours begin, in English and Russian.
const COLOUR_WORDS: [(&[&str], Paint); 6] = [
    (&["white", "бел"], WHITE),
    (&["black", "чёрн", "черн"], BLACK),
    (&["red", "красн"], RED),
    (&["yellow", "жёлт", "желт"], YELLOW),
    (&["blue", "син"], BLUE),
    (&["green", "зел"], GREEN),
];

/// For names that say no colour. Neighbours differ in lightness too.
const PALETTE: [Paint; 6] = [BLUE, ORANGE, GREY, YELLOW, PURPLE, GREEN];

const CHESS_MEN: [(&[&str], char); 6] = [
    (&["king", "король"], '♚'),
    (&["queen", "ферзь"], '♛'),
    (&["rook", "ладья"], '♜'),
    (&["bishop", "слон"], '♝'),
    (&["knight", "конь"], '♞'),
    (&["pawn", "пешка"], '♟'),
];

fn named_paint(name: &str) -> Option<Paint> {
    let name = name.to_lowercase();
    let mut words = COLOUR_WORDS.iter();
    let (_, paint) = words.find(|(stems, _)| stems.iter().any(|stem| name.starts_with(stem)))?;
    Some(*paint)
}

fn chess_man(name: &str) -> Option<char> {
    let name = name.to_lowercase();
    let mut men = CHESS_MEN.iter();
    let (_, man) = men.find(|(words, _)| name.split('_').any(|word| words.contains(&word)))?;
    Some(*man)
}

/// A piece that is named by one letter belongs to the one player whose name starts with it.
fn paint_by_initial(name: &str, players: &Enum) -> Option<Paint> {
    if name.chars().count() != 1 {
        return None;
    }
    let initial = name.to_lowercase();
    let names = players.values.iter();
    let mut owners = names.filter(|player| player.to_lowercase().starts_with(&initial));
    match (owners.next(), owners.next()) {
        (Some(owner), None) => named_paint(owner),
        _ => None,
    }
}

fn paint_by_owner(code: usize, pen: Pen) -> Option<Paint> {
    let owner = pen.owners.get(&u8::try_from(code).ok()?)?.index();
    let paint = named_paint(&pen.players.values[owner]).unwrap_or(PALETTE[owner]);
    (pen.panel == 0).then_some(paint)
}

/// The value of a kind with this code, which counts from 1.
pub fn piece(kind: &Kind, code: usize, pen: Pen) -> Markup {
    let names = match kind {
        Kind::Named(names) => names,
        Kind::Piece(pieces) => return owned_piece(pieces, code as i64),
        Kind::Number(_) => {
            return html! { (disc(WHITE)) (lettering(&drawn_marks(kind)[code], WHITE)) };
        }
        _ => return html! { rect x="-22" y="-22" width="44" height="44" rx="5" fill=(FILLED) {} },
    };
    let name = &names.values[code - 1];
    match name.as_str() {
        "X" | "Х" => return stroked("M-13-13 13 13M-13 13 13-13", BLUE),
        "O" | "О" => return stroked("M-14 0a14 14 0 1 0 28 0a14 14 0 1 0-28 0", RED),
        _ => {}
    }
    let paint_of = |code: usize| {
        let name = &names.values[code - 1];
        named_paint(name)
            .or_else(|| paint_by_initial(name, pen.players))
            .or_else(|| paint_by_owner(code, pen))
    };
    let paint = paint_of(code).unwrap_or(PALETTE[(code - 1) % PALETTE.len()]);
    let alike = (1..=names.values.len()).filter(|&other| paint_of(other) == Some(paint));
    // Black and white need no letter to be told apart.
    let speaks_for_itself =
        named_paint(name).is_some() && [WHITE, BLACK].contains(&paint) && alike.count() == 1;
    // As a king is to a man in draughts.
    let is_crowned = *name != name.to_lowercase() && names.values.contains(&name.to_lowercase());
    html! {
        (disc(paint))
        @if is_crowned { circle r="15" fill="none" stroke=(YELLOW.body) stroke-width="3.5" {} }
        @if let Some(man) = chess_man(name) {
            (figure(man, paint))
        } @else if !speaks_for_itself {
            (lettering(&drawn_marks(kind)[code], paint))
        }
    }
}

/// The owner gives the colour, and the kind what is written on it.
fn owned_piece(pieces: &Pieces, code: i64) -> Markup {
    let paint = named_paint(pieces.name(Part::Owner, code))
        .unwrap_or(PALETTE[Part::Owner.of(code) as usize - 1]);
    let name = pieces.name(Part::Kind, code);
    let kinds = &pieces.kinds.values;
    let is_chess = kinds.iter().any(|kind| kind == "K")
        && kinds.iter().all(|kind| man_by_letter(kind).is_some());
    let man = if is_chess {
        man_by_letter(name)
    } else {
        chess_man(name)
    };
    let first_players = 2 * Part::Kind.of(code) as usize - 1;
    html! {
        (disc(paint))
        @match man {
            Some(man) => (figure(man, paint)),
            None => (lettering(&drawn_marks(&Kind::Piece(pieces.clone()))[first_players], paint)),
        }
    }
}

fn man_by_letter(name: &str) -> Option<char> {
    let place = ["K", "Q", "R", "B", "N", "P"]
        .iter()
        .position(|&letter| letter == name)?;
    Some(CHESS_MEN[place].1)
}

fn disc(paint: Paint) -> Markup {
    html! { circle r="19" fill=(paint.body) stroke="#0008" stroke-width="1.5" {} }
}

fn figure(man: char, paint: Paint) -> Markup {
    // The selector keeps a phone from drawing an emoji.
    html! { text dy=".33em" font-size="28" fill=(paint.ink) { (man) "\u{FE0E}" } }
}

fn lettering(mark: &str, paint: Paint) -> Markup {
    let size = (42 / mark.chars().count().max(1)).min(18);
    html! { text dy=".35em" font-size=(size) font-weight="bold" fill=(paint.ink) { (mark) } }
}

fn stroked(path: &str, paint: Paint) -> Markup {
    html! { path d=(path) fill="none" stroke=(paint.body) stroke-width="6" stroke-linecap="round" {} }
}
