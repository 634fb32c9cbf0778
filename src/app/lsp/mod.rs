//! The language server: the protocol's messages, and the open files.

mod document;
mod insight;
mod positions;

use std::collections::{BTreeSet, HashMap};
use std::io;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value as Json, json};

use crate::base::{Budget, Lang};
use crate::command::Parting;
use document::Document;

struct Server<'a> {
    budget: &'a Budget,
    lang: Lang,
    documents: HashMap<String, Document>,
    /// The files whose diagnostics are out of date.
    changed: BTreeSet<String>,
}

/// Serves an editor on standard input and output, until it says to exit.
pub fn serve(budget: &Budget, lang: Option<Lang>) -> io::Result<Parting> {
    let (connection, threads) = Connection::stdio();
    let (id, params) = connection.initialize_start().map_err(io::Error::other)?;
    let capabilities = json!({
        "textDocumentSync": {"openClose": true, "change": WHOLE_TEXT},
        "hoverProvider": true,
        "completionProvider": {},
        "definitionProvider": true,
        "documentFormattingProvider": true,
    });
    let about = json!({"capabilities": capabilities, "serverInfo": {"name": "zug", "version": env!("CARGO_PKG_VERSION")}});
    connection
        .initialize_finish(id, about)
        .map_err(io::Error::other)?;
    let lang = lang
        .or(params["locale"].as_str().map(Lang::named))
        .unwrap_or_default();
    let parting = Server {
        budget,
        lang,
        documents: HashMap::new(),
        changed: BTreeSet::new(),
    }
    .run(&connection)?;
    drop(connection);
    threads.join().map(|()| parting)
}

/// The protocol's number for sending the whole file after each change.
const WHOLE_TEXT: u8 = 1;

/// A file is checked once its typist has paused for this long.
const PAUSE: std::time::Duration = std::time::Duration::from_millis(30);

impl Server<'_> {
    fn run(&mut self, connection: &Connection) -> io::Result<Parting> {
        let mut parting = Parting::Abrupt;
        let send = |message: Message| {
            connection
                .sender
                .send(message)
                .map_err(|_| io::Error::from(io::ErrorKind::BrokenPipe))
        };
        loop {
            let waiting = connection.receiver.recv_timeout(PAUSE).ok();
            if waiting.is_none() {
                std::mem::take(&mut self.changed)
                    .into_iter()
                    .try_for_each(|uri| send(self.publish(&uri).into()))?;
            }
            match waiting.or_else(|| connection.receiver.recv().ok()) {
                Some(Message::Request(Request { id, method, .. }))
                    if parting == Parting::Agreed =>
                {
                    send(Response::new_err(id, ErrorCode::InvalidRequest as i32, method).into())?
                }
                Some(Message::Request(Request { id, method, .. })) if method == "shutdown" => {
                    parting = Parting::Agreed;
                    self.changed.clear();
                    send(Response::new_ok(id, ()).into())?;
                }

                Some(Message::Request(request)) => send(self.answer(request).into())?,
                Some(Message::Notification(notice)) => self.hear(notice),
                Some(Message::Response(_)) => {}
                // The transport reads nothing after `exit`.
                None => return Ok(parting),
            }
        }
    }

    fn hear(&mut self, Notification { method, params }: Notification) {
        let Some(uri) = params["textDocument"]["uri"].as_str() else {
            return;
        };
        let text = match method.as_str() {
            "textDocument/didOpen" => params["textDocument"]["text"].as_str(),
            "textDocument/didChange" => params["contentChanges"]
                .as_array()
                .and_then(|changes| changes.last()?["text"].as_str()),
            "textDocument/didClose" => None,
            _ => return,
        };
        match text {
            Some(text) => {
                _ = self.documents.insert(
                    uri.to_owned(),
                    Document::new(uri, text, self.budget, self.lang),
                )
            }
            None => _ = self.documents.remove(uri),
        }
        self.changed.insert(uri.to_owned());
    }

    fn publish(&self, uri: &str) -> Notification {
        let diagnostics = self
            .documents
            .get(uri)
            .map(Document::diagnostics)
            .unwrap_or_default();
        Notification::new(
            "textDocument/publishDiagnostics".to_owned(),
            json!({"uri": uri, "diagnostics": diagnostics}),
        )
    }

    fn answer(&self, Request { id, method, params }: Request) -> Response {
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let document = self.documents.get(uri);
        let place =
            document.map(|document| (document, document.positions.offset(&params["position"])));
        let result: Option<Json> = match method.as_str() {
            "textDocument/hover" => place.and_then(|(document, offset)| document.hover(offset)),
            "textDocument/completion" => {
                place.map(|(document, offset)| document.completions(offset).into())
            }
            "textDocument/definition" => place.and_then(|(document, offset)| {
                Some(json!({"uri": uri, "range": document.definition(offset)?}))
            }),
            "textDocument/formatting" => document.and_then(Document::formatting),
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, method),
        };
        Response::new_ok(id, result)
    }
}
