"""What several files of tests use."""

import json
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# The bundled games whose moves can't be listed.
ENDLESS = ("chomp-endless-arms", "chomp-endless-rows")

TAKE = """
param most = 3
state stones: int = 21
move take(n in 1..min(most, stones)) { stones -= n }
"""


def command(*arguments, cwd=None, input=None):
    run = [sys.executable, "-m", "zug", *arguments]
    return subprocess.run(run, capture_output=True, encoding="utf-8", cwd=cwd, input=input, check=False)


def command_json(*arguments):
    return [json.loads(line) for line in command(*arguments, "--format", "json").stdout.splitlines()]


def python(script):
    """Runs a script in an interpreter of its own, which must end well."""
    run = [sys.executable, "-X", "utf8", "-c", textwrap.dedent(script)]
    done = subprocess.run(run, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout
