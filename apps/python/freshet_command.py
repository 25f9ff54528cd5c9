"""The wheel's `freshet` command. It stands outside the package, so that starting the program does not import NumPy."""

import os
import signal
import sys


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that.
    os.execv(os.path.join(os.path.dirname(__file__), "freshet", "native", "freshet"), ["freshet", *sys.argv[1:]])
