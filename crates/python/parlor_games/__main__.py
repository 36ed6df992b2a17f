"""The commands `parlor` and `parlor-games`."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler would only note a Ctrl-C, and wait for the command to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return 0 if _native.run_command(["parlor", *sys.argv[1:]]) else 1


if __name__ == "__main__":
    sys.exit(main())
