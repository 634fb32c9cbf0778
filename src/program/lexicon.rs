//! A long constant list of lists, such as words, indexed by how they begin.

use super::Value;

#[derive(Debug)]
pub struct Lexicon {
    words: Value,
    /// The places of the words, in the order of a dictionary.
    sorted: Vec<usize>,
}

impl Lexicon {
    pub fn new(words: &Value) -> Self {
        let mut sorted: Vec<usize> = (0..words.items().len()).collect();
        sorted.sort_by_key(|&place| words.items()[place].items());
        Self {
            words: words.clone(),
            sorted,
        }
    }

    /// The words that begin with the prefix, in the order of the list. A query's `none` begins none.
    pub fn starting_with(&self, prefix: &Value) -> Value {
        if prefix.is_none() {
            return Value::list([]);
        }
        let words = self.words.items();
        let prefix = prefix.items();
        let first = self
            .sorted
            .partition_point(|&place| words[place].items() < prefix);
        let later = self.sorted[first..].iter().copied();
        let mut places: Vec<usize> = later
            .take_while(|&place| words[place].items().starts_with(prefix))
            .collect();
        places.sort_unstable();
        Value::list(places.into_iter().map(|place| words[place].clone()))
    }
}
