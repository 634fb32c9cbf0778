//! There is no disk.

use std::io;

pub enum Depot {}

impl Depot {
    pub fn are_any_left() -> bool {
        false
    }

    pub fn is_left(_name: &str) -> bool {
        false
    }

    pub fn place(_name: &str) -> Option<String> {
        None
    }

    pub fn open(_name: &str) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn unlisted() -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn unlist(&mut self) {
        match *self {}
    }

    pub fn notes(&self) -> Option<Vec<u8>> {
        match *self {}
    }

    pub fn set_notes(&self, _notes: &[u8]) -> io::Result<()> {
        match *self {}
    }

    pub fn read(&self, _at: u64, _bytes: &mut [u8]) -> io::Result<()> {
        match *self {}
    }

    pub fn write(&self, _at: u64, _bytes: &[u8]) -> io::Result<()> {
        match *self {}
    }
}
