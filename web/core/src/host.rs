//! What the worker lends to the core: a clock, and an ear for progress and faults.

use std::cell::{Cell, OnceCell};

use wasm_bindgen::prelude::wasm_bindgen;
use zug::api::Handle;

/// In milliseconds.
const BETWEEN_REPORTS: f64 = 150.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;

    #[wasm_bindgen(js_namespace = zugHost)]
    fn progress(positions: f64);

    #[wasm_bindgen(js_namespace = zugHost)]
    fn fault(message: &str);
}

thread_local! {
    static WATCHED: OnceCell<Handle> = const { OnceCell::new() };
    static LAST_REPORT: Cell<f64> = const { Cell::new(0.0) };
}

#[wasm_bindgen(start)]
fn start() {
    zug::set_clock(clock);
    // A panic traps, and its words would be lost.
    std::panic::set_hook(Box::new(|panic| fault(&panic.to_string())));
}

pub fn watch(handle: Handle) {
    WATCHED.with(|watched| drop(watched.set(handle)));
}

/// A worker has one thread, so progress is told when the core looks at the clock.
fn clock() -> f64 {
    let time = now();
    if time - LAST_REPORT.get() >= BETWEEN_REPORTS {
        LAST_REPORT.set(time);
        if let Some(positions) = WATCHED.with(|watched| watched.get().map(Handle::positions)) {
            progress(positions as f64);
        }
    }
    time
}
