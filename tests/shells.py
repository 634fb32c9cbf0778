"""Checks that each command in the docs and in `--help` works as printed in bash, zsh and PowerShell.

Usage: python3 tests/shells.py ZUG

A command is typed into each shell, where the programs are stubs that record their arguments.
All the shells must make the same calls. A `bash` block is only for bash and zsh, a `powershell`
block only for PowerShell, and a line that loads completions only for the shell that it names.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ("zug", "cargo", "python3", "pip", "npm", "code", "dot", "parallel")

# Interactive, since only then does zsh take `#` as a word, and do both expand `!`.
# With failglob, bash refuses a pattern that it would pass on only while no file matches.
POSIX_SHELLS = {
    "bash": ["bash", "--norc", "--noediting", "-O", "failglob", "-i"],
    "zsh": ["zsh", "--no-rcs", "--no-zle", "-i", "-s"],
}
# `Legacy` hands arguments to a program as Windows PowerShell 5.1 does.
POWERSHELLS = {"PowerShell": "Standard", "PowerShell (legacy)": "Legacy"}
EVERY_SHELL = (*POSIX_SHELLS, *POWERSHELLS)

# A unit separator ends each argument, and a record separator each call.
STUB = r"""#!/bin/sh
call=$(printf '%s\037' "${0##*/}" "$@")
printf '%s\036' "$call" >>"$RECORD"
"""

# One process runs them all, as PowerShell is slow to start.
POWERSHELL_LOOP = """
$PSNativeCommandArgumentPassing = $env:PASSING
foreach ($job in Get-Content -Raw jobs.json | ConvertFrom-Json) {
    $env:RECORD = $job.record
    try { Invoke-Expression $job.text } catch { }
}
"""

# Commands that must be refused, so that a check gone blind doesn't pass.
FAULTY = (
    "zug solve nim heaps=[3,5,9]",
    "zug ask nim win_in(2)",
    "zug games  # lists them",
    "zug ask nim n={1,2}",
    "zug ask nim @file",
    "zug ask nim --% win",
    'zug ask nim "$x"',
    'zug ask nim "win!x"',
    "zug ask nim 'word=\"AB\"'",
    "zug solve - < my.game",
    "zug games nim > my.game",
    "ZUG_LANG=ru zug games",
    "cargo build && cargo test",
)

Calls = list[list[str]]


@dataclass(frozen=True)
class Command:
    place: str
    text: str
    shells: tuple[str, ...] = EVERY_SHELL


def command_at(place: str, text: str) -> Command:
    """A one-line command, with the shells that it is meant for."""
    loader = re.search(r"zug completions (\w+)(\)| \|)", text)
    if loader is None:
        return Command(place, text)
    named = tuple(shell for shell in EVERY_SHELL if shell.lower().startswith(loader[1]))
    return Command(place, text, named)


def span_command(span: str, subcommands: list[str]) -> str | None:
    """The command that an inline code span stands for, if it is one or the end of one."""
    is_synopsis = re.search(r"…|\[[A-Z]+\]|\w\|\w", span)
    if is_synopsis:
        return None
    if re.search(rf"(^|[ (])({'|'.join(PROGRAMS)}) ", span):
        return span
    first, _, rest = span.partition(" ")
    games = [path.stem for path in ROOT.glob("games/*/*.game")]
    is_flag = re.match(r"--?[a-z]", first)
    lacks_only_zug = first in subcommands and (rest.startswith("--") or rest.split(" ")[0] in games)
    return f"zug {span}" if rest and (is_flag or lacks_only_zug) else None


def page_commands(page: Path, subcommands: list[str]) -> Iterator[Command]:
    name = page.relative_to(ROOT)
    language: str | None = None
    block: list[str] = []
    for number, raw in enumerate(page.read_text(encoding="utf-8").splitlines(), 1):
        place, line = f"{name}:{number}", raw.strip()
        if line.startswith("```") and language is None:
            language, block = line.strip("`"), []
        elif line.startswith("```"):
            if language in ("bash", "powershell"):
                shells = POSIX_SHELLS if language == "bash" else POWERSHELLS
                yield Command(f"{name}:{number - len(block)}", "\n".join(block), tuple(shells))
            language = None
        elif language is None:
            for span in re.findall(r"`([^`]+)`", line.replace("\\|", "|")):
                if text := span_command(span, subcommands):
                    yield command_at(place, text)
        elif language == "sh" and line:
            yield command_at(place, line)
        elif language == "console" and line.startswith("$ "):
            yield command_at(place, line.removeprefix("$ "))
        else:
            block.append(line)


def help_of(zug: str, *words: str) -> str:
    return subprocess.check_output([zug, *words, "--help"], encoding="utf-8")


def subcommands_of(zug: str) -> list[str]:
    listing = help_of(zug).split("Commands:\n")[1].split("\n\n")[0]
    return [name for name in re.findall(r"^  (\w+)", listing, re.MULTILINE) if name != "help"]


def help_commands(zug: str, *words: str) -> Iterator[Command]:
    place = " ".join(["zug", *words, "--help"])
    examples = help_of(zug, *words).split("Examples:\n")[1]
    for line in examples.splitlines():
        # Headings such as "In bash:" aren't indented.
        if line.startswith("  "):
            yield command_at(place, line.strip())


def recorded(record: Path) -> Calls:
    text = record.read_text(encoding="utf-8") if record.exists() else ""
    # Sorted, since the programs of a pipeline start in any order.
    return sorted(call.split("\x1f")[:-1] for call in text.split("\x1e")[:-1])


def calls_in(shell: str, commands: list[Command]) -> dict[Command, Calls]:
    """Types the commands into a shell, in an empty folder, and returns the calls that each made."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        stubs = home / "stubs"
        stubs.mkdir()
        for program in PROGRAMS:
            (stubs / program).write_text(STUB)
            (stubs / program).chmod(0o755)
        environment = {
            "PATH": f"{stubs}{os.pathsep}{os.environ['PATH']}",
            "HOME": name,
            "LANG": "C.UTF-8",
            "POWERSHELL_TELEMETRY_OPTOUT": "1",
            "POWERSHELL_UPDATECHECK": "Off",
        }

        def run(arguments: list[str], typed: str, **variables: str) -> None:
            subprocess.run(
                arguments,
                input=typed.encode(),
                cwd=home,
                env=environment | variables,
                capture_output=True,
                check=False,
                timeout=300,
                # An interactive shell would otherwise take over the terminal.
                start_new_session=True,
            )

        records = {command: home / f"{index}.calls" for index, command in enumerate(commands)}
        if shell in POSIX_SHELLS:
            for command, record in records.items():
                run(POSIX_SHELLS[shell], command.text + "\n", RECORD=str(record))
        else:
            jobs = [{"text": command.text, "record": str(record)} for command, record in records.items()]
            (home / "jobs.json").write_text(json.dumps(jobs))
            run(["pwsh", "-NoProfile", "-Command", POWERSHELL_LOOP], "", PASSING=POWERSHELLS[shell])
        return {command: recorded(record) for command, record in records.items()}


