//! `zug lsp`, message by message. `editors/neovim-test.lua` tries it through a real editor.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{ErrorCode, Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

use crate::support::{COUNTDOWN, Sandbox, project, read};

const URI: &str = "file:///a.game";

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    _folder: Sandbox,
}

impl Editor {
    fn start() -> Self {
        let folder = Sandbox::new();
        let mut server = folder
            .command("lsp --stdio")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut editor = Self {
            replies: BufReader::new(server.stdout.take().unwrap()),
            server,
            _folder: folder,
        };
        assert_eq!(
            editor.request("initialize", json!({"capabilities": {}}))["capabilities"]["hoverProvider"],
            true
        );
        editor.notify("initialized", json!({}));
        editor
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params).into());
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap()
    }

    fn try_request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.send(Request::new(1.into(), method.to_owned(), params).into());
        loop {
            if let Message::Response(response) = Message::read(&mut self.replies)
                .unwrap()
                .expect("the server has gone")
            {
                return response.response_result;
            }
        }
    }

    fn types(&mut self, text: &str) {
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": URI, "version": 2}, "contentChanges": [{"text": text}]}),
        );
    }

    /// Gives the diagnostics.
    fn opens(&mut self, text: &str) -> Value {
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": URI, "languageId": "zug", "version": 1, "text": text}}),
        );
        let Ok(Some(Message::Notification(mut notice))) = Message::read(&mut self.replies) else {
            panic!("no diagnostics")
        };
        notice.params["diagnostics"].take()
    }

    fn at(&mut self, method: &str, line: usize, character: usize) -> Value {
        let params = json!({
            "textDocument": {"uri": URI},
            "position": {"line": line, "character": character},
            "options": {"tabSize": 2, "insertSpaces": true},
        });
        self.request(&format!("textDocument/{method}"), params)
    }

    fn quits(mut self) {
        self.request("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

fn range(line: usize, from: usize, to: usize) -> Value {
    json!({"start": {"line": line, "character": from}, "end": {"line": line, "character": to}})
}

#[test]
fn names_have_types_definitions_and_completions() {
    let mut editor = Editor::start();
    let game = "# Камни.\r\nstate куча: 0..9 = 5\r\nmove взять(n in 1..isqrt(куча)) as \"😀{n}\" { куча -= n }\r\nask \"😀\": кучa\r\n";
    let found = editor.opens(game);
    assert_eq!(
        (&found[0]["range"], &found[0]["severity"], &found[1]),
        (&range(3, 10, 14), &json!(1), &Value::Null)
    );
    for (column, text) in [
        (26, "state куча: 0..9 = 5"),
        (26, "Камни"),
        (39, "n: int"),
        (20, "square root"),
        (6, "взять(n: int)"),
        (1, "`when`"),
    ] {
        let hover = editor.at("hover", 2, column);
        assert!(
            hover["contents"]["value"]
                .as_str()
                .is_some_and(|value| value.contains(text)),
            "{column}: {hover}"
        );
    }
    assert_eq!(editor.at("definition", 2, 46)["range"], range(1, 6, 10));
    assert_eq!(editor.at("definition", 2, 53)["range"], range(2, 11, 12));
    let mut offers = |line, column, label: &str| {
        editor
            .at("completion", line, column)
            .as_array()
            .unwrap()
            .iter()
            .any(|item| item["label"] == label)
    };
    assert!(
        offers(2, 46, "куча")
            && offers(2, 46, "n")
            && offers(2, 46, "gcd")
            && offers(3, 12, "winner")
            && !offers(2, 46, "winner")
    );
    editor.quits();
}

#[test]
fn formatting_is_one_edit_or_none() {
    let mut editor = Editor::start();
    editor.opens(&COUNTDOWN.replace(" = ", "="));
    assert_eq!(editor.at("formatting", 0, 0)[0]["newText"], COUNTDOWN);
    editor.types("state s: int = (");
    assert_eq!(editor.at("formatting", 0, 0), Value::Null);
    editor.quits();
}

#[test]
fn formatting_keeps_every_character() {
    let mut editor = Editor::start();
    let tidy = format!("# a\u{a0}b\u{ad}e\u{301}\u{a0}\ngame \"a\u{200b}b\"\n{COUNTDOWN}");
    editor.opens(&tidy.replace(" = ", "=").replace('\n', "\r\n"));
    assert_eq!(editor.at("formatting", 0, 0)[0]["newText"], tidy);
    editor.types(&tidy);
    assert_eq!(editor.at("formatting", 0, 0), json!([]));
    editor.quits();
}

#[test]
fn a_malformed_message_is_refused_and_the_server_goes_on() {
    let mut editor = Editor::start();
    editor.notify("textDocument/didOpen", json!({"textDocument": 7}));
    for (method, code) in [
        ("textDocument/hover", ErrorCode::InvalidParams),
        ("textDocument/rename", ErrorCode::MethodNotFound),
    ] {
        let error = editor.try_request(method, json!({})).unwrap_err();
        assert_eq!(error.code, code as i32);
    }
    assert_eq!(editor.opens(COUNTDOWN), json!([]));
    editor.quits();
}

#[test]
fn half_typed_files_and_endless_constants_do_no_harm() {
    let mut editor = Editor::start();
    let found = editor.opens(&format!(
        "{COUNTDOWN}const c = xor(1..10**18)\nconst d = nowhere\n"
    ));
    assert_eq!(
        [0, 1].map(|index| found[index]["severity"].as_i64()),
        [Some(2), Some(1)],
        "{found}"
    );
    let game = read(&project("games/exams/слова.game"));
    for (end, _) in game.char_indices().step_by(3) {
        editor.types(&game[..end]);
        for method in ["hover", "definition", "completion", "formatting"] {
            editor.at(
                method,
                game[..end].lines().count().saturating_sub(1),
                end % 70,
            );
        }
    }
    editor.quits();
}

#[test]
fn leaving_without_a_shutdown_gives_the_exit_code_1() {
    let mut editor = Editor::start();
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}
