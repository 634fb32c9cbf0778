"""Holds the bundled games against the oracles, and checks that each `expect` names its source.

Usage: python3 oracles/check.py ZUG [GAME…]
"""

import gc
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat

from questions import QUESTIONS, ROOT, Question
from templates import TEMPLATES

QUESTIONS.update({game: template.questions for game, template in TEMPLATES.items()})
GAMES = {path.stem: path for path in sorted(ROOT.glob("games/*/*.game"))}
PROGRAM = re.compile(r"(?:oracles|benches/baselines)/\w+\.\w+")
OTHER_SOURCE = re.compile(r"theorem|proof|published|Wikipedia|OEIS", re.IGNORECASE)


def source_faults(game: str) -> Iterator[str]:
    """A comment speaks for the `expect`s below it, as far as the next comment or blank line."""
    comment, previous = "", ""
    for number, line in enumerate(GAMES[game].read_text(encoding="utf-8").splitlines(), 1):
        place = f"{GAMES[game].relative_to(ROOT)}:{number}"
        if line.startswith("#"):
            comment = comment + line if previous.startswith("#") else line
        elif line.startswith("expect "):
            programs = PROGRAM.findall(comment)
            if not programs and not OTHER_SOURCE.search(comment):
                yield f"{place}: no comment gives the source of this `expect`"
            if programs and game not in QUESTIONS:
                yield f"{place}: the source is a program, but oracles/questions.py asks nothing about this game"
            for program in programs:
                if not (ROOT / program).exists():
                    yield f"{place}: there is no {program}"
        elif not line.startswith(" "):
            comment = ""
        previous = line


def comparable(query: str, answer: object) -> str:
    """As JSON, in which `true` is not 1. The order of moves is no part of a game's rules."""
    if "_moves" in query and isinstance(answer, list):
        answer = sorted(answer)
    return json.dumps(answer, ensure_ascii=False)


def differences(zug: str, game: str, question: Question) -> list[str]:
    place = f"{game} {question.settings}".strip()
    arguments = [str(GAMES[game]), *question.settings.split(), *question.answers]
    run = subprocess.run(
        [zug, "ask", *arguments, "--format", "json", "--threads", "1", "--time", "5m"],
        capture_output=True,
        check=False,
        encoding="utf-8",
    )
    if run.returncode != 0:
        return [f"{place}: zug exits with {run.returncode}\n{run.stderr}"]
    answers = json.loads(run.stdout)["answers"]
    found = []
    for query, answer in question.answers.items():
        expected, actual = comparable(query, answer), comparable(query, answers[query])
        if actual != expected:
            found.append(f"{place}: `{query}` is {actual} for zug, and {expected} for the oracle")
    return found


def checks_of(zug: str, game: str) -> list[list[str]]:
    """The faults that each check of a game finds: that of its sources, then each question."""
    questions = QUESTIONS[game]() if game in QUESTIONS else iter([])
    return [list(source_faults(game))] + [differences(zug, game, question) for question in questions]


def main(zug: str, chosen: list[str]) -> int:
    if unknown := {*chosen, *QUESTIONS} - GAMES.keys():
        sys.exit(f"not in games/: {', '.join(sorted(unknown))}")
    # The collector would keep walking through the oracles' large tables, and find nothing to free.
    with ProcessPoolExecutor(initializer=gc.disable) as pool:
        checks = [faults for game in pool.map(checks_of, repeat(zug), chosen or GAMES) for faults in game]
    failed = [faults for faults in checks if faults]
    for faults in failed:
        print("\n".join(faults))
    print(f"oracles: {len(checks) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], sys.argv[2:]))
