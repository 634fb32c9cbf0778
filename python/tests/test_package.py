"""The command, the docs and the notebook, as they are installed."""

import doctest
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import nbclient
import nbformat
import pytest
import zug
from support import ROOT, command


def test_the_command_runs_in_an_empty_folder_with_the_jit(tmp_path):
    program = shutil.which("zug", path=sysconfig.get_path("scripts"))
    arguments = ["ask", "wythoff", "a=3", "b=5", "loss", "--engine", "jit", "--stats"]
    done = subprocess.run([program, *arguments], cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)
    assert done.stdout == "true\n"
    assert "engine: jit" in done.stderr


def test_the_command_has_its_exit_codes_and_its_repl():
    assert command("--version").stdout == f"zug {zug.__version__}\n"
    assert command("ask", "nim", "wim").returncode == 2
    assert command("ask", "connect-four", "win", "--time", "0.1").returncode == 3
    assert command("две-кучи", input="1 + 1\n").stdout == "2\n"


def test_types_and_docstrings_are_there():
    assert (Path(zug.__file__).parent / "py.typed").exists()
    for public in (getattr(zug, name) for name in zug.__all__ if name not in ("__version__", "Player")):
        assert public.__doc__
        for name, member in vars(public).items():
            if not name.startswith("_") and (callable(member) or isinstance(member, property)):
                assert member.__doc__, name


def passes(name, text):
    test = doctest.DocTestParser().get_doctest(text, dict(vars(zug)), name, name, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    return result.attempted > 0 and not result.failed


@pytest.mark.parametrize("documented", [zug, zug.Game, zug.load, zug.match])
def test_the_docstrings_show_real_output(documented):
    assert passes(documented.__name__, documented.__doc__)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_docs_show_real_output(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert passes(page, "\n".join(blocks))


def test_the_notebook_runs_and_draws(tmp_path):
    notebook = nbformat.read(ROOT / "python/wythoff.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    pages = [output["data"].get("text/html", "") for output in outputs if "data" in output]
    assert sum("<svg" in page for page in pages) >= 3
    assert any('class="strategy"' in page for page in pages)
