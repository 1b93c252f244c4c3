"""A catalogue with one small spec, and a run of it, for the tests of --from."""

import json
import os
import subprocess

import pytest
from samples import row, save

DOCUMENT = """\
# Kettles

## 1. Heating — the `on_boil` rule

A kettle **MUST** stop at the **boil. It SHOULD** beep.
The lamp is red. The lid is round.

<script>document.title = 'pwned'</script> <img src=x>

A [trap](javascript:alert(1)), a ![picture](https://pictures.example/a.png) and a [neighbour](teapot.md#1-lid).

## 2. Pouring

| Part | Rule |
|-|-|
| spout | MUST NOT drip |

## 3. Conformance

A kettle MUST:

- keep its handle cool.
"""
# For each row: its level, words of each of its sentences, and its verdict if the run has it.
ROWS = {
    "1/notices": ("MUST", ["stop at"], "pass"),
    "1/stops": ("MUST", ["stop at", "handle"], "fail"),
    "1/beeps": ("SHOULD", ["beep"], "pass"),
    "1/lamp": ("RULE", ["lamp"], None),
    "2/dry": ("MUST", ["drip"], "pass"),
    "2/cool": ("MUST", ["handle"], None),
}


class Kettles:
    link = f"https://github.com/OpenVoiceOS/architecture/blob/{'a' * 40}/kettle.md"

    def __init__(self, folder):
        self.folder, self.file, self.document = folder, folder / "specs/KETTLE-1.json", folder / "texts/kettle.md"
        self.file.parent.mkdir(parents=True)
        self.document.parent.mkdir()
        self.document.write_text(DOCUMENT)
        head = {"format": 1, "spec": "KETTLE-1", "title": "Kettles", "document": "kettle.md", "commit": "a" * 40}
        self.file.write_text(json.dumps(head | {"clauses": []}))
        lines = [line.split("\t") for line in self.conform("specs", "sentences", "--from", "texts").stdout.splitlines()]
        clauses, self.rows = [], []
        for name, (level, sentences, verdict) in ROWS.items():
            claims = [next(line[2] for line in lines if words in line[3]) for words in sentences]
            clauses.append({"id": f"KETTLE-1/{name}", "level": level, "role": "kettle", "summary": name})
            clauses[-1]["fingerprints"] = claims
            if verdict:
                self.rows.append(row(f"KETTLE-1/{name}", verdict, "2" if verdict == "fail" else None))
                self.rows[-1] |= {"link": f"{self.link}#{name[0]}"} | ({"via": "legacy"} if "beeps" in name else {})
        self.file.write_text(json.dumps(head | {"clauses": clauses}))
        save(folder / "shard.json", *self.rows, shard="1/1")

    def conform(self, *arguments):
        command = [os.environ["OVOS_CONFORM"], *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=120)

    def reword(self, old, new):
        self.document.write_text(self.document.read_text().replace(old, new))

    def merge(self):
        """Gives the folder of the reports."""
        self.merged = self.conform("merge", "shard.json", "--from", "texts", "--out", "out")
        assert self.merged.returncode == 1, self.merged.stderr
        return self.folder / "out"


@pytest.fixture(name="kettles")
def kettles_fixture(tmp_path):
    return Kettles(tmp_path / "kettles")
