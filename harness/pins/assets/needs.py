"""Prints all that a resolver reads of a wheel.

usage: needs.py WHEEL
"""

import re
import sys
import zipfile

with zipfile.ZipFile(sys.argv[1]) as wheel:
    for name in wheel.namelist():
        if re.fullmatch(r"[^/]+\.dist-info/METADATA", name):
            with wheel.open(name) as file:
                header = re.split(rb"\r?\n\r?\n", file.read(1 << 24))[0]
            print(re.findall(rb"(?im)^(?:name|version|requires-|provides-).*(?:\n[ \t].*)*", header))
