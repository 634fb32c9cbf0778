"""The `zug` command, which `python -m zug` runs too."""

import signal
import sys

from zug import _native


def main() -> int:
    """Runs the command with this process's arguments, and gives its exit code."""
    # The command has a handler of its own.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["zug", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
