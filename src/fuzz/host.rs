//! A host with no disk, no terminal and no other programs.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::base::Lang;
use crate::command::{Host, Output, Parting, Process, Stream};

/// Files by path. What a terminal would get is under `None`.
#[derive(Clone, Default)]
pub struct Memory(Rc<RefCell<HashMap<Option<PathBuf>, Vec<u8>>>>);

struct Writer {
    memory: Memory,
    path: Option<PathBuf>,
}

impl Memory {
    pub fn write(&self, path: &str, bytes: &[u8]) {
        self.0
            .borrow_mut()
            .insert(Some(path.into()), bytes.to_vec());
    }

    pub fn take_file(&self, path: &str) -> Vec<u8> {
        self.0
            .borrow_mut()
            .remove(&Some(path.into()))
            .expect("the file was written")
    }

    pub fn take_output(&self) -> String {
        String::from_utf8(self.0.borrow_mut().remove(&None).unwrap_or_default())
            .expect("the output is UTF-8")
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut files = self.memory.0.borrow_mut();
        files.entry(self.path.clone()).or_default().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Output for Writer {
    fn commit(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}

impl Host for Memory {
    fn read(&mut self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let files = self.0.borrow();
        let bytes = files.get(&Some(path.into())).ok_or(ErrorKind::NotFound)?;
        Ok(bytes.iter().copied().take(most as usize).collect())
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.borrow().contains_key(&Some(path.into()))
    }

    fn files_in(&self, _: &Path) -> Option<io::Result<Vec<PathBuf>>> {
        None
    }

    fn output(&mut self, path: Option<&Path>) -> io::Result<Box<dyn Output>> {
        Ok(Box::new(Writer {
            memory: self.clone(),
            path: path.map(Path::to_owned),
        }))
    }

    fn remark(&mut self, text: &str) {
        self.0
            .borrow_mut()
            .entry(None)
            .or_default()
            .extend(text.bytes());
    }

    fn screen(&self, _: Stream) -> Option<usize> {
        Some(80)
    }

    fn wants_color(&self, _: Stream) -> bool {
        false
    }

    fn read_line(&mut self, _: &str) -> io::Result<Option<String>> {
        Ok(None)
    }

    fn spawn(&mut self, _: &[String]) -> io::Result<Box<dyn Process>> {
        Err(ErrorKind::Unsupported.into())
    }

    fn serve_editor(&mut self, _: Option<Lang>) -> io::Result<Parting> {
        Err(ErrorKind::Unsupported.into())
    }

    fn edit(&mut self, _: &Path, _: Option<usize>) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}
