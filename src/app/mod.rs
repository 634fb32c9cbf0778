//! The program itself: arguments, the terminal, files and exit codes.

mod editor;
mod lookup;
mod lsp;
mod output;
mod process;
mod progress;
mod repl;
mod signals;
mod system;

use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use clap::Parser;
use clap::error::ErrorKind;

use crate::base::{Budget, Lang, result_of, spawn_deep};
use crate::command::{
    Cli, ColorChoice, Host, Session, Status, Stream, rejoin_quoted, translated_help, usage_error,
};
use crate::report::{Look, render_diagnostic};

use system::System;

/// Runs the `zug` command with the arguments of this process.
pub fn main() -> ExitCode {
    ExitCode::from(main_with(std::env::args_os().collect()))
}

/// Runs the `zug` command, and gives its exit code. The first argument is the program's name. It
/// takes over the signals and the terminal, so the process must end with it.
pub fn main_with(args: Vec<OsString>) -> u8 {
    let mut cli = match Cli::try_parse_from(rejoin_quoted(args.iter().cloned())) {
        Ok(cli) => cli,
        Err(help) if !help.use_stderr() => return print_help(&help, &args).exit_code(),
        Err(error) => return refuse(&error, &args).exit_code(),
    };
    cli.flags.lang = cli.flags.lang.or_else(lang_of_environment);
    let status = std::thread::scope(|scope| match spawn_deep(scope, || run(&cli)) {
        Some(thread) => result_of(thread),
        None => run(&cli),
    });
    if status == Status::Interrupted {
        signals::note_ctrl_c();
    }
    signals::die_if_signalled();
    // Where the process isn't a Rust program, nothing else would.
    _ = std::io::stdout().flush();
    status.exit_code()
}

/// The locale counts only on a terminal, so that a script reads the same wherever it runs.
fn lang_of_environment() -> Option<Lang> {
    let locale = || {
        std::io::stdout()
            .is_terminal()
            .then(sys_locale::get_locale)?
    };
    let named = std::env::var("ZUG_LANG")
        .ok()
        .filter(|name| !name.is_empty());
    Some(Lang::named(&named.or_else(locale)?))
}

/// The flags couldn't be read, so the language is looked for among the bare words.
fn lang_among(args: &[OsString]) -> Lang {
    let words: Vec<_> = args.iter().map(|word| word.to_string_lossy()).collect();
    // Joined so, `--lang ru` and `--lang=ru` look alike.
    let named = words.join("=").split("--lang=").nth(1).map(Lang::named);
    named.or_else(lang_of_environment).unwrap_or_default()
}

fn print_help(help: &clap::Error, args: &[OsString]) -> Status {
    let lang = lang_among(args);
    let printed = if lang == Lang::En || help.kind() == ErrorKind::DisplayVersion {
        help.print()
    } else {
        let words = args.iter().skip(1).filter_map(|word| word.to_str());
        writeln!(
            std::io::stdout(),
            "{}",
            translated_help(words, lang).join("\n")
        )
    };
    match printed {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Status::Invalid,
        _ => Status::Answered,
    }
}

fn refuse(error: &clap::Error, args: &[OsString]) -> Status {
    let look = Look {
        lang: lang_among(args),
        ..Look::default()
    };
    let message = render_diagnostic(&usage_error(error), look);
    _ = write!(progress::stderr(), "{message}");
    Status::Invalid
}

fn run(cli: &Cli) -> Status {
    let Cli {
        command,
        words,
        flags,
    } = cli;
    let budget = Budget::for_process(flags.limits());
    signals::watch(&budget);
    let mut system = System::new(&budget);
    let color = match flags.color {
        Some(ColorChoice::Always) => true,
        Some(ColorChoice::Never) => false,
        Some(ColorChoice::Auto) | None => system.wants_color(Stream::Remarks),
    };
    let look = Look {
        lang: flags.lang.unwrap_or_default(),
        color,
        screen: system.screen(Stream::Remarks),
        ..Look::default()
    };
    progress::show(&budget, look);
    let mut session = Session::new(flags.clone(), &budget);
    let mut status = match command {
        Some(command) => progress::during(|| session.run(command, &mut system)),
        None if std::io::stdin().is_terminal() => {
            repl::converse(&mut session, words, &mut system, look)
        }
        None => repl::run_script(&mut session, words, &mut system, look),
    };
    if command.is_none() {
        status = status.max(progress::during(|| session.close(&mut system)));
    }
    // Giving the tables back page by page takes longer than leaving them to the system.
    std::mem::forget(session);
    status
}
