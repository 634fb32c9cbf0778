//! The parser that pest makes of `grammar/game.pest`.

#[derive(pest_derive::Parser)]
#[grammar = "grammar/game.pest"]
pub struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// The pairs inside `pair`, without the punctuation.
pub fn parts(pair: Pair<'_>) -> std::iter::Peekable<impl Iterator<Item = Pair<'_>>> {
    use Rule::*;
    let matters = |part: &Pair| {
        !matches!(
            part.as_rule(),
            in_word
                | if_word
                | else_word
                | for_word
                | when_word
                | as_word
                | of_word
                | within_word
                | comma
                | colon
                | open_paren
                | close_paren
                | open_bracket
                | close_bracket
                | open_brace
                | close_brace
        )
    };
    pair.into_inner().filter(matters).peekable()
}
