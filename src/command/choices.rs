//! The words for the core's enums on the command line. The core itself knows no clap.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::base::Lang;
use crate::compile::Backend;
use crate::report::{Format, Notation};

impl ValueEnum for Lang {
    fn value_variants<'a>() -> &'a [Self] {
        &[Lang::En, Lang::Ru]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Lang::En => "en",
            Lang::Ru => "ru",
        }))
    }
}

impl ValueEnum for Backend {
    fn value_variants<'a>() -> &'a [Self] {
        &[Backend::Auto, Backend::Interpreter, Backend::Jit]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Backend::Auto => {
                PossibleValue::new("auto").help("Compile them when the job is long enough")
            }
            Backend::Interpreter => PossibleValue::new("interpreter"),
            Backend::Jit => PossibleValue::new("jit"),
        })
    }
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &Format::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Format::Text => "text",
            Format::Json => "json",
            Format::Csv => "csv",
            Format::Dot => "dot",
            Format::Svg => "svg",
            Format::Html => "html",
        }))
    }
}

impl ValueEnum for Notation {
    fn value_variants<'a>() -> &'a [Self] {
        &[Notation::Plain, Notation::Exam]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Notation::Plain => "plain",
            Notation::Exam => "exam",
        }))
    }
}
