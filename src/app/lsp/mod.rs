//! The language server: the protocol's messages, and the open files.

mod protocol;

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    self, DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Notification as _,
    PublishDiagnostics,
};
use lsp_types::request::{
    self, Completion, Formatting, GotoDefinition, HoverRequest, Request as _, Shutdown,
};
use lsp_types::{
    CompletionOptions, InitializeResult, Location, OneOf, PublishDiagnosticsParams,
    ServerCapabilities, ServerInfo, TextDocumentPositionParams, TextDocumentSyncKind,
    TextDocumentSyncOptions, TextEdit, Uri,
};

use crate::api::editor::{Cursor, Document};
use crate::base::{Budget, Lang, text};
use crate::command::Parting;

/// A file is checked once its typist has paused for this long.
const PAUSE: Duration = Duration::from_millis(30);

struct Server<'a> {
    connection: Connection,
    budget: &'a Budget,
    lang: Lang,
    /// By the text of their URIs.
    documents: HashMap<String, Document>,
    /// The files whose diagnostics are out of date, by the same keys.
    changed: BTreeMap<String, Uri>,
}

/// Serves an editor on standard input and output, until it says to exit.
pub fn serve(budget: &Budget, lang: Option<Lang>) -> io::Result<Parting> {
    let (connection, threads) = Connection::stdio();
    let (id, params) = connection.initialize_start().map_err(io::Error::other)?;
    connection
        .initialize_finish(id, serde_json::to_value(about())?)
        .map_err(io::Error::other)?;
    // Only this field is read, so that no capability of a newer editor can fail the handshake.
    let editors_lang = params["locale"].as_str().map(Lang::named);
    let server = Server {
        connection,
        budget,
        lang: lang.or(editors_lang).unwrap_or_default(),
        documents: HashMap::new(),
        changed: BTreeMap::new(),
    };
    let parting = server.run()?;
    threads.join()?;
    Ok(parting)
}

fn about() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        ..TextDocumentSyncOptions::default()
    };
    InitializeResult {
        capabilities: ServerCapabilities {
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            completion_provider: Some(CompletionOptions::default()),
            definition_provider: Some(OneOf::Left(true)),
            document_formatting_provider: Some(OneOf::Left(true)),
            ..ServerCapabilities::default()
        },
        server_info: Some(ServerInfo {
            name: "zug".to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        }),
    }
}

fn refusal(request: Request, code: ErrorCode) -> Response {
    Response::new_err(request.id, code as i32, request.method)
}

fn respond<R: request::Request>(
    request: Request,
    answer: impl FnOnce(R::Params) -> R::Result,
) -> Response {
    match serde_json::from_value(request.params) {
        Ok(params) => Response::new_ok(request.id, answer(params)),
        Err(error) => Response::new_err(
            request.id,
            ErrorCode::InvalidParams as i32,
            error.to_string(),
        ),
    }
}

fn params_of<N: notification::Notification>(notice: Notification) -> serde_json::Result<N::Params> {
    serde_json::from_value(notice.params)
}

