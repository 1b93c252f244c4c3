"""Notes which top-level modules a service loads, so that a pre-flight knows what a change can reach.

Python imports this as it starts. It finds nothing itself, so every import goes on as it would.
"""

import os
import sys


class Witness:
    def __init__(self, path: str) -> None:
        self.path = path
        self.noted: set[str] = set()
        self.note(*sys.modules, "__main__")

    def note(self, *modules: str) -> None:
        names = {module.partition(".")[0] for module in modules} - self.noted
        if names:
            self.noted |= names
            file = os.open(self.path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
            os.write(file, "".join(f"{name}\n" for name in names).encode(errors="replace"))
            os.close(file)

    def find_spec(self, name: str, *_: object) -> None:
        self.note(name)


if "CONFORM_IMPORTS" in os.environ:
    sys.meta_path.insert(0, Witness(os.environ["CONFORM_IMPORTS"]))
if "libfaketime" in os.environ.get("LD_PRELOAD", ""):
    import conform_faketime  # noqa: F401
if "CONFORM_SUBJECT" in os.environ:
    import conform_subject  # noqa: F401
