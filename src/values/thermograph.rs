//! Thermographs from the temperature 0 up, and the temperature and the mean that they show.

use super::canonical::{Canonical, Node};
use super::dyadic::Dyadic;
use super::forms::Hand;
use super::simple::Simple;
use crate::base::broken;

/// A straight piece of a wall, which goes on up to the next.
#[derive(Clone)]
struct Stretch {
    from: Dyadic,
    /// At that temperature.
    worth: Dyadic,
    /// Whether the worth falls as fast as the temperature rises. Otherwise it stays.
    falls: bool,
}

/// What a player gets by moving first, by the temperature. Right's is counted in Right's favour, so
/// that both fall. It starts at 0, and no two stretches in a row are alike.
#[derive(Clone, Default)]
struct Wall(Vec<Stretch>);

#[derive(Clone)]
pub struct Thermograph {
    walls: [Wall; 2],
    /// Negative for a number.
    pub temperature: Dyadic,
    pub mean: Dyadic,
}

/// Where a wall starts or bends.
pub struct Corner {
    pub temperature: Dyadic,
    /// In Left's favour.
    pub value: Dyadic,
}

impl Wall {
    /// The stretch that holds just above a temperature, cut to start there.
    fn above(&self, from: &Dyadic) -> Stretch {
        let stretch = &self.0[self.0.partition_point(|it| it.from <= *from) - 1];
        let worth = match stretch.falls {
            true => &stretch.worth - &(from - &stretch.from),
            false => stretch.worth.clone(),
        };
        Stretch {
            from: from.clone(),
            worth,
            falls: stretch.falls,
        }
    }

    fn push(&mut self, stretch: Stretch) {
        if self.0.last().is_none_or(|last| last.falls != stretch.falls) {
            self.0.push(stretch);
        }
    }

    /// What the other player gets by a move to here, which is taxed by the temperature.
    fn before(&self) -> Self {
        let taxed = |it: &Stretch| Stretch {
            from: it.from.clone(),
            worth: -&(&it.worth + &it.from),
            falls: !it.falls,
        };
        Self(self.0.iter().map(taxed).collect())
    }

    /// The pieces in which both are straight, each with the temperature at which it ends.
    fn beside(&self, other: &Self) -> Vec<([Stretch; 2], Option<Dyadic>)> {
        let mut bends: Vec<&Dyadic> = self.0.iter().chain(&other.0).map(|it| &it.from).collect();
        bends.sort_unstable();
        bends.dedup();
        let ends = bends.iter().skip(1).map(|&end| Some(end.clone()));
        let pieces = bends.iter().map(|at| [self.above(at), other.above(at)]);
        pieces.zip(ends.chain([None])).collect()
    }

    fn greater(&self, other: &Self) -> Self {
        let mut wall = Self::default();
        for (mut both, end) in self.beside(other) {
            both.sort_by(|a, b| (&a.worth, !a.falls).cmp(&(&b.worth, !b.falls)));
            let [low, high] = both;
            let meeting = &high.from + &(&high.worth - &low.worth);
            let crosses = high.falls && !low.falls && end.is_none_or(|end| meeting < end);
            wall.push(high);
            if crosses {
                wall.push(Stretch {
                    from: meeting,
                    ..low
                });
            }
        }
        wall
    }

    /// The least temperature at which neither player gains by moving first.
    fn meeting(&self, other: &Self) -> Dyadic {
        for ([a, b], end) in self.beside(other) {
            let gap = &a.worth + &b.worth;
            let meeting = match (a.falls, b.falls) {
                _ if gap <= Dyadic::default() => return a.from,
                (true, true) => &a.from + &gap.half(),
                (false, false) => continue,
                _ => &a.from + &gap,
            };
            if end.is_none_or(|end| meeting <= end) {
                return meeting;
            }
        }
        broken("the walls of a thermograph never meet")
    }

    /// Ends it in a mast.
    fn freeze(&mut self, temperature: &Dyadic) {
        let mast = Stretch {
            falls: false,
            ..self.above(temperature)
        };
        self.0.retain(|it| it.from < *temperature);
        self.push(mast);
    }
}

impl Thermograph {
    fn of_simple(simple: &Simple) -> Self {
        let mast = |worth| {
            Wall(vec![Stretch {
                from: Dyadic::default(),
                worth,
                falls: false,
            }])
        };
        Self {
            walls: [simple.number.clone(), -&simple.number].map(mast),
            temperature: match simple.is_number() {
                true => Dyadic::new(-1, simple.number.halvings()),
                false => Dyadic::default(),
            },
            mean: simple.number.clone(),
        }
    }

    fn of_options(options: &[Vec<usize>; 2], earlier: &[Self]) -> Self {
        let mut walls = Hand::BOTH.map(|hand| {
            let wall_before = |&place: &usize| earlier[place].walls[hand.other() as usize].before();
            let walls = options[hand as usize].iter().map(wall_before);
            let best = walls.reduce(|best, wall| best.greater(&wall));
            best.unwrap_or_else(|| broken("a value that is no integer lacks an option"))
        });
        let temperature = walls[0].meeting(&walls[1]);
        for wall in &mut walls {
            wall.freeze(&temperature);
        }
        Self {
            mean: walls[0].above(&temperature).worth,
            walls,
            temperature,
        }
    }

    /// From the foot of a wall up to where it joins the mast for good.
    pub fn corners(&self, hand: Hand) -> impl Iterator<Item = Corner> {
        self.walls[hand as usize].0.iter().map(move |it| Corner {
            temperature: it.from.clone(),
            value: match hand {
                Hand::Left => it.worth.clone(),
                Hand::Right => -&it.worth,
            },
        })
    }
}

impl Canonical {
    /// `check` is called now and then, and may stop the work.
    pub fn thermograph<E>(&self, check: impl Fn() -> Result<(), E>) -> Result<Thermograph, E> {
        let of_node = |node: &Node, earlier: &[Thermograph]| match node {
            Node::Simple(simple) => Thermograph::of_simple(simple),
            Node::Compound { options, .. } => Thermograph::of_options(options, earlier),
        };
        let mut earlier = Vec::new();
        for node in &self.nodes[..self.nodes.len() - 1] {
            check()?;
            earlier.push(of_node(node, &earlier));
        }
        Ok(of_node(self.top(), &earlier))
    }
}
