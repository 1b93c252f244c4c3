"""The project's own lints, on trees made for them."""

import subprocess
import sys
from pathlib import Path

import pytest

CI = Path(__file__).parents[3] / "ci"


def passes(script, root, name, text):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text)
    result = subprocess.run([sys.executable, CI / script, name], cwd=root, capture_output=True, text=True)
    assert result.returncode == 0 or result.stderr.startswith(f"{name}:1: ")
    return result.returncode == 0


@pytest.mark.parametrize(
    "file, header, allowed",
    [
        ("harness/run/a.c", '"bus/wire.h"', True),
        ("harness/base/a.c", '"bus/wire.h"', False),
        ("harness/base/a.c", '"base/../bus/wire.h"', False),
        ("harness/base/a.c", "<sys/wait.h>", True),
        ("harness/new/a.c", '"base/json.h"', False),
        ("suites/MSG-1/a.c", '"support/suite.h"', True),
        ("suites/MSG-1/a.c", '"support/turns.h"', True),
        ("suites/MSG-1/a.c", '"MSG-1/shared.h"', True),
        ("suites/MSG-1/a.c", '"STOP-1/shared.h"', False),
        ("suites/MSG-1/a.c", '"judge/registry.h"', False),
        ("suites/support/a.c", '"ovos/profile.h"', True),
        ("harness/judge/a.c", '"ovos/services.h"', False),
        ("harness/judge/a.c", '"audit/audit.h"', False),
        ("suites/support/a.c", '"run/plan.h"', False),
    ],
)
def test_includes_follow_the_graph(tmp_path, file, header, allowed):
    assert passes("lint_includes.py", tmp_path, file, f"#include {header}\n") == allowed


@pytest.mark.parametrize(
    "text, allowed",
    [
        ("See docs/page.md, [it](page.md#top) and `docs/NAME.md`.", True),
        ("[a site](https://example.invalid/docs/other.md) and `results/junit.xml`", True),
        ("See `docs/other.md`.", False),
        ("See [it](other.md).", False),
        ("See `specs/SPEC.json`.", False),
    ],
)
def test_cited_paths_exist(tmp_path, text, allowed):
    assert passes("lint_paths.py", tmp_path, "docs/page.md", text) == allowed
