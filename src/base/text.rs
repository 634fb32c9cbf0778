//! Messages for people. The English wording is the key into the Russian catalogue.
//!
//! In a template `{name}` is an argument, and `{n|move|moves}` picks the plural form for the
//! number `n`: two forms in English, three in Russian. `{^name}` starts a sentence, and
//! `{n:первый,второй,-й}` is an ordinal: the n-th word, or the number with the last as its ending.
//! Other braces are plain text.

use std::fmt::Display;
use std::sync::LazyLock;
use std::time::Duration;

use polib::po_file;
use rustc_hash::FxHashMap;

/// The language that people are spoken to in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lang {
    /// English.
    #[default]
    En,
    /// Russian.
    Ru,
}

/// A message that has not yet been put into a language.
#[derive(Clone, Debug, PartialEq)]
pub enum Text {
    Verbatim(String),
    /// Numbers with their units, such as `1.5 GiB` or `1m 30s`.
    Measure(String),
    Template(&'static str, Vec<(&'static str, Text)>),
    Joined(Vec<Text>, &'static str),
}

/// `text!("{name} has {n} {n|move|moves}", name, n = moves.len())`
macro_rules! text {
    (@value $name:ident) => { $crate::base::ToText::to_text(&$name) };
    (@value $name:ident $value:expr) => { $crate::base::ToText::to_text(&$value) };
    ($template:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::base::Text::Template(
            $template,
            vec![$((stringify!($name), $crate::base::text!(@value $name $($value)?))),*],
        )
    };
}
pub(crate) use text;

/// What may stand in a message.
pub trait ToText {
    fn to_text(&self) -> Text;
}

impl<T: Display + ?Sized> ToText for T {
    fn to_text(&self) -> Text {
        Text::Verbatim(self.to_string())
    }
}

impl ToText for Text {
    fn to_text(&self) -> Text {
        self.clone()
    }
}

/// Each is read when it is first needed, so English pays nothing for it.
type Catalogue = LazyLock<FxHashMap<String, String>>;

static MESSAGES: Catalogue = LazyLock::new(|| read(include_str!("../../locales/ru.po")));
static HELP: Catalogue = LazyLock::new(|| read(include_str!("../../locales/help.ru.po")));
static GAMES: Catalogue = LazyLock::new(|| read(include_str!("../../locales/games.ru.po")));

const RUSSIAN_UNITS: [(&str, &str); 12] = [
    ("B", "Б"),
    ("KiB", "КиБ"),
    ("MiB", "МиБ"),
    ("GiB", "ГиБ"),
    ("TiB", "ТиБ"),
    ("ns", "нс"),
    ("us", "мкс"),
    ("ms", "мс"),
    ("s", "с"),
    ("m", "мин"),
    ("h", "ч"),
    ("days", "сут"),
];

fn read(file: &str) -> FxHashMap<String, String> {
    // The tests read the same file. Were it broken, English would still say what went wrong.
    let Ok(catalogue) = po_file::parse_from_reader(file.as_bytes()) else {
        return FxHashMap::default();
    };
    catalogue
        .messages()
        .filter(|entry| entry.is_translated())
        .filter_map(|entry| Some((entry.msgid().to_owned(), entry.msgstr().ok()?.to_owned())))
        .collect()
}

impl Lang {
    /// For a locale such as `ru_RU`. English stands in for all others.
    pub fn named(locale: &str) -> Self {
        if locale.to_lowercase().starts_with("ru") {
            Lang::Ru
        } else {
            Lang::En
        }
    }

    /// The wording of a fixed English text in this language.
    pub(crate) fn translate(self, english: &str) -> &str {
        self.look_up(&MESSAGES, english)
    }

    /// The same for a line of `--help`.
    pub(crate) fn translate_help(self, english: &str) -> &str {
        self.look_up(&HELP, english)
    }

    /// A bundled game's title or rules in this language. Any other text stays as it is.
    pub fn describe(self, english: &str) -> &str {
        self.look_up(&GAMES, english)
    }

    fn look_up<'a>(self, catalogue: &'static Catalogue, english: &'a str) -> &'a str {
        match self {
            Lang::En => english,
            Lang::Ru => catalogue.get(english).map_or(english, String::as_str),
        }
    }
}

impl Text {
    pub fn of_bytes(bytes: u64) -> Self {
        Text::Measure(bytesize::ByteSize(bytes).to_string())
    }

    pub fn of_time(time: Duration) -> Self {
        Text::Measure(humantime::format_duration(time).to_string())
    }

    pub fn english(&self) -> String {
        self.render(Lang::En)
    }

