"""Give an environment its bytecode, compiling only what no other environment has compiled.

usage: bytecode.py ENVIRONMENT STORE

Installed files are hard links into uv's cache, so one release has the same size and time in every environment, and
Python accepts one .pyc file for all of them. Each ends in its own digest, which Python does not read, so that a
damaged one is not handed on. The files are listed in, and added to, the draft that seal.py has left.
"""

import base64
import hashlib
import importlib.util
import json
import os
import py_compile
import shutil
import sys
import warnings

DRAFT = "seal.json.new"
FEW = 50


def stored_path(source: str, checksum: str, store: str) -> str:
    key = b"%s %d %s" % (importlib.util.MAGIC_NUMBER, os.stat(source).st_mtime, checksum.encode())
    digest = hashlib.sha256(key).hexdigest()
    return f"{store}/{digest[:2]}/{digest[2:32]}"


def checksum_if_sound(stored: str) -> str | None:
    """As seal.py has it."""
    try:
        with open(stored, "rb", buffering=0) as file:
            content = memoryview(file.readall())
    except OSError:
        return None
    digest = hashlib.sha256(content[:-32])
    if digest.digest() != content[-32:]:
        return None
    digest.update(content[-32:])
    return base64.urlsafe_b64encode(digest.digest()).decode().rstrip("=")


def compile_one(source: str, stored: str) -> None:
    # A file that does not compile is left for its importer to complain about.
    mode = py_compile.PycInvalidationMode.TIMESTAMP
    draft = f"{stored}.{os.getpid()}"  # another run may be compiling the same file
    if py_compile.compile(source, draft, quiet=2, invalidation_mode=mode):
        with open(draft, "r+b") as file:
            file.write(hashlib.sha256(file.read()).digest())
        os.replace(draft, stored)


def compile_all(pairs: list[tuple[str, str]]) -> None:
    if len(pairs) < FEW:
        for pair in pairs:
            compile_one(*pair)
        return
    import multiprocessing

    with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
        pool.starmap(compile_one, pairs, chunksize=8)


def main(store: str) -> None:
    warnings.simplefilter("ignore")
    with open(DRAFT) as file:
        notes = json.load(file)
    sources = (path for path, (_, checksum) in notes.items() if path.endswith(".py") and checksum and "/site-" in path)
    stored = {source: stored_path(source, notes[source][1], store) for source in sources}
    checksums = {source: checksum_if_sound(path) for source, path in stored.items()}
    compile_all([(source, stored[source]) for source, checksum in checksums.items() if not checksum])
    for source, path in stored.items():
        target, checksum = importlib.util.cache_from_source(source), checksums[source] or checksum_if_sound(path)
        if not checksum or target in notes:
            continue
        if os.path.dirname(target) not in notes:
            os.mkdir(os.path.dirname(target))
            notes[os.path.dirname(target)] = ([0, 0], "")
        try:
            os.link(path, target)
        except OSError:  # a file system with no hard links
            shutil.copy(path, target)
        status = os.stat(target)
        notes[target] = ([status.st_mode & 0o170500, status.st_size, status.st_ctime_ns], checksum)
    with open(DRAFT, "w") as file:
        file.write(json.dumps(notes))


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    main(sys.argv[2])
