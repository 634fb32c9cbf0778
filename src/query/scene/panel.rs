//! The parts of a scene, and which values become which.

use crate::base::Result;
use crate::interp::Rules;
use crate::program::tree::{Expr, ExprKind, Piece, Rooted, Show};
use crate::program::{Bounds, EMPTY, Kind, Printer, State, Style, Type, Value};
use crate::query::board::Board;
use crate::query::view::{Shown, View};

/// A larger heap is drawn as a bar.
const MOST_STONES: i64 = 60;
/// A longer row would be too small to read, and is left to the caption.
const LONGEST_ROW: usize = 100;
const MOST_PANELS: usize = 32;
/// Of cells, heaps and slots, and again of stones. A page would be slow to draw more.
const MOST_SPOTS: usize = 2500;

pub struct Scene {
    pub panels: Vec<Panel>,
    pub caption: String,
    /// All of it on one line.
    pub line: String,
    /// Whether the panels stand one under another.
    pub is_stacked: bool,
}

pub enum Panel {
    Board(Board),
    /// Each row has a label, which may be empty.
    Heaps(String, Vec<Heap>),
    Slots(String, Vec<Slot>),
}

pub struct Heap {
    pub label: String,
    pub size: i64,
}

#[derive(PartialEq)]
pub struct Slot {
    pub label: String,
    pub content: Content,
}

#[derive(PartialEq)]
pub enum Content {
    Empty,
    /// A value of the kind, counted from 1.
    Piece(Kind, usize),
    /// A member of a set, a letter of a word, or the place that a token is on.
    Tile(String),
    /// A tile that is gone, or a place with no token.
    Gap(String),
}

impl Panel {
    fn items(&self) -> usize {
        match self {
            Panel::Board(board) => board.size.area(),
            Panel::Heaps(_, heaps) => heaps.len(),
            Panel::Slots(_, slots) => slots.len(),
        }
    }
}

impl Scene {
    pub fn of(rules: Rules, state: &State) -> Result<Self> {
        let view = View::of(rules, state)?;
        let mut table = Table {
            printer: rules.program.printer(),
            panels: Vec::new(),
        };
        let mut caption = view.caption();
        if view.is_stacked {
            caption = table.lay_stack(rules, state, !view.boards.is_empty())?;
        } else if !view.boards.is_empty() {
            // Beside a board, the rest is mostly bookkeeping.
            table
                .panels
                .extend(view.boards.into_iter().map(Panel::Board));
        } else if let Some(show) = rules.program.shows.first() {
            table.lay_shown(rules, state, show)?;
        } else {
            for (field, value) in rules.program.fields.iter().zip(&state.fields) {
                table.lay(&field.name, value, &field.ty);
            }
        }
        let mut panels = table.panels;
        if panels.len() > MOST_PANELS || panels.iter().map(Panel::items).sum::<usize>() > MOST_SPOTS
        {
            panels.clear();
        }

        Ok(Self {
            caption: if panels.is_empty() {
                view.line.clone()
            } else {
                caption
            },
            line: view.line,
            panels,
            is_stacked: view.is_stacked,
        })
    }

    fn heap_sizes(&self) -> impl Iterator<Item = i64> {
        let rows = self.panels.iter().filter_map(|panel| match panel {
            Panel::Heaps(_, heaps) => Some(heaps),
            _ => None,
        });
        rows.flatten().map(|heap| heap.size.max(0))
    }

    pub fn largest_heap(&self) -> i64 {
        self.heap_sizes().max().unwrap_or(0)
    }

    /// Whether the heaps are of single stones, and not bars.
    pub fn has_stones(&self) -> bool {
        self.largest_heap() <= MOST_STONES && self.heap_sizes().sum::<i64>() <= MOST_SPOTS as i64
    }

    pub fn has_board(&self) -> bool {
        self.panels
            .iter()
            .any(|panel| matches!(panel, Panel::Board(_)))
    }

    /// Its cells, heaps and slots.
    pub fn items(&self) -> usize {
        self.panels.iter().map(Panel::items).sum()
    }
}

struct Table<'a> {
    printer: Printer<'a>,
    panels: Vec<Panel>,
}

/// An int that can't be 0 is no heap: it names a place.
fn places(ty: &Type) -> Option<Bounds> {
    match *ty {
        Type::Int(Some(bounds)) if bounds.low > 0 && bounds.high <= LONGEST_ROW as i64 => {
            Some(bounds)
        }
        _ => None,
    }
}

fn tile(text: String, is_there: bool) -> Slot {
    Slot {
        label: String::new(),
        content: if is_there {
            Content::Tile(text)
        } else {
            Content::Gap(text)
        },
    }
}

fn holding(label: String, kind: &Kind, value: &Value) -> Slot {
    let content = match value.int() {
        code if code <= EMPTY => Content::Empty,
        code => Content::Piece(kind.clone(), code as usize),
    };
    Slot { label, content }
}

