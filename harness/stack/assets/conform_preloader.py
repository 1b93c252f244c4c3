"""Imports the libraries that OVOS's services share, once for a run, and forks a process for each service.

Those imports are most of a boot. Nothing of OVOS is loaded here: each service imports its own code after the fork, in
its stack's sandbox and with its own environment. harness/stack/preloader.c sends the requests, on standard input.
"""

import contextlib
import ctypes
import gc
import importlib
import json
import os
import runpy
import signal
import socket
import sys
import tempfile
from typing import Any, NoReturn

# None of these reads, while it is imported, anything that differs between stacks.
LIBRARIES = """
    argparse asyncio concurrent.futures.thread csv dataclasses decimal importlib.metadata inspect logging.handlers
    platform uuid zoneinfo Cryptodome.Cipher.AES OpenSSL dateutil.tz filelock langcodes numpy packaging.requirements
    pexpect pydantic.main pydantic.types pyee rapidfuzz regex requests tornado.websocket unicode_rbnf
    watchdog.observers websocket yaml
"""

PR_SET_PDEATHSIG, PR_SET_NAME, PR_SET_CHILD_SUBREAPER = 1, 15, 36
CAPABILITY_VERSION_3 = 0x20080522
SYS_LANDLOCK_RESTRICT_SELF = 446

Request = dict[str, Any]
libc = ctypes.CDLL(None, use_errno=True)


def checked(status: int) -> None:
    if status != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def preload() -> None:
    """Any failure but a package's absence ends this process, so that the services start afresh and meet it too."""
    gc.disable()
    for name in LIBRARIES.split():
        try:
            importlib.import_module(name)
        except ModuleNotFoundError as error:
            if error.name != name.partition(".")[0]:
                raise
    gc.freeze()  # or each service's collections would copy all these pages
    gc.enable()


def reap_children(*_: object) -> None:
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def await_own_request() -> tuple[Request, list[int]]:
    """Returns in a new process for each request."""
    signal.signal(signal.SIGCHLD, reap_children)
    with socket.socket(fileno=os.dup(0)) as workers:
        while True:
            text, descriptors, _, _ = socket.recv_fds(workers, 1 << 20, 7)
            while not text:
                signal.pause()  # its reaper would end the running services with it
            if os.fork() == 0:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                return json.loads(text), descriptors
            for descriptor in descriptors:
                os.close(descriptor)


def join(namespaces: list[int]) -> None:
    for namespace in namespaces:
        checked(libc.setns(namespace, 0))
        os.close(namespace)
    if namespaces:
        # Joining gave every capability there, and no exec follows to take them away.
        checked(libc.capset((ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)()))


def become_reaper(program: int, lifeline: int, service: int) -> NoReturn:
    os.set_inheritable(lifeline, True)
    os.execve(program, ["conform-reaper", str(service), str(lifeline)], {})


def become_service(request: Request, output: int) -> None:
    os.setpgid(0, 0)
    checked(libc.prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL)))
    checked(libc.prctl(PR_SET_NAME, request["module"].encode()))
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["env"])
    tempfile.tempdir = None
    sys.path[:1] = [request["folder"], *os.environ["PYTHONPATH"].split(os.pathsep)]
    del sys.argv[1:]
    sys.modules.pop("sitecustomize", None)


def start() -> str:
    """Returns, in the process of a service, the module to run."""
    preload()
    request, (lifeline, output, reaper, *namespaces) = await_own_request()
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    ruleset = namespaces.pop(0) if request["ruleset"] else None
    join(namespaces)
    os.setsid()
    checked(libc.prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1)))
    if service := os.fork():
        os.close(output)
        become_reaper(reaper, lifeline, service)
    become_service(request, output)
    if ruleset is not None:
        checked(libc.syscall(SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0))
        os.close(ruleset)
    for descriptor in (lifeline, output, reaper):
        os.close(descriptor)
    with contextlib.suppress(ModuleNotFoundError):
        importlib.import_module("sitecustomize")  # the stack's, as a fresh Python would
    return str(request["module"])


if __name__ == "__main__":
    runpy.run_module(start(), run_name="__main__", alter_sys=True)
