"""Notes what somebody's code does in this process, and changes none of it. The suites decide what that means."""

import inspect
import logging
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from typing import Any

Fact = dict[str, Any]

facts: list[Fact] = []


def note(kind: str, **fields: Any) -> None:
    facts.append({"kind": kind, "at": time.monotonic(), **fields})


def places(stack: traceback.StackSummary) -> list[Fact]:
    return [{"file": each.filename, "line": each.lineno, "function": each.name, "code": each.line} for each in stack]


def note_exception(error: BaseException, how: str) -> None:
    types: list[str] = []
    cause: BaseException | None = error
    while cause and len(types) < 200:
        types += [kind.__name__ for kind in type(cause).__mro__]
        cause = cause.__cause__ or cause.__context__
    stack = places(traceback.extract_tb(error.__traceback__))
    if isinstance(error, SyntaxError) and error.filename:
        stack.append({"file": error.filename, "line": error.lineno, "function": "<module>", "code": error.text})
    note("exception", how=how, type=type(error).__name__, text=str(error)[:500], types=types, stack=stack)


def on_audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("socket.connect", "socket.sendto"):
        address = arguments[1]
        if address not in (os.environ["CONFORM_PUPPET_SOCKET"], ("127.0.0.1", int(os.environ["CONFORM_BUS_PORT"]))):
            note("connection", to=str(address))
    elif event in ("socket.getaddrinfo", "socket.gethostbyname") and arguments[0] != "127.0.0.1":
        note("connection", to=str(arguments[0]))
    elif event in ("subprocess.Popen", "os.system"):
        note("program", name=str(arguments[0]))


make_record = logging.getLogRecordFactory()
report_thread = threading.excepthook


def on_record(*arguments: Any, **keywords: Any) -> logging.LogRecord:
    record = make_record(*arguments, **keywords)
    if isinstance(record.exc_info, tuple) and record.exc_info[1]:
        note_exception(record.exc_info[1], "logged")
    elif isinstance(record.msg, Exception) and record.funcName == "error":  # how workshop logs what `converse` raises
        note_exception(record.msg, "logged")
    return record


def on_thread_error(arguments: threading.ExceptHookArgs) -> None:
    if arguments.exc_value:
        note_exception(arguments.exc_value, "thread")
    report_thread(arguments)


def take() -> list[Fact]:
    return [facts.pop(0) for _ in range(len(facts))]


def finishes(work: Callable[[], Any], seconds: float) -> bool:
    """On a thread of its own, so that neither sys.exit nor a hang takes the caller along."""

    def run() -> None:
        try:
            work()
        except BaseException as error:
            note_exception(error, "raised")

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(seconds)
    return not thread.is_alive()


def threads(below: str) -> dict[str, Fact]:
    """By name. Those that are inside a file whose path starts so have their stack."""
    found: dict[str, Fact] = {}
    frames = sys._current_frames()
    for thread in threading.enumerate():
        found[thread.name] = {"type": type(thread).__name__}
        frame = frames.get(thread.ident or 0)
        if frame and any(each.f_code.co_filename.startswith(below) for each, _ in traceback.walk_stack(frame)):
            found[thread.name]["stack"] = places(traceback.extract_stack(frame))
    return found


def place_of(thing: Any) -> Fact:
    try:
        thing = inspect.unwrap(thing)
        return {"file": inspect.getsourcefile(thing), "line": inspect.getsourcelines(thing)[1]}
    except (OSError, TypeError):
        return {}


sys.addaudithook(on_audit)
logging.setLogRecordFactory(on_record)
threading.excepthook = on_thread_error
