"""Give an environment its bytecode, compiling only what no other environment has compiled.

usage: bytecode.py SITE_PACKAGES STORE

Installed files are hard links into uv's cache, so one release has the same size and time in every
environment, and Python accepts one .pyc file for all of them. Each ends in its own digest, which Python
does not read, so that a damaged one is not handed on.
"""

import hashlib
import importlib.util
import multiprocessing
import os
import py_compile
import sys
import warnings
from pathlib import Path


def stored_path(source: Path, store: Path) -> Path:
    stamp = b"%d:" % int(source.stat().st_mtime)
    digest = hashlib.sha256(importlib.util.MAGIC_NUMBER + b"with digest" + stamp + source.read_bytes()).hexdigest()
    return store / digest[:2] / digest[2:32]


def compile_one(source: Path, stored: Path) -> None:
    # A file that does not compile is left for its importer to complain about.
    mode = py_compile.PycInvalidationMode.TIMESTAMP
    draft = stored.with_suffix(f".{os.getpid()}")  # another run may be compiling the same file
    if py_compile.compile(str(source), str(draft), quiet=2, invalidation_mode=mode):
        code = draft.read_bytes()
        draft.write_bytes(code + hashlib.sha256(code).digest())
        draft.replace(stored)
    else:
        stored.unlink(missing_ok=True)


def is_sound(stored: Path) -> bool:
    content = stored.read_bytes() if stored.exists() else b""
    return hashlib.sha256(content[:-32]).digest() == content[-32:]


def main(site_packages: Path, store: Path) -> None:
    warnings.simplefilter("ignore")
    sources = (path for path in site_packages.rglob("*.py") if path.is_file())
    pairs = [(source, stored_path(source, store)) for source in sources]
    missing = [(source, stored) for source, stored in pairs if not is_sound(stored)]
    if missing:
        with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
            pool.starmap(compile_one, missing, chunksize=8)
    for source, stored in pairs:
        target = Path(importlib.util.cache_from_source(str(source)))
        if stored.exists() and not target.exists():
            target.parent.mkdir(exist_ok=True)
            try:
                os.link(stored, target)
            except OSError:  # a file system with no hard links
                target.write_bytes(stored.read_bytes())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
