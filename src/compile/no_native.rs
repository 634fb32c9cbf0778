//! Stands in for the compiler in a build without the `jit` feature: nothing is ever compiled.

use super::entry::{Entry, Refusal, Room, Unit};
use crate::base::{Budget, Text, text};
use crate::game::{Brood, Children, Ending, Outlook};

pub enum Function {}

impl Function {
    pub fn compile(_: Unit, _: Entry, _: Room, _: usize) -> Result<Self, Refusal> {
        Err(Refusal::Unable)
    }

    pub fn is_crowded(&self) -> bool {
        match *self {}
    }

    pub fn obstacle() -> Text {
        text!("this zug was built without the compiler")
    }

    pub fn expand(&self, _: &[u64], _: &mut Children, _: &Budget) -> Option<Option<Ending>> {
        match *self {}
    }

    pub fn ending(&self, _: &[u64], _: &mut Children, _: &Budget) -> Option<Option<Ending>> {
        match *self {}
    }

    pub fn expand_some(&self, _: &[u64], _: &mut Brood, _: &Budget) {
        match *self {}
    }

    pub fn look_ahead(&self, _: &[u64], _: &mut Children, _: &Budget, _: impl FnMut(Outlook)) {
        match *self {}
    }

    pub fn estimate(&self, _: &[u64], _: &Budget) -> Option<i64> {
        match *self {}
    }

    pub fn image(&self, _: &[u64], _: &mut [u64], _: &Budget) -> Option<()> {
        match *self {}
    }
}
