"""Follows one plugin inside the real service that loads it. The suites decide what that means.

Services swallow a plugin's exceptions and fall back to other plugins, so only the plugin's own class can tell what
happened. Its methods are wrapped as its entry point is loaded; nothing of OVOS is changed. What is noted goes to a
file, a JSON line each, which outlasts a service that dies.
"""

import functools
import importlib.metadata
import inspect
import itertools
import json
import logging
import os
import shutil
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any

import conform_witness as witness
from conform_puppet import forward, plain
from conform_witness import Fact

WANTED = json.loads(os.environ["CONFORM_SUBJECT"])
PUPPETS = os.path.dirname(__file__)

own_code: list[str] = []
instances: list[Any] = []
open_calls: set[int] = set()
numbers = itertools.count()


def is_own(file: str) -> bool:
    return file.startswith(tuple(own_code))


def has_own(frames: Iterable[tuple[FrameType, int]]) -> bool:
    return any(is_own(frame.f_code.co_filename) for frame, _ in frames)


def in_own_code() -> bool:
    return has_own(traceback.walk_stack(sys._getframe()))


def in_a_call() -> bool:
    """Also in what the plugin inherits, which is not its own code."""
    return in_own_code() or any(frame.f_code is follow.__code__ for frame, _ in traceback.walk_stack(sys._getframe()))


class Journal(list[Fact]):
    def append(self, fact: Fact) -> None:
        # The service has connections and programs of its own, but a library may work for the plugin on any thread.
        outward = fact["kind"] in ("connection", "program")
        if outward and not in_a_call() and not (open_calls and fact.get("to", "/")[0] != "/"):
            return
        if "stack" in fact:
            fact["stack"] = [place for place in fact["stack"] if not place["file"].startswith((PUPPETS, "<frozen"))]
        with open(WANTED["journal"], "ab", buffering=0) as file:
            file.write(json.dumps(fact).encode(errors="replace") + b"\n")


def described(value: Any) -> Any:
    if isinstance(value, (bytes, bytearray)):
        return {"bytes": len(value), "silent": not any(value), "hash": hash(bytes(value)) % 2**31}
    if isinstance(value, (list, tuple)):
        return [described(item) for item in value]
    if isinstance(value, os.PathLike):
        return str(value)
    if getattr(value, "shape", None) in ((), (1,)):  # a number of numpy's
        value = value.item()
    simple = plain(value)
    return {"object": type(value).__name__} if isinstance(simple, str) and not isinstance(value, str) else simple


def size_of_file(result: Any) -> int | None:
    try:
        return os.path.getsize(os.fspath(result[0])) if isinstance(result, (list, tuple)) else None
    except (OSError, TypeError, IndexError, ValueError):
        return None


def note_exception(error: BaseException, how: str) -> None:
    """Hosts wrap a plugin's exception in their own."""
    cause: BaseException | None = error
    while cause and not has_own(traceback.walk_tb(cause.__traceback__)):
        cause = cause.__cause__
    if not getattr(error, "conform_noted", False):
        vars(error)["conform_noted"] = True
        witness.note_exception(cause or error, how)


def note_bus_use(frame: FrameType, event: str, _: Any) -> None:
    is_use = event == "call" and frame.f_code.co_name in ("emit", "wait_for_response", "wait_for_message")
    if is_use and frame.f_globals.get("__name__", "").startswith("ovos_bus_client.client"):
        witness.note("bus", deed=frame.f_code.co_name, message=plain(frame.f_locals.get("message")))


def follow(method: str, place: Fact, work: Callable[[], Any], given: list[Any]) -> Any:
    """An exception counts only where it leaves the plugin: further in, the plugin may still catch it."""
    number = next(numbers)
    callers = [frame for frame, _ in traceback.walk_stack(sys._getframe(1))]
    outermost = not in_own_code() and not any(frame.f_code is follow.__code__ for frame in callers)
    call = {"number": number, "method": method, "place": place, "outermost": outermost, "given": described(given)}
    witness.note("began", **call)
    open_calls.add(number)
    if outermost and method == "transform":
        sys.setprofile(note_bus_use)
    try:
        result = work()
    except BaseException as error:
        if outermost:
            note_exception(error, f"call {number}")
        witness.note("raised", **call)
        raise
    finally:
        open_calls.discard(number)
        if outermost and method == "transform":
            sys.setprofile(None)
    witness.note("returned", **call, left=described(given), value=described(result), size=size_of_file(result))
    return result