def fault_of(command: Command, calls: dict[str, Calls]) -> str | None:
    """What is wrong with a command, given the calls that it made in each of its shells."""
    if command.shells == EVERY_SHELL:
        unquoted = re.sub(r"\"[^\"]*\"|'[^']*'", "", command.text)
        # PowerShell 7, which runs here, has neither of these troubles.
        if re.search(r"&&|\|\||>", unquoted):
            return "  Windows PowerShell 5.1 has no && or ||, and its > writes UTF-16"
        # The shells may also agree on an expansion that the reader doesn't expect.
        if not re.search(r"[|\"'\\]", unquoted):
            calls = {"as printed": [shlex.split(command.text)], **calls}
    first, *others = calls.values()
    if first and all(other == first for other in others):
        return None
    return "\n".join(f"  {shell}: {made or 'runs nothing'}" for shell, made in calls.items())


def faults_of(commands: list[Command]) -> dict[Command, str]:
    calls = {
        shell: calls_in(shell, [command for command in commands if shell in command.shells]) for shell in EVERY_SHELL
    }
    faults = {}
    for command in commands:
        if fault := fault_of(command, {shell: calls[shell][command] for shell in command.shells}):
            faults[command] = fault
    return faults


def main(zug: str) -> int:
    subcommands = subcommands_of(zug)
    found = list(help_commands(zug))
    for subcommand in subcommands:
        found += help_commands(zug, subcommand)
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        found += page_commands(page, subcommands)
    commands = [command for command in dict.fromkeys(found) if command.shells]
    controls = [Command("a faulty control", text) for text in FAULTY]

    faults = faults_of(commands + controls)
    problems = [f"{command.place}: {command.text}\n{faults[command]}" for command in commands if command in faults]
    problems += [f"{control.place} was accepted: {control.text}" for control in controls if control not in faults]
    for problem in problems:
        print(problem)
    print(f"shells: {len(commands) + len(controls) - len(problems)} passed, {len(problems)} failed")
    return 1 if problems else 0


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1]))
