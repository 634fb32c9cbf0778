//! What is solved once serves the questions after it.

use crate::support::{answer, project, zug, zug_with_input};

fn positions_searched(stats: &str) -> u64 {
    let count = stats
        .lines()
        .find_map(|line| line.strip_prefix("positions: "));
    count.unwrap().parse().unwrap()
}

#[test]
fn a_batch_that_alternates_between_params_solves_each_game_once() {
    let searched = |rounds: usize| {
        let starts = "cols=4 rows=4\ncols=4 rows=3\n".repeat(rounds);
        let run = zug_with_input(
            "ask connect-four plies --from - --stats --threads 1",
            &starts,
        );
        positions_searched(&run.exits(0).err)
    };
    assert!(searched(5) < searched(1) * 3 / 2);
}

/// `len(moves) >= 0` always holds, and makes the query run in each position.
#[test]
fn counting_by_value_agrees_with_running_the_query_everywhere() {
    let games = [
        "tic-tac-toe",
        "nim heaps=[2,3,3]",
        "wythoff a=9 b=14",
        "mu-torere",
        "coins-in-a-row",
    ];
    for game in games {
        for query in [
            "win",
            "draw and not over",
            "loss or over",
            "loss_in(1) or win",
        ] {
            if game == "coins-in-a-row" && query.contains("_in") {
                continue;
            }
            let grouped = answer(game, &format!("count_positions({query})"));
            let walked = answer(
                game,
                &format!("count_positions(({query}) and len(moves) >= 0)"),
            );
            assert_eq!(grouped, walked, "{game}: {query}");
        }
    }
    assert_eq!(
        answer("tic-tac-toe", "max_over(plies)"),
        answer("tic-tac-toe", "max_over(plies if len(moves) >= 0 else 0)")
    );
}

#[test]
fn counting_by_value_searches_no_position_again() {
    let searched = |query: &str| {
        let run = zug(&format!(
            "ask chomp rows=5 cols=9 {query} --stats --threads 1"
        ));
        positions_searched(&run.exits(0).err)
    };
    assert_eq!(searched("plies 'count_positions(win)'"), searched("plies"));
}

/// Its `expect`s ask for the best moves of a draw, in a game far too large to solve whole.
#[test]
fn the_best_moves_of_a_draw_need_no_plies() {
    let game = project("tests/games/late-connect-four.game");
    zug(&format!(
        "check '{}' --no-symmetry --time 2m",
        game.display()
    ))
    .exits(0);
}
