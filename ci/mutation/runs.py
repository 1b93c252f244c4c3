"""Runs of ovos-conform-mutants in which some modules have other code."""

import json
import subprocess
import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# For the stack's own Python, whose bytecode may differ from ours. It runs none of the source.
COMPILER = """
import json, marshal, sys
for target, path, source in json.load(sys.stdin):
    with open(target, "wb") as file:
        marshal.dump(compile(source, path, "exec", dont_inherit=True), file)
"""
POLL_SECONDS = 0.1


def source_path(python: str, module: str) -> Path:
    (site,) = Path(python).parent.parent.glob("lib/python*/site-packages")
    path = site.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@dataclass
class Run:
    """Everything of it is under `folder`, which must be absolute."""

    program: str
    folder: Path

    def plant(self, python: str, sources: dict[str, str]) -> None:
        code = self.folder / "code"
        code.mkdir(parents=True, exist_ok=True)
        (self.folder / "mycroft.conf").write_text(json.dumps({"conform_mutants": str(code)}))
        work = [(f"{code}/{module}.code", str(source_path(python, module)), text) for module, text in sources.items()]
        if work:
            subprocess.run([python, "-ISB", "-Wignore", "-c", COMPILER], input=json.dumps(work), text=True, check=True)

    def rows(self, arguments: list[str], seconds: float) -> Generator[Json, None, None]:
        """Each row as it is judged. Closing the iterator ends the run, and so does the time."""
        progress = self.folder / "progress.jsonl"
        progress.write_text("")
        command = [self.program, "run", f"--out={self.folder}/out", f"--progress={progress}"]
        command += [f"--config={self.folder}/mycroft.conf", f"--allow-read={self.folder}/code", *arguments]
        deadline, pending, running = time.monotonic() + seconds, b"", True
        with (
            (self.folder / "run.log").open("w") as log,
            progress.open("rb") as events,
            subprocess.Popen(command, stdout=log, stderr=log) as process,
        ):
            try:
                while running and time.monotonic() < deadline:
                    time.sleep(POLL_SECONDS)
                    running = process.poll() is None
                    *lines, pending = (pending + events.read()).split(b"\n")
                    yield from (event["row"] for event in map(json.loads, lines) if event["event"] == "row")
            finally:
                process.terminate()

    def file(self, name: str) -> Json | None:
        path = self.folder / "out" / name
        return json.loads(path.read_text()) if path.exists() else None

    def said(self, kind: str, stack: str = "*") -> Iterator[Any]:
        """What hook.py has put in the logs."""
        for log in self.folder.glob(f"out/logs/{stack}/*.log"):
            for line in log.read_text(errors="replace").split("\n"):
                if value := line.partition(f"conform-mutants {kind} ")[2]:
                    yield json.loads(value)

    def story(self) -> str:
        return (self.folder / "run.log").read_text()[-2000:]
