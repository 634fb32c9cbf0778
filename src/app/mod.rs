//! The program itself: arguments, the terminal, files and exit codes.

mod editor;
mod process;
mod progress;
mod system;

use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use crate::base::{Budget, Lang, decode, spawn_deep};
use crate::command::{ColorChoice, Command, Flags, Host, Next, Session, Status, Stream};
use crate::report::{Look, render_diagnostic};
use crate::syntax::is_unfinished;
use system::System;

/// Write a game's rules in a .game file; get who wins, how, and why
#[derive(Parser)]
#[command(name = "zug", version, override_usage = "zug [GAME] [SETTING…]    opens the REPL\n       zug COMMAND …")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// For the REPL: a file or a bundled game, then settings
    #[arg(value_name = "GAME SETTING")]
    words: Vec<String>,
    #[command(flatten)]
    flags: Flags,
}

/// Runs the `zug` command with the arguments of this process.
pub fn main() -> ExitCode {
    let mut cli = Cli::parse();
    let from_environment = std::env::var("ZUG_LANG").is_ok_and(|lang| lang.to_lowercase().starts_with("ru"));
    cli.flags.lang = cli.flags.lang.or(from_environment.then_some(Lang::Ru));
    let status = std::thread::scope(|scope| match spawn_deep(scope, || run(&cli)) {
        Some(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        None => run(&cli),
    });
    ExitCode::from(status.exit_code())
}

fn run(Cli { command, words, flags }: &Cli) -> Status {
    let budget = Budget::new(flags.limits());
    let mut system = System::new(&budget);
    let color = flags
        .color
        .filter(|&choice| choice != ColorChoice::Auto)
        .map_or(system.wants_color(Stream::Remarks), |choice| choice == ColorChoice::Always);
    let look = Look {
        lang: flags.lang.unwrap_or_default(),
        color,
        screen: system.screen(Stream::Remarks),
        is_file: false,
        for_excel: false,
    };
    progress::show(&budget, look);
    let mut session = Session::new(flags.clone(), &budget);
    let mut status = match command {
        Some(command) => progress::during(|| session.run(command, &mut system)),
        None if std::io::stdin().is_terminal() => editor::converse(&mut session, words, &mut system),
        None => run_script(&mut session, words, &mut system, look),
    };
    if command.is_none() {
        status = status.max(session.close(&mut system));
    }
    // Giving the tables back page by page takes longer than leaving them to the system.
    std::mem::forget(session);
    status
}

/// Runs piped lines, and stops at the first error.
fn run_script(session: &mut Session, words: &[String], system: &mut System, look: Look) -> Status {
    let mut worst = progress::during(|| session.open(words, system, false));
    if worst != Status::Answered {
        return worst;
    }
    let script = match decode("stdin", &system.read(Path::new("-"), u64::MAX).unwrap_or_default()) {
        Ok(script) => script,
        Err(error) => {
            error.diagnostics().iter().for_each(|diagnostic| system.remark(&render_diagnostic(diagnostic, look)));
            return Status::Invalid;
        }
    };
    script.warning.iter().for_each(|warning| system.remark(&render_diagnostic(warning, look)));
    let count = system.script.insert(script.text.lines().map(str::to_owned).collect()).len();
    while let Ok(Some(mut line)) = system.read_line("") {
        let number = count - system.script.as_ref().map_or(0, |rest| rest.len());
        while let Some(Ok(Some(more))) = is_unfinished(&line).then(|| system.read_line("")) {
            line.extend(["\n", &more]);
        }
        match progress::during(|| session.line(&line, system)) {
            Next::Continue(status) => worst = status,
            Next::Quit => break,
        }
        if worst != Status::Answered || system.is_pipe_closed() {
            if worst != Status::Answered {
                system.remark(&(look.say(&crate::base::text!("the script stopped at line {number}", number)) + "\n"));
            }
            break;
        }
    }
    worst
}
