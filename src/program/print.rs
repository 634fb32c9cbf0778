//! Writes values as the language does.

use super::picture::picture;
use super::tree::Family;
use super::{Cell, EMPTY, Kind, Move, OUTSIDE, Player, Program, State, Type, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Reads back as input, and has no spaces.
    Source,
    /// For people: spaces after commas, and no quotes.
    Plain,
}

#[derive(Clone, Copy)]
pub struct Printer<'a> {
    names_cells: bool,
    families: &'a [Family],
}

impl Printer<'_> {
    /// For values of one type, where the game is not at hand.
    pub fn bare(ty: &Type) -> Self {
        Self {
            names_cells: ty.any(&|ty| matches!(ty, Type::Cell(Some(_)))),
            families: &[],
        }
    }

    pub fn write(&self, value: &Value, ty: &Type, style: Style) -> String {
        let quoted = |text: String, quote: &str| match style {
            Style::Source => {
                format!(
                    "{quote}{}{quote}",
                    text.replace('\\', "\\\\")
                        .replace(quote, &format!("\\{quote}"))
                )
            }
            Style::Plain => text,
        };
        match (value, ty) {
            (Value::None, _) => "none".to_owned(),
            (Value::Int(n), Type::Bool) => (*n != 0).to_string(),
            (Value::Int(_), Type::Letter) => quoted(value.letter().to_string(), "'"),
            (Value::Int(n), Type::Symbol(kind, _)) => symbol(*n, kind).to_owned(),
            (Value::Int(n), _) => n.to_string(),
            (Value::Cell(cell), _) => self.cell(*cell),
            (Value::Grid(grid), Type::Grid(_, kind)) => quoted(picture(grid, kind), "\""),
            (Value::Grid(grid), _) => quoted(picture(grid, &Kind::Fill), "\""),
            (Value::Move(made), _) => self.name_move(made),
            (Value::List(_), _) if ty.is_text() && !value.holds_none() => {
                quoted(value.letters(), "\"")
            }
            (Value::List(items), _) => {
                let (mut list, comma) = (
                    String::from("["),
                    if style == Style::Plain { ", " } else { "," },
                );
                for (index, item) in items.iter().enumerate() {
                    list.extend([
                        if index == 0 { "" } else { comma },
                        &self.write(item, ty.item().unwrap_or(&Type::Unknown), style),
                    ]);
                }
                list + "]"
            }
        }
    }

    /// The value as it stands after `name=`, where a picture needs no quotes.
    pub fn setting(&self, value: &Value, ty: &Type) -> String {
        let bare = matches!(ty, Type::Grid(size, _) if size.rows > 1);
        self.write(value, ty, if bare { Style::Plain } else { Style::Source })
    }

    fn cell(&self, Cell { col, row }: Cell) -> String {
        match col {
            1..=26 if self.names_cells && row >= 1 => {
                format!("{}{row}", char::from(b'a' + col as u8 - 1))
            }
            _ => format!("({col},{row})"),
        }
    }

    pub fn name_move(&self, made: &Move) -> String {
        let Some(family) = self.families.get(made.family) else {
            return "move".to_owned();
        };
        let args = made
            .args
            .iter()
            .zip(&family.params)
            .map(|(arg, param)| self.write(arg, &param.ty, Style::Source));
        match args.collect::<Vec<_>>() {
            args if args.is_empty() => family.name.clone(),
            args => format!("{}({})", family.name, args.join(",")),
        }
    }
}

fn symbol(code: i64, kind: &Kind) -> &str {
    match (code, kind) {
        (EMPTY, _) => "empty",
        (OUTSIDE, _) => "outside",
        (_, Kind::Named(names)) => names
            .values
            .get(code as usize - 1)
            .map_or("?", String::as_str),
        _ => "filled",
    }
}

impl Program {
    pub fn printer(&self) -> Printer<'_> {
        Printer {
            names_cells: self.names_cells,
            families: &self.families,
        }
    }

    pub fn player_name(&self, player: Player) -> &str {
        &self.players.values[player.index()]
    }

    /// The state as settings, without the mover.
    pub fn describe_fields(&self, state: &State) -> String {
        let fields = self.fields.iter().zip(&state.fields);
        let settings = fields.map(|(field, value)| {
            format!(
                "{}={}",
                field.name,
                self.printer().setting(value, &field.ty)
            )
        });
        settings.collect::<Vec<_>>().join(" ")
    }

    /// The position as settings that lead back to it.
    pub fn describe(&self, state: &State) -> String {
        let fields = self.describe_fields(state);
        if self.impartial {
            fields
        } else {
            format!("{fields} mover={}", self.player_name(state.mover))
                .trim_start()
                .to_owned()
        }
    }
}
