//! Canonical forms: of all the images of a position under the symmetries, the least.

use rustc_hash::FxHashSet;

use super::Engine;
use super::engine::Key;
use super::permutation::{Permutation, Targets};
use super::run::Run;
use crate::base::{Diagnostic, Error, Result, Span, text};
use crate::game::{Machine, words_for};
use crate::program::tree::{Expr, ExprKind, Statement, Symmetry, SymmetryKind, any_statement};
use crate::program::{Layout, Shape, builtins};

pub const ORBIT_LIMIT: usize = 100_000;

/// What one `symmetry` does.
enum Action {
    Reorder(Run),
    Permute(Permutation),
    Block,
}

/// Symmetries that touch the same fields, and the quickest way to their least image.
enum Cluster {
    Sort(usize),
    /// Every product of some turns but the one that moves nothing.
    Turns(Vec<Permutation>),
    /// A sort, with blocks that change only the item in one place, and so reach each item alone.
    EachItem {
        sort: usize,
        place: usize,
        blocks: Vec<usize>,
        /// What the blocks do to an item's bits, if they only turn it.
        turns: Option<Vec<Permutation>>,
    },
    Orbit(Vec<usize>),
}

pub struct Group {
    /// One for each symmetry of the program.
    actions: Vec<Action>,
    clusters: Vec<Cluster>,
}

pub fn orbit_too_large(span: &Span) -> Error {
    Diagnostic::at(
        span,
        text!(
            "the symmetries give one position more than {limit} images, which is the limit",
            limit = ORBIT_LIMIT
        ),
    )
    .hint(text!(
        "a symmetry must come back to the position when it is repeated"
    ))
    .into()
}

impl Group {
    pub fn new(symmetries: &[Symmetry], layout: &Layout) -> Self {
        let action = |symmetry: &Symmetry| match &symmetry.kind {
            SymmetryKind::SortItems(field) => Run::of_items(layout, *field).map(Action::Reorder),
            SymmetryKind::SortFields(fields) => Run::of_fields(layout, fields).map(Action::Reorder),
            SymmetryKind::Turn(transform, fields) => Some(Action::Permute(Permutation::new(
                Targets::of_turn(layout, *transform, fields),
            ))),
            SymmetryKind::Block(_) => None,
        };
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (index, symmetry) in symmetries.iter().enumerate() {
            let overlaps = |other: &usize| {
                symmetries[*other]
                    .touches
                    .iter()
                    .any(|field| symmetry.touches.contains(field))
            };
            let joined = groups
                .extract_if(.., |group| group.iter().any(overlaps))
                .flatten()
                .chain([index])
                .collect();
            groups.push(joined);
        }
        Self {
            actions: symmetries
                .iter()
                .map(|symmetry| action(symmetry).unwrap_or(Action::Block))
                .collect(),
            clusters: groups
                .into_iter()
                .map(|members| Cluster::new(members, symmetries, layout))
                .collect(),
        }
    }

    #[inline]
    pub fn canonicalize(&self, engine: &Engine, positions: &mut [u64]) -> Result<()> {
        for cluster in &self.clusters {
            let width = words_for(Machine::bits(engine));
            match cluster {
                Cluster::Turns(turns) if width == 1 => {
                    positions.iter_mut().for_each(|key| {
                        *key = turns
                            .iter()
                            .fold(*key, |least, turn| least.min(turn.of_word(*key)))
                    });
                }
                _ => positions
                    .chunks_exact_mut(width)
                    .try_for_each(|key| self.least(engine, cluster, key))?,
            }
        }
        Ok(())
    }

