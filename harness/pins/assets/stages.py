"""Prints, as JSON, the pipeline that a project names for its golden utterances.

usage: stages.py FOLDER_WITH_TOMLI PYPROJECT
"""

import json
import sys
from pathlib import Path

if sys.version_info >= (3, 11):
    import tomllib
else:
    sys.path.insert(0, sys.argv[1])
    import tomli as tomllib

project = tomllib.loads(Path(sys.argv[2]).read_text(encoding="utf-8-sig"))
print(json.dumps(project.get("tool", {}).get("ovoscope", {}).get("pipeline", []), default=str))
