"""The `fogbank` command."""

import signal
import sys

from . import _native


def main() -> None:
    # The command handles Ctrl-C itself, unless a shell has told it to ignore that.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    _native.command(["fogbank", *sys.argv[1:]])


if __name__ == "__main__":
    main()