impl Table<'_> {
    /// Lays out several `show`s, and gives the lines that are left for the caption.
    fn lay_stack(&mut self, rules: Rules, state: &State, has_board: bool) -> Result<String> {
        let mut lines = Vec::new();
        for show in &rules.program.shows {
            match (Shown::of(rules, state, show)?, show) {
                (Shown::Board(board), _) => self.panels.push(Panel::Board(board)),
                (Shown::Text(text), Show::Text(_)) if has_board => lines.push(text),
                (Shown::Text(text), _) => {
                    let before = self.panels.len();
                    self.lay_shown(rules, state, show)?;
                    if self.panels.len() == before || matches!(show, Show::Text(_)) {
                        lines.push(text);
                    }
                }
            }
        }
        lines.retain(|line| !line.is_empty());
        Ok(lines.join("\n"))
    }

    /// Lays out what a `show` picks of the state.
    fn lay_shown(&mut self, rules: Rules, state: &State, show: &Show) -> Result<()> {
        let fields = &rules.program.fields;
        let mut lay_part = |part: &Expr, slots: usize| -> Result<()> {
            if let ExprKind::Field(number) = part.kind {
                let field = &fields[number];
                self.lay(&field.name, &state.fields[number], &field.ty);
            } else if part.ty.item().is_some() {
                let code = part.clone();
                let value = rules.at(state).value(&Rooted { code, slots })?;
                self.lay("", &value, &part.ty);
            }
            Ok(())
        };
        match show {
            Show::Value(shown, _) => lay_part(&shown.code, shown.slots)?,
            Show::Text(template) => {
                for piece in &template.code {
                    if let Piece::Hole(part) = piece {
                        lay_part(part, template.slots)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn lay(&mut self, name: &str, value: &Value, ty: &Type) {
        if value.holds_none() {
            return;
        }
        match ty {
            Type::Int(_) => self.lay_int(name, value.int(), ty),
            Type::Symbol(kind, _) if ty.involves_player() => {
                self.add_slots(name, vec![holding(String::new(), kind, value)]);
            }
            Type::Set(members) if members.values.len() <= LONGEST_ROW => {
                let slots = members.values.iter().map(|member| {
                    let text = self.printer.write(member, &members.ty, Style::Plain);
                    tile(text, value.items().contains(member))
                });
                self.add_slots(name, slots.collect());
            }
            Type::Array(_, item) | Type::List(_, item) if value.items().len() <= LONGEST_ROW => {
                self.lay_items(name, value.items(), ty, item);
            }
            _ => {}
        }
    }

    /// Lone heaps stand side by side.
    fn lay_int(&mut self, name: &str, size: i64, ty: &Type) {
        if let Some(bounds) = places(ty) {
            let track = (bounds.low..=bounds.high).map(|at| tile(at.to_string(), at == size));
            return self.add_slots(name, track.collect());
        }
        let heap = Heap {
            label: name.to_owned(),
            size,
        };
        match self.panels.last_mut() {
            Some(Panel::Heaps(label, heaps)) if label.is_empty() && heaps.len() < LONGEST_ROW => {
                heaps.push(heap);
            }
            _ => self.panels.push(Panel::Heaps(String::new(), vec![heap])),
        }
    }

    fn lay_items(&mut self, name: &str, items: &[Value], ty: &Type, item_type: &Type) {
        let labelled = items.iter().enumerate().map(|(place, item)| {
            let label = match ty {
                Type::Array(dimension, _) if let Some(names) = &dimension.names => {
                    names.values[place].clone()
                }
                _ => (i128::from(ty.first_index()) + place as i128).to_string(),
            };
            (label, item)
        });
        match item_type {
            Type::Int(_) => {
                let heaps = labelled.map(|(label, item)| Heap {
                    label,
                    size: item.int(),
                });
                self.panels
                    .push(Panel::Heaps(name.to_owned(), heaps.collect()));
            }
            Type::Symbol(Kind::Number(_) | Kind::Cell(_), _) => {}
            Type::Symbol(kind, _) => {
                let slots = labelled.map(|(label, item)| holding(label, kind, item));
                self.add_slots(name, slots.collect());
            }
            Type::Bool => {
                let slots = labelled.map(|(label, item)| tile(label, item.is_true()));
                self.add_slots(name, slots.collect());
            }
            Type::Letter if items.is_empty() => {
                self.add_slots(name, vec![tile(String::new(), false)]);
            }
            Type::Letter => {
                let slots = items.iter().map(|it| tile(it.letter().to_string(), true));
                self.add_slots(name, slots.collect());
            }
            _ => {
                for (label, item) in labelled {
                    if self.panels.len() <= MOST_PANELS {
                        self.lay(&format!("{name}[{label}]"), item, item_type);
                    }
                }
            }
        }
    }

    fn add_slots(&mut self, name: &str, slots: Vec<Slot>) {
        self.panels.push(Panel::Slots(name.to_owned(), slots));
    }
}
