"""The command on Windows, or under Wine. `ZUG` names the program."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
from ctypes import wintypes
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
ZUG = os.environ.get("ZUG", ROOT / "target/debug/zug.exe")
BOT = ROOT / "bots/first_steps.py"
PYTHON_FOLDER = Path(sys.base_prefix)

CTRL_C_EVENT = 0
CTRL_CLOSE_EVENT = 2


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    folder = tmp_path / "моя папка"
    folder.mkdir()
    monkeypatch.chdir(folder)


def zug(*arguments, code=0, input=""):
    done = subprocess.run([ZUG, *arguments], input=input.encode(), capture_output=True, check=False)
    out, err = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == code, out + err
    return out, err


@pytest.mark.timeout(1800)
@pytest.mark.parametrize("engine", ["interpreter", "jit"])
@pytest.mark.parametrize("game", sorted(ROOT.glob("games/*/*.game")), ids=lambda game: game.stem)
def test_the_expects_of_a_bundled_game(game, engine):
    result = json.loads(zug("check", game, "--engine", engine, "--format", "json")[0])
    assert result["passed"] == result["expects"] > 0


def test_the_jit_runs():
    out, err = zug("ask", "wythoff", "a=3", "b=5", "loss", "--engine", "jit", "--stats")
    assert out == "true\n"
    assert "engine: jit" in err


def test_a_table_is_saved_over_an_old_one_and_read_back():
    for _ in range(2):
        zug("solve", "tic-tac-toe", "--all", "--save", "таблица.table")
    out, err = zug("ask", "tic-tac-toe", "draw", "--table", "таблица.table", "--stats")
    assert out == "true\n"
    assert "a saved table" in err
    assert os.listdir() == ["таблица.table"]


@pytest.mark.parametrize(("flag", "value"), [("--time", "300ms"), ("--memory", "30MiB")])
def test_a_limit_gives_unknown(flag, value):
    _, err = zug("ask", "connect-four", "cols=7", "rows=6", "positions", flag, value, code=3)
    assert flag in err


def test_the_repl_by_pipe_with_a_path_and_windows_line_ends():
    Path("игры").mkdir()
    zug("games", "take-away", "-o", "игры\\my rules.game")
    out, _ = zug(input='\ufeff:load "игры\\my rules.game"\r\nstones=7\r\nwinning_moves\r\n')
    assert out.splitlines()[-1] == "[take(2)]"


def test_russian_is_written_as_utf8():
    zug("solve", "две-кучи", "--lang", "ru", "-o", "ответ.txt")
    assert "выигрывает" in Path("ответ.txt").read_text(encoding="utf-8")


def plays(command):
    out, err = zug("match", "tic-tac-toe", f"exec:{command}", "random", "--games", "2", "--format", "json")
    assert json.loads(out)["players"][0]["forfeits"] == 0, err


@pytest.mark.parametrize("path", ["bots\\anna.py", '"bots\\anna.py"', "'bots\\anna.py'", "bots/anna.py"])
def test_python3_is_whatever_python_there_is_and_a_backslash_stays(path, monkeypatch):
    Path("bots").mkdir()
    shutil.copy(BOT, "bots/anna.py")
    # The Store's stand-in, which runs nothing.
    Path("WindowsApps").mkdir()
    Path("WindowsApps/python3.cmd").write_text("@exit 9009\n")
    monkeypatch.setenv("PATH", f"{Path('WindowsApps').resolve()};{PYTHON_FOLDER}")
    plays(f"python3 {path}")


def test_python3_is_py_where_there_is_no_other(monkeypatch):
    Path("launcher").mkdir()
    Path("launcher/py.cmd").write_text(f'@"{sys.executable}" %*\n')
    monkeypatch.setenv("PATH", str(Path("launcher").resolve()))
    plays(f'python3 "{BOT}"')


@pytest.mark.parametrize("name", ["anna.exe", "anna", ".\\anna.exe"])
def test_a_program_in_the_current_folder(name, monkeypatch):
    shutil.copy(PYTHON_FOLDER / "python.exe", "anna.exe")
    monkeypatch.setenv("PATH", str(PYTHON_FOLDER))
    monkeypatch.setenv("PYTHONHOME", str(PYTHON_FOLDER))
    plays(f'{name} "{BOT}"')


def send(process, event):
    """As the console does: it runs the handlers on a new thread, and after a close ends the process."""
    kernel = ctypes.WinDLL("kernel32")
    kernel.CreateRemoteThread.restype = wintypes.HANDLE
    handlers = ctypes.cast(ctypes.WinDLL("kernelbase").CtrlRoutine, wintypes.LPVOID)
    handle = wintypes.HANDLE(int(process._handle))
    thread = kernel.CreateRemoteThread(handle, None, 0, handlers, wintypes.LPVOID(event), 0, None)
    assert thread
    kernel.WaitForSingleObject(wintypes.HANDLE(thread), 5000)
    if event == CTRL_CLOSE_EVENT:
        process.kill()


@pytest.mark.parametrize("event", [CTRL_C_EVENT, CTRL_CLOSE_EVENT])
def test_ctrl_c_and_closing_the_console_save_the_table(event):
    search = [ZUG, "ask", "take-away", "stones=[5,10**12]", "plies", "--format", "json", "--save", "kept.table"]
    with subprocess.Popen(search, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        send(process, event)
        process.communicate()
    assert os.listdir() == ["kept.table"]
    assert "a saved table" in zug("ask", "take-away", "stones=5", "win", "--table", "kept.table", "--stats")[1]
