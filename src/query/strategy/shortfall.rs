//! Finds the shortest play of a scoring game that doesn't end with the player ahead.

use std::collections::BTreeMap;

use super::breach::{Breach, Failure};
use super::graph::{Edge, Graph, Play, Position, START};
use crate::base::{Budget, Result};

/// The player's worst way to a position in some number of plies.
struct Worst {
    points: i128,
    /// Its last move, from a position of the layer before. The start has none.
    arrival: Option<Edge>,
}

/// The positions after some number of plies. They are ordered, so that ties go to the first found.
type Layer = BTreeMap<Position, Worst>;

/// Goes ply by ply. The graph must be wholly explored, and `least_points` be those of each position.
pub fn shortest_shortfall(
    graph: &Graph,
    least_points: &[i128],
    budget: &Budget,
) -> Result<Option<Failure>> {
    debug_assert_eq!(graph.explored(), graph.found());

    // A position may be in many layers, so they are built only if there is a play to find.
    let falls_short = graph
        .points
        .iter()
        .any(|(&position, points)| least_points[position] + points <= 0);
    if !falls_short {
        return Ok(None);
    }

    let start = Worst {
        points: 0,
        arrival: None,
    };
    let mut layers = vec![Layer::from([(START, start)])];
    while let Some(layer) = layers.last()
        && !layer.is_empty()
    {
        budget.check()?;
        for (&position, worst) in layer {
            let Some(final_points) = graph.points.get(&position) else {
                continue;
            };
            let total = worst.points + final_points;
            if total <= 0 {
                return Ok(Some(Failure {
                    play: play_through(&layers, position),
                    breach: Breach::Score(total),
                }));
            }
        }
        layers.push(layer_after(graph, layer));
    }
    Ok(None)
}

fn layer_after(graph: &Graph, layer: &Layer) -> Layer {
    let mut next = Layer::new();
    for (&position, worst) in layer {
        for edge in graph.edges_from(position) {
            let points = worst.points + edge.gain;
            if next.get(&edge.to).is_none_or(|known| points < known.points) {
                let arrival = Some(*edge);
                next.insert(edge.to, Worst { points, arrival });
            }
        }
    }
    next
}

/// The worst play to a position of the last layer.
fn play_through(layers: &[Layer], end: Position) -> Play {
    let mut play = Play::new();
    let mut at = end;
    for layer in layers.iter().rev() {
        if let Some(edge) = layer[&at].arrival {
            play.push(edge.index);
            at = edge.from;
        }
    }
    play.reverse();
    play
}
