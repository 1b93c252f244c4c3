"""What every puppet does: report a call to the harness, and do as it says.

The harness sends orders, a JSON line each:

    {"python": SOURCE, "values": [...]}   run it, and report its value or its exception
    {..., "return": true}                 the same, but end the call with the value
    {"raise": TEXT}                       end the call with a RuntimeError
    {}                                    end the call with its neutral result

SOURCE is the suite's, and its value is that of its last statement, if that is an expression. It sees the values as
_0, _1..., the call's arguments, what earlier orders of the call have assigned, and the names of `NAMES`.
"""

import ast
import dataclasses
import gc
import json
import math
import os
import socket
import threading
import traceback
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

Names = dict[str, Any]

SUITE = "<suite>"


def plain(value: Any, depth: int = 0) -> Any:
    """The value as strict JSON holds it."""
    if value is None or isinstance(value, (bool, int, str)):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else repr(value)
    if isinstance(value, (bytes, bytearray)):
        return {"hex": value.hex()}
    if depth > 32 or isinstance(value, type):
        return repr(value)
    if isinstance(value, dict):
        return {key if isinstance(key, str) else str(key): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, (list, tuple, set, frozenset)):
        return [plain(item, depth + 1) for item in value]
    if hasattr(value, "msg_type"):
        return plain({"type": value.msg_type, "data": value.data, "context": value.context}, depth)
    if hasattr(value, "session_id") and hasattr(value, "serialize"):
        return plain(value.serialize(), depth)
    if dataclasses.is_dataclass(value):
        return plain({field.name: getattr(value, field.name) for field in dataclasses.fields(value)}, depth)
    return repr(value)


def handler(name: str) -> Callable[..., Any]:
    def handle(message: Any) -> Any:
        return forward(name, None, message=message)

    handle.__name__ = handle.__qualname__ = name.rpartition(".")[2]
    return handle


# `load` imports inside an expression. `kept` holds what outlasts a call, such as skills.
# With the last three, JSON is Python too.
NAMES: Names = {"handler": handler, "load": resolve_name, "kept": {}, "true": True, "false": False, "null": None}


parsing = threading.Lock()


def parse(source: str) -> ast.Module:
    """In early Python 3.11, a parse fails if another begins meanwhile, which a finalizer would allow."""
    with parsing:
        collects = gc.isenabled()
        gc.disable()
        try:
            return ast.parse(source, SUITE)
        finally:
            if collects:
                gc.enable()


def evaluate(source: str, names: Names, message: Any) -> Any:
    """OVOS finds the message being handled among the named parameters of nearby frames: hence `message`."""
    module = parse(source.strip())
    last = module.body[-1]
    if isinstance(last, ast.Expr):
        module.body.pop()
    exec(compile(module, SUITE, "exec"), names)
    return eval(compile(ast.Expression(last.value), SUITE, "eval"), names) if isinstance(last, ast.Expr) else None


def is_the_suites_mistake(error: Exception) -> bool:
    if isinstance(error, SyntaxError):
        return error.filename == SUITE
    return isinstance(error, NameError) and traceback.extract_tb(error.__traceback__)[-1].filename == SUITE


def outcome(order: Names, names: Names) -> Names:
    # A function that an order makes keeps that order's values, so each order has a namespace of its own.
    scope = names | {f"_{number}": value for number, value in enumerate(order["values"])}
    try:
        value = scope["_"] = evaluate(order["python"], scope, names.get("message"))
    except StopIteration:
        raise  # how ovos-workshop aborts a handler
    except Exception as error:
        lines = "".join(traceback.format_exception(error, limit=-3, chain=False)).splitlines()
        kind = "broken" if is_the_suites_mistake(error) else "raised"
        return {"type": kind, "data": {"raised": type(error).__name__, "text": str(error)}, "traceback": lines}
    finally:
        names.update(scope)
    return {"type": "returned", "data": {"value": plain(value)}}


def forward(name: str, neutral: Any, /, *, parked: bool = False, **names: Any) -> Any:
    """Reports the call `name` with its arguments, and obeys until an order ends it.

    A parked call has no use for a neutral answer: it waits until some case takes it. The arguments `self`,
    and those whose names start with "_", are not reported; orders reach those without the "_".
    """
    data = plain({key: value for key, value in names.items() if key != "self" and not key.startswith("_")})
    context = (data.get("message") or data).get("context")
    report = {"type": name, "data": data, "context": context, "parked": parked}
    report["service"] = os.environ["CONFORM_SERVICE"]
    names = NAMES | {key.lstrip("_"): value for key, value in names.items()}
    with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as orders:
        connection.connect(os.environ["CONFORM_PUPPET_SOCKET"])
        while True:
            connection.sendall(json.dumps(report).encode() + b"\n")
            order = json.loads(orders.readline() or "{}")
            if "python" not in order or "return" in order:
                break
            report = outcome(order, names)
        if "raise" in order:
            raise RuntimeError(order["raise"])
        if "return" not in order:
            return neutral
        report = outcome(order, names)
        if report["type"] != "returned":
            # Raised here, it would look like the plugin's own exception and could pass a check.
            connection.sendall(json.dumps({**report, "type": "broken"}).encode() + b"\n")
            return neutral
        return names["_"]