def wrap(kind: type, method: str, function: Callable[..., Any], only_for_messages: bool) -> None:
    place = witness.place_of(function if is_own(inspect.unwrap(function).__code__.co_filename) else kind)

    @functools.wraps(function)
    def followed(self: Any, /, *arguments: Any, **keywords: Any) -> Any:
        given = [] if method == "__init__" else [*arguments, *keywords.values()]
        work = functools.partial(function, self, *arguments, **keywords)
        if type(self) is not kind or (only_for_messages and not any(hasattr(each, "msg_type") for each in given)):
            return work()
        result = follow(method, place, work, given)
        if method == "__init__":
            instances.append(self)
        return result

    setattr(kind, method, followed)


def wrap_methods(kind: type) -> None:
    """Those that are wanted; and for "*", whichever of its own is handed a message."""
    wanted = ["__init__", *WANTED["methods"].split()]
    for method in dir(kind):
        function = inspect.getattr_static(kind, method, None)
        if inspect.isfunction(function) and method in wanted:
            wrap(kind, method, function, False)
        elif inspect.isfunction(function) and "*" in wanted and is_own(function.__code__.co_filename):
            wrap(kind, method, function, True)


load_entry = importlib.metadata.EntryPoint.load
importing = threading.RLock()


def load_another(entry: importlib.metadata.EntryPoint) -> Any:
    """A service imports every plugin of a group. Another's failure is not this one's, even in the same package."""
    try:
        return load_entry(entry)
    except BaseException as error:
        vars(error)["conform_noted"] = not in_a_call()
        raise


def load(entry: importlib.metadata.EntryPoint) -> Any:
    if entry.name != WANTED["name"] or entry.group not in WANTED["groups"].split() or not entry.dist:
        return load_another(entry)
    with importing:
        if own_code:
            return load_entry(entry)
        site = str(entry.dist.locate_file("")).rstrip("/")
        code = f"{site}/{entry.module.partition('.')[0]}"
        own_code.extend((f"{code}/", f"{code}.py"))
        path = f"{site}/{entry.module.replace('.', '/')}"
        place = {"file": f"{path}/__init__.py" if os.path.isdir(path) else f"{path}.py", "line": 1}
        witness.note("found", site=site, code=code, place=place)
        kind = follow("import", place, lambda: load_entry(entry), [])
        if isinstance(kind, type):
            witness.note("class", name=kind.__name__, place=witness.place_of(kind) or place)
            wrap_methods(kind)
        return kind


make_record = witness.make_record
find_program = shutil.which
report_end = sys.excepthook


def on_record(*arguments: Any, **keywords: Any) -> logging.LogRecord:
    """Services often log only an exception's text, while they handle it."""
    record = make_record(*arguments, **keywords)
    error = record.msg if isinstance(record.msg, BaseException) else sys.exc_info()[1]
    if error and record.levelno >= logging.WARNING and not in_own_code():
        note_exception(error, "logged")
    elif error and record.levelno >= logging.ERROR:
        witness.note("caught", type=type(error).__name__)
    return record


def on_end(kind: type[BaseException], error: BaseException, trace: Any) -> None:
    note_exception(error, "ended")
    report_end(kind, error, trace)


def on_thread_error(arguments: threading.ExceptHookArgs) -> None:
    if arguments.exc_value and not isinstance(arguments.exc_value, SystemExit):
        note_exception(arguments.exc_value, "thread")
    witness.report_thread(arguments)


def which(program: Any, *arguments: Any, **keywords: Any) -> Any:
    path = find_program(program, *arguments, **keywords)
    if not path and in_a_call():
        witness.note("no program", name=str(program))
    return path


def stacks_at_work(seconds: float, daemons: bool) -> list[list[Fact]]:
    """Of the threads that are in the plugin's code, and still are after so long."""
    deadline = time.monotonic() + seconds
    while True:
        frames = sys._current_frames()
        tops = [frames.get(each.ident or 0) for each in threading.enumerate() if daemons or not each.daemon]
        stacks = [traceback.extract_stack(top) for top in tops if top and has_own(traceback.walk_stack(top))]
        if not stacks or time.monotonic() > deadline:
            return [[each for each in witness.places(stack) if PUPPETS not in each["file"]] for stack in stacks]
        time.sleep(0.05)


def keep_desk() -> None:
    while True:
        forward("subject.desk", None, parked=True, _instances=instances, _watcher=sys.modules[__name__])


witness.facts = Journal()
logging.setLogRecordFactory(on_record)
sys.excepthook = on_end
threading.excepthook = on_thread_error
shutil.which = which  # type: ignore[assignment]
importlib.metadata.EntryPoint.load = load  # type: ignore[method-assign, assignment]
# A program that the plugin starts is not followed.
del os.environ["CONFORM_SUBJECT"]
threading.Thread(target=keep_desk, daemon=True).start()
