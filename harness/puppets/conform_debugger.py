"""What `breakpoint()` calls under `run --debug`: pdb, which borrows the user's terminal from the harness."""

import os
import pdb
import socket
import sys
import threading
from typing import Any

one_at_a_time = threading.RLock()


class Debugger(pdb.Pdb):
    def interaction(self, *arguments: Any) -> None:
        """The harness's clock stands still while this connection is open."""
        with one_at_a_time, socket.socket(socket.AF_UNIX) as terminal:
            terminal.connect(os.environ["CONFORM_DEBUGGER_SOCKET"])
            with terminal.makefile("r") as self.stdin, terminal.makefile("w", 1) as self.stdout:
                self.use_rawinput = False
                super().interaction(*arguments)


def set_trace(*_: object, **__: object) -> None:
    Debugger(stdout=sys.stdout, nosigint=True, readrc=False).set_trace(sys._getframe(1))