impl Server<'_> {
    /// Ends by dropping the connection, which lets its threads end.
    fn run(mut self) -> io::Result<Parting> {
        let mut parting = Parting::Abrupt;
        // The transport reads nothing after `exit`.
        while let Some(message) = self.next_message()? {
            match message {
                Message::Request(request) if parting == Parting::Agreed => {
                    self.send(refusal(request, ErrorCode::InvalidRequest))?;
                }
                Message::Request(request) if request.method == Shutdown::METHOD => {
                    parting = Parting::Agreed;
                    self.changed.clear();
                    self.send(Response::new_ok(request.id, ()))?;
                }
                Message::Request(request) => self.send(self.answer(request))?,
                Message::Notification(notice) => {
                    let method = notice.method.clone();
                    if let Err(error) = self.hear(notice) {
                        // A notification can't be answered, but editors log this stream.
                        _ = writeln!(io::stderr(), "{method}: {error}");
                    }
                }
                Message::Response(_) => {}
            }
        }
        Ok(parting)
    }

    /// Publishes diagnostics if the message is slow in coming.
    fn next_message(&mut self) -> io::Result<Option<Message>> {
        if let Ok(message) = self.connection.receiver.recv_timeout(PAUSE) {
            return Ok(Some(message));
        }
        for uri in std::mem::take(&mut self.changed).into_values() {
            self.publish(uri)?;
        }
        Ok(self.connection.receiver.recv().ok())
    }

    fn send(&self, message: impl Into<Message>) -> io::Result<()> {
        let sent = self.connection.sender.send(message.into());
        sent.map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn hear(&mut self, notice: Notification) -> serde_json::Result<()> {
        match notice.method.as_str() {
            DidOpenTextDocument::METHOD => {
                let file = params_of::<DidOpenTextDocument>(notice)?.text_document;
                self.update(file.uri, Some(&file.text));
            }
            DidChangeTextDocument::METHOD => {
                let params = params_of::<DidChangeTextDocument>(notice)?;
                // Each change is the whole file.
                if let Some(last) = params.content_changes.last() {
                    self.update(params.text_document.uri, Some(&last.text));
                }
            }
            DidCloseTextDocument::METHOD => {
                let file = params_of::<DidCloseTextDocument>(notice)?.text_document;
                self.update(file.uri, None);
            }
            _ => {}
        }
        Ok(())
    }

    /// A file that was closed has no text.
    fn update(&mut self, uri: Uri, text: Option<&str>) {
        let key = uri.as_str().to_owned();
        if let Some(text) = text {
            let document = Document::under(self.budget, &self.name_of(&key), text, self.lang);
            self.documents.insert(key.clone(), document);
        } else {
            self.documents.remove(&key);
        }
        self.changed.insert(key, uri);
    }

    fn name_of(&self, uri: &str) -> String {
        match uri.rsplit('/').next() {
            Some(name) if !name.contains('%') => name.to_owned(),
            _ => text!("the file").render(self.lang),
        }
    }

    fn document(&self, uri: &Uri) -> Option<&Document> {
        self.documents.get(uri.as_str())
    }

    /// The file that the cursor is in, and its place there.
    fn place(&self, cursor: &TextDocumentPositionParams) -> Option<(&Document, Cursor)> {
        let document = self.document(&cursor.text_document.uri)?;
        Some((document, protocol::cursor(cursor.position)))
    }

    fn publish(&self, uri: Uri) -> io::Result<()> {
        let remarks = self.document(&uri).map(Document::remarks);
        let diagnostics = remarks.into_iter().flatten().map(protocol::diagnostic);
        let params = PublishDiagnosticsParams::new(uri, diagnostics.collect(), None);
        self.send(Notification::new(
            PublishDiagnostics::METHOD.to_owned(),
            params,
        ))
    }

    fn answer(&self, request: Request) -> Response {
        match request.method.as_str() {
            HoverRequest::METHOD => respond::<HoverRequest>(request, |params| {
                let (document, place) = self.place(&params.text_document_position_params)?;
                document.hover(place).map(protocol::hover)
            }),
            Completion::METHOD => respond::<Completion>(request, |params| {
                let (document, place) = self.place(&params.text_document_position)?;
                let offers = document.completions(place).into_iter();
                Some(Vec::from_iter(offers.map(protocol::completion)).into())
            }),
            GotoDefinition::METHOD => respond::<GotoDefinition>(request, |params| {
                let cursor = params.text_document_position_params;
                let (document, place) = self.place(&cursor)?;
                let range = protocol::range(document.definition(place)?);
                Some(Location::new(cursor.text_document.uri, range).into())
            }),
            Formatting::METHOD => respond::<Formatting>(request, |params| {
                let document = self.document(&params.text_document.uri)?;
                let formatted = document.formatted()?;
                if document.reads_as(&formatted) {
                    return Some(Vec::new());
                }
                Some(vec![TextEdit::new(
                    protocol::range(document.whole()),
                    formatted,
                )])
            }),
            _ => refusal(request, ErrorCode::MethodNotFound),
        }
    }
}