    pub fn render(&self, lang: Lang) -> String {
        match self {
            Text::Verbatim(text) => text.clone(),
            Text::Measure(text) if lang == Lang::Ru => in_russian_units(text),
            Text::Measure(text) => text.clone(),
            Text::Joined(parts, glue) => parts
                .iter()
                .map(|part| part.render(lang))
                .collect::<Vec<_>>()
                .join(glue),
            Text::Template(template, args) => fill_template(lang.translate(template), args, lang),
        }
    }
}

fn in_russian_units(measure: &str) -> String {
    let mut words = Vec::new();
    for word in measure.split(' ') {
        let unit = word.trim_start_matches(|sign: char| !sign.is_alphabetic());
        words.push(word[..word.len() - unit.len()].replace('.', ","));
        let known = RUSSIAN_UNITS.iter().find(|(english, _)| *english == unit);
        words.push(known.map_or(unit, |(_, russian)| russian).to_owned());
    }
    words.retain(|word| !word.is_empty());
    words.join(" ")
}

fn fill_template(template: &str, args: &[(&str, Text)], lang: Lang) -> String {
    let mut pieces = template.split('{');
    let mut out = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        if let Some((hole, rest)) = piece.split_once('}')
            && let Some(filled) = fill(hole, args, lang)
        {
            out.push_str(&filled);
            out.push_str(rest);
        } else {
            out.push('{');
            out.push_str(piece);
        }
    }
    out
}

/// What stands for a hole; `None` if there is no such argument.
fn fill(hole: &str, args: &[(&str, Text)], lang: Lang) -> Option<String> {
    let argument = |name: &str| Some(&args.iter().find(|(key, _)| *key == name)?.1);
    if let Some(name) = hole.strip_prefix('^') {
        return Some(match argument(name)? {
            // A name keeps its spelling.
            Text::Verbatim(name) => name.clone(),
            words => capitalised(&words.render(lang)),
        });
    }
    if let Some((name, words)) = hole.split_once(':') {
        return ordinal(&argument(name)?.render(lang), words);
    }
    let mut parts = hole.split('|');
    let value = argument(parts.next()?)?.render(lang);
    let forms: Vec<&str> = parts.collect();
    if forms.is_empty() {
        return Some(value);
    }
    let n: u128 = value.trim_start_matches('-').parse().unwrap_or(0);
    // The forms tell the rule, since an untranslated message has English ones in any language.
    let form = match forms[..] {
        [one, few, many] => match (n % 10, n % 100) {
            (_, 11..=14) => many,
            (1, _) => one,
            (2..=4, _) => few,
            _ => many,
        },
        _ => forms.get(usize::from(n != 1))?,
    };
    Some(form.to_owned())
}

fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

fn ordinal(number: &str, words: &str) -> Option<String> {
    let (words, ending) = words.rsplit_once(',')?;
    let place = number.parse::<usize>().ok().and_then(|n| n.checked_sub(1));
    Some(match place.and_then(|place| words.split(',').nth(place)) {
        Some(word) => word.to_owned(),
        None => format!("{number}{ending}"),
    })
}

/// The first few items with commas between them, and a note of how many more there are.
pub fn listing<T: Display>(items: impl IntoIterator<Item = T>) -> Text {
    /// About three lines of short names.
    const SHOWN: usize = 30;
    let mut items = items.into_iter();
    let list = items
        .by_ref()
        .take(SHOWN)
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ");
    match items.count() {
        0 => list.to_text(),
        more => text!("{list} and {more} more", list, more),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plural_forms_follow_the_number() {
        let form = |hole, n: i64| fill(hole, &[("n", n.to_text())], Lang::En).unwrap();
        assert_eq!(
            [1, 2, 21].map(|n| form("n|ply|plies", n)),
            ["ply", "plies", "plies"]
        );
        let russian = [1, 3, 5, 11, 21, 112, 0].map(|n| form("n|ход|хода|ходов", n));
        assert_eq!(
            russian,
            ["ход", "хода", "ходов", "ходов", "ход", "ходов", "ходов"]
        );
    }

    #[test]
    fn an_ordinal_is_a_word_or_a_number_with_an_ending() {
        let form = |n: i64| fill("n:первым,вторым,-м", &[("n", n.to_text())], Lang::Ru).unwrap();
        assert_eq!([0, 1, 2, 3].map(form), ["0-м", "первым", "вторым", "3-м"]);
    }

    #[test]
    fn russian_measures_have_a_comma_and_their_own_units() {
        assert_eq!(Text::of_bytes(3 << 29).render(Lang::Ru), "1,5 ГиБ");
        assert_eq!(
            Text::of_time(Duration::from_secs(90)).render(Lang::Ru),
            "1 мин 30 с"
        );
    }

    #[test]
    fn braces_that_name_no_argument_stay() {
        let message = Text::Template("move {name} { s += 1 }", vec![("name", "{name}".to_text())]);
        assert_eq!(message.english(), "move {name} { s += 1 }");
    }
}
