//! A WebAssembly module over the public API, for `core.test.mjs` to drive.
//!
//! Only numbers cross the boundary, and text goes a byte at a time, so neither side reads the
//! other's memory. Rust has every export and import marked `unsafe`; there is no unsafe block.

#![cfg(target_family = "wasm")]

use std::cell::RefCell;
use std::time::Duration;

use zug::{Error, Game, Limits};

#[link(wasm_import_module = "host")]
// SAFETY: the engine checks the types of imports, and these take and give only numbers.
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    /// The next byte of the call's argument, or -1 at its end.
    safe fn read_byte() -> i32;
    safe fn write_byte(byte: u32);
}

thread_local! {
    static GAME: RefCell<Option<Game>> = const { RefCell::new(None) };
}

#[repr(u32)]
enum Status {
    Answered,
    Failed,
    Stopped,
}

fn argument() -> String {
    let bytes: Vec<u8> = std::iter::from_fn(|| u8::try_from(read_byte()).ok()).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

fn reply(result: Result<String, Error>) -> Status {
    let (status, text) = match result {
        Ok(answer) => (Status::Answered, answer),
        Err(error) if error.is_limit() => (Status::Stopped, error.to_string()),
        Err(error) => (Status::Failed, error.to_string()),
    };
    for byte in text.bytes() {
        write_byte(byte.into());
    }
    status
}

fn with_game(work: impl FnOnce(&mut Game) -> Result<String, Error>) -> Status {
    reply(GAME.with_borrow_mut(|game| match game {
        Some(game) => work(game),
        None => Err(Error::new("no game is loaded")),
    }))
}

// SAFETY, for each export: nothing else in the module has a name that starts with `zug_`.

#[unsafe(no_mangle)]
extern "C" fn zug_set_clock() {
    zug::set_clock(|| milliseconds());
}

#[unsafe(no_mangle)]
extern "C" fn zug_load() -> Status {
    GAME.set(None);
    reply(Game::load(&argument()).map(|game| {
        GAME.set(Some(game));
        String::new()
    }))
}

/// A limit of 0 is the default one.
#[unsafe(no_mangle)]
extern "C" fn zug_limit(milliseconds: u32, mebibytes: u32) -> Status {
    let mut limits = Limits::default();
    limits.time = (milliseconds > 0).then(|| Duration::from_millis(milliseconds.into()));
    limits.memory = (mebibytes > 0).then(|| u64::from(mebibytes) << 20);
    // More than there can be.
    limits.threads = Some(4);
    with_game(|game| {
        game.limit(limits);
        Ok(String::new())
    })
}

#[unsafe(no_mangle)]
extern "C" fn zug_set() -> Status {
    with_game(|game| game.set(&argument()).map(|()| String::new()))
}

#[unsafe(no_mangle)]
extern "C" fn zug_ask() -> Status {
    with_game(|game| Ok(game.ask(&argument())?.to_string()))
}
