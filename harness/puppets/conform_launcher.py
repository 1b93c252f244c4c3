"""Runs the command `ovos-skill-launcher ID FOLDER`, as a device does for a skill with a process of its own."""

import os
import sys
from importlib.metadata import entry_points

COMMAND = "ovos-skill-launcher"

if __name__ == "__main__":
    sys.argv = [COMMAND, os.environ["CONFORM_SKILL_ID"], os.environ["CONFORM_SKILL_FOLDER"]]
    sys.exit(entry_points(group="console_scripts")[COMMAND].load()())
