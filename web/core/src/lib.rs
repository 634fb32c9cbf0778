//! The page's core: requests in JSON, answered by zug's front-end API.
//!
//! A request holds all that its answer depends on, so a worker may be ended and replaced at any
//! moment. `web/src/core/protocol.ts` has the same types for TypeScript.

#![cfg(target_family = "wasm")]

mod answers;
mod board;
mod classroom;
mod editor;
mod failure;
mod gallery;
mod host;
mod lesson;
mod request;
mod sheets;
mod workshop;

use std::cell::RefCell;

use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;
use zug::api::{FileText, Lang, Lottery};

use failure::Failure;
use request::{Ask, Request};
use workshop::Workshop;

thread_local! {
    static WORKSHOP: RefCell<Workshop> = RefCell::new(Workshop::new());
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome<T> {
    Value(T),
    Failure(Failure),
}

fn json(result: Result<impl Serialize, zug::Error>, lang: Lang) -> serde_json::Result<String> {
    serde_json::to_string(&match result {
        Ok(value) => Outcome::Value(value),
        Err(error) => Outcome::Failure(Failure::of(&error, lang)),
    })
}

/// Answers a request, with an object that has the key `value` or `failure`.
#[wasm_bindgen]
pub fn answer(request: &str) -> Result<String, wasm_bindgen::JsError> {
    let request: Request = serde_json::from_str(request)?;
    WORKSHOP.with_borrow_mut(|shop| {
        shop.prepare(&request);
        Ok(dispatch(shop, request.ask)?)
    })
}

fn dispatch(shop: &mut Workshop, ask: Ask) -> serde_json::Result<String> {
    let lang = shop.lang;
    match ask {
        Ask::Gallery => json(Ok(gallery::games()), lang),
        Ask::Cover { name } => json(gallery::cover(shop, &name), lang),
        Ask::Board { game, ply } => json(board::board(shop, &game, ply), lang),
        Ask::Reply { game, seed } => json(board::reply(shop, &game, seed), lang),
        Ask::Review { game } => json(board::review(shop, &game), lang),
        Ask::Solve { game, detail } => json(answers::solve(shop, &game, detail), lang),
        Ask::Questions { game } => json(answers::questions(shop, &game), lang),
        Ask::Expects { game } => json(answers::expects(shop, &game), lang),
        Ask::Claims { game } => json(answers::claims(shop, &game), lang),
        Ask::Line {
            game,
            line,
            columns,
        } => json(answers::line(shop, &game, &line, columns), lang),
        Ask::Map { game, axes, query } => json(sheets::map(shop, &game, &axes, &query), lang),
        Ask::Strategy { game, targets } => json(sheets::strategy(shop, &game, targets), lang),
        Ask::WholeStrategy { game, targets } => {
            json(sheets::whole_strategy(shop, &game, targets), lang)
        }
        Ask::Problem { problem } => json(classroom::problem(&problem, lang), lang),
        Ask::Wording { game } => json(classroom::wording(shop, &game), lang),
        Ask::Variants {
            game,
            sweep,
            count,
            seed,
        } => json(
            classroom::variants(shop, &game, &sweep, &Lottery::new(count, seed)),
            lang,
        ),
        Ask::Marks { game, key, answers } => {
            json(classroom::marks(shop, &game, &key, &answers), lang)
        }
        Ask::Heaps { game } => json(lesson::heaps(shop, &game), lang),
        Ask::ExamMap { game, axes } => json(sheets::exam_map(shop, &game, &axes), lang),
        Ask::Reasons { game, axes } => json(lesson::reasons(shop, &game, &axes), lang),
        Ask::JudgeTree { game, moves } => json(lesson::judge_tree(shop, &game, &moves), lang),
        Ask::Tree { game, depth } => json(sheets::tree(shop, &game, depth), lang),
        Ask::Colours { rules } => json(Ok(editor::colours(&rules)), lang),
        Ask::Remarks { file } => json(Ok(file.document(lang).remarks()), lang),
        Ask::Completions { file, cursor } => {
            json(Ok(file.document(lang).completions(cursor)), lang)
        }
        Ask::Hover { file, cursor } => json(Ok(file.document(lang).hover(cursor)), lang),
        Ask::Format { file } => json(Ok(file.document(lang).formatted()), lang),
    }
}

/// The text of a file that a person has opened, in the same form as an answer.
#[wasm_bindgen]
pub fn decode(name: &str, bytes: &[u8], lang: &str) -> Result<String, wasm_bindgen::JsError> {
    let lang = Lang::named(lang);
    let read = FileText::read(name, bytes).map(|file| editor::Opened::of(file, lang));
    Ok(json(read, lang)?)
}