    fn least(&self, engine: &Engine, cluster: &Cluster, key: &mut [u64]) -> Result<()> {
        match cluster {
            Cluster::Turns(turns) => {
                let (original, mut image) = (Key::from_slice(key), Key::from_slice(key));
                for turn in turns {
                    turn.apply(&original, &mut image);
                    if image[..] < *key {
                        key.copy_from_slice(&image);
                    }
                }
            }
            Cluster::Sort(sort) | Cluster::EachItem { sort, .. } => {
                let Action::Reorder(run) = &self.actions[*sort] else {
                    return Ok(());
                };
                match cluster {
                    Cluster::EachItem {
                        turns: Some(turns),
                        place,
                        ..
                    } if *place < run.len(key) => run.change_each(key, |item| {
                        turns
                            .iter()
                            .fold(item, |least, turn| least.min(turn.of_word(item)))
                    }),
                    Cluster::EachItem { place, blocks, .. } if *place < run.len(key) => {
                        for item in 0..run.len(key) {
                            run.swap(key, item, *place);
                            self.least_of_orbit(engine, blocks, key)?;
                            run.swap(key, item, *place);
                        }
                    }
                    _ => {}
                }
                run.sort(key);
            }
            Cluster::Orbit(members) => self.least_of_orbit(engine, members, key)?,
        }
        Ok(())
    }

    fn least_of_orbit(&self, engine: &Engine, members: &[usize], key: &mut [u64]) -> Result<()> {
        /// Up to this many, a search of the list beats a hash set.
        const FEW: usize = 24;
        let (mut orbit, mut known) = (smallvec::SmallVec::<[Key; 8]>::new(), FxHashSet::default());
        orbit.push(Key::from_slice(key));
        let mut done = 0;
        while let Some(position) = orbit.get(done).cloned() {
            done += 1;
            for &member in members {
                self.images(engine, member, &position, &mut |image| {
                    let is_new = !orbit.iter().take(FEW).any(|held| *held == image)
                        && (orbit.len() < FEW || known.insert(image.clone()));
                    orbit.extend(is_new.then_some(image));
                })?;
                if orbit.len() > ORBIT_LIMIT {
                    return Err(orbit_too_large(&engine.program.symmetries[member].span));
                }
            }
            engine.budget.check()?;
        }
        orbit
            .iter()
            .min()
            .into_iter()
            .for_each(|least| key.copy_from_slice(least));
        Ok(())
    }

    /// The images of a position from which repetition gives all that one symmetry stands for.
    fn images(
        &self,
        engine: &Engine,
        member: usize,
        key: &[u64],
        visit: &mut dyn FnMut(Key),
    ) -> Result<()> {
        let mut image = Key::from_slice(key);
        match (
            &self.actions[member],
            &engine.program.symmetries[member].kind,
        ) {
            (Action::Reorder(run), _) if run.len(key) < 2 => return Ok(()),
            (Action::Reorder(run), _) => {
                // One swap and one rotation give every order.
                run.swap(&mut image, 0, 1);
                visit(image.clone());
                (2..run.len(key)).for_each(|part| run.swap(&mut image, part - 1, part));
            }
            (Action::Permute(permutation), _) => permutation.apply(key, &mut image),
            (Action::Block, SymmetryKind::Block(block)) => {
                engine.apply_block(member, block, &mut image)?
            }
            (Action::Block, _) => {}
        }
        visit(image);
        Ok(())
    }
}

impl Engine {
    /// What one of the program's symmetries makes of a position.
    pub fn images(&self, symmetry: usize, key: &[u64]) -> Result<Vec<Key>> {
        // A list that is too short has no item for the block to change.
        let has_no_item = |cluster: &Cluster| match cluster {
            Cluster::EachItem {
                sort,
                place,
                blocks,
                ..
            } if blocks.contains(&symmetry) => {
                matches!(&self.group.actions[*sort], Action::Reorder(run) if run.len(key) <= *place)
            }
            _ => false,
        };
        if self.group.clusters.iter().any(has_no_item) {
            return Ok(Vec::new());
        }
        let mut images = Vec::new();
        self.group
            .images(self, symmetry, key, &mut |image| images.push(image))
            .map(|()| images)
    }

    pub fn has_symmetry(&self) -> bool {
        !self.group.actions.is_empty()
    }
}

