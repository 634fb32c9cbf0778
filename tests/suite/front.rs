//! What the API gives a front end that draws and plays. `web/tests` drives the page itself.

use zug::api::{Bundled, Position, Session};

use crate::support::{assert_none, zug};

/// The start of each bundled game, and the positions of a play from it.
fn for_each_position(mut visit: impl FnMut(&mut Session, &Position, &Position)) {
    let mut random = fastrand::Rng::with_seed(1);
    for game in Bundled::all() {
        let mut session = Session::default();
        let start = session.load(game.name(), game.text()).unwrap();
        let mut position = start.clone();
        for _ in 0..12 {
            visit(&mut session, &start, &position);
            let Some(next) = random.choice(session.picture(&position, None).unwrap().moves) else {
                break;
            };
            position = next.made.to;
        }
    }
}

#[test]
fn taps_name_spots_of_the_picture_and_reach_every_move_on_a_board() {
    let mut problems = Vec::new();
    for_each_position(|session, _, position| {
        let name = position.name();
        let picture = session.picture(position, None).unwrap();
        let has_board = !session.draw(position).unwrap().boards().is_empty();
        let svg = picture.svg.unwrap_or_default();
        for each in &picture.moves {
            let mut spots = each.ways.iter().flatten().chain(&each.changes);
            if let Some(spot) = spots.find(|spot| !svg.contains(&format!("data-spot=\"{spot}\""))) {
                problems.push(format!("{name}: {spot} is not drawn"));
            }
            if has_board && each.ways.is_empty() && !each.changes.is_empty() {
                problems.push(format!("{name}: no tap makes {}", each.made.name));
            }
        }
    });
    assert_none(&problems);
}

#[test]
fn the_settings_of_the_controls_lead_back_to_their_position() {
    for_each_position(|session, start, position| {
        let controls = position.controls().unwrap();
        let wanted = controls.iter().filter(|it| it.is_set || it.is_param);
        let settings: Vec<String> = wanted.map(|it| it.setting()).collect();
        let again = session.set(start, &settings.join(" ")).unwrap();
        let seen = |session: &mut Session, position: &Position| {
            let drawing = session.draw(position).unwrap();
            format!("{} {}", drawing.position(), drawing.mover())
        };
        assert_eq!(seen(session, &again), seen(session, position));
    });
}

#[test]
fn a_sweep_is_a_coloured_table_in_html() {
    // Wythoff's pairs, of which (0, 0) is a finished game.
    let page = zug("solve wythoff a=0..5 b=a..5 --format html").out;
    let cells = page.split("data-start=\"").skip(1);
    let lost = cells.filter_map(|cell| Some(cell.split_once("\">−")?.0));
    let lost: Vec<&str> = lost.filter(|start| !start.contains('<')).collect();
    assert_eq!(lost, ["a=0 b=0", "a=1 b=2", "a=3 b=5"]);
    assert!(page.contains("<td colspan=\"5\">"), "{page}");
}