impl Cluster {
    fn new(members: Vec<usize>, symmetries: &[Symmetry], layout: &Layout) -> Self {
        let is_sort = |member: &usize| {
            matches!(
                symmetries[*member].kind,
                SymmetryKind::SortItems(_) | SymmetryKind::SortFields(_)
            )
        };
        let (sorts, blocks): (Vec<usize>, Vec<usize>) = members.iter().copied().partition(is_sort);
        let places: Option<Vec<usize>> = blocks
            .iter()
            .map(|&block| only_place(&symmetries[block]))
            .collect();
        match (&sorts[..], places.as_deref()) {
            (&[sort], Some([])) => Cluster::Sort(sort),
            (&[sort], Some([place, rest @ ..]))
                if matches!(symmetries[sort].kind, SymmetryKind::SortItems(_))
                    && rest.iter().all(|other| other == place) =>
            {
                Cluster::EachItem {
                    sort,
                    place: *place,
                    turns: item_turns(&blocks, symmetries, layout),
                    blocks,
                }
            }
            _ => all_turns(&members, symmetries, layout)
                .map_or(Cluster::Orbit(members), Cluster::Turns),
        }
    }
}

/// `None` unless the symmetries are all turns, with few products.
fn all_turns(
    members: &[usize],
    symmetries: &[Symmetry],
    layout: &Layout,
) -> Option<Vec<Permutation>> {
    let turn = |&member: &usize| match &symmetries[member].kind {
        SymmetryKind::Turn(transform, fields) => Some(Targets::of_turn(layout, *transform, fields)),
        _ => None,
    };
    Targets::products(&members.iter().map(turn).collect::<Option<Vec<_>>>()?)
}

/// The same for blocks that only turn an item, if that fits in a word.
fn item_turns(
    blocks: &[usize],
    symmetries: &[Symmetry],
    layout: &Layout,
) -> Option<Vec<Permutation>> {
    let turn = |&block: &usize| {
        let Symmetry {
            kind: SymmetryKind::Block(block),
            touches,
            ..
        } = &symmetries[block]
        else {
            return None;
        };
        let [
            Statement::Assign(
                _,
                Expr {
                    kind: ExprKind::Builtin(row, args),
                    ..
                },
            ),
        ] = &block.code[..]
        else {
            return None;
        };
        let (builtins::Action::Turn(transform), ExprKind::Index(list, _)) =
            (&row.action, &args[0].kind)
        else {
            return None;
        };
        let (Shape::Items { item, .. }, ExprKind::Field(_)) =
            (&layout.fields[touches[0]], &list.kind)
        else {
            return None;
        };
        (item.bits() <= 64).then(|| Targets::unmoved(item.bits()).turning(item, 0, *transform))
    };
    Targets::products(&blocks.iter().map(turn).collect::<Option<Vec<_>>>()?)
}

/// The place of the one item that a block reads and changes, if it touches nothing else.
fn only_place(symmetry: &Symmetry) -> Option<usize> {
    fn gather(expr: &Expr, places: &mut Vec<Option<i64>>) {
        match &expr.kind {
            ExprKind::Index(base, index) if matches!(base.kind, ExprKind::Field(_)) => {
                places.push(
                    index
                        .constant()
                        .and_then(|index| index.int().checked_sub(base.ty.first_index())),
                );
            }
            ExprKind::Len(list) if matches!(list.kind, ExprKind::Field(_)) => {}
            ExprKind::Field(_) => places.push(None),
            ExprKind::Call(function, _) if function.reads_position => places.push(None),
            _ => expr.children(&mut |child| gather(child, places)),
        }
    }
    let (SymmetryKind::Block(block), [_]) = (&symmetry.kind, &symmetry.touches[..]) else {
        return None;
    };
    let mut places = Vec::new();
    any_statement(&block.code, &mut |statement| {
        statement
            .expressions()
            .into_iter()
            .for_each(|expr| gather(expr, &mut places));
        false
    });
    places.dedup();
    if let [place] = places[..] {
        place?.try_into().ok()
    } else {
        None
    }
}
