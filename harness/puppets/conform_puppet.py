"""What every puppet does: report a call to the harness, and do as it says.

The harness sends orders, a JSON line each:

    {"eval": X, "as": NAME}   evaluate X, keep it under NAME, and report the value or the exception
    {"return": X}             end the call with X
    {"raise": TEXT}           end the call with a RuntimeError
    {}                        end the call with its neutral result

X is JSON in which these objects stand for Python values:

    {"@get": "self.bus"}      an argument, a kept name or "module:name", then attributes, keys or indices
    {"@call": PATH, "args": [X...], "kwargs": {KEY: X}}
    {"@handler": "PUPPET.METHOD"}   a function of one message, which reports its calls under that name
    {"@bytes": HEX}, {"@tuple": [X...]}
"""

import dataclasses
import importlib
import json
import math
import os
import socket
import traceback
from collections.abc import Callable
from typing import Any

Names = dict[str, Any]

# Values that outlast a call, such as skills; orders reach them as "conform_puppet:kept.KEY".
kept: Names = {}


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


def follow(path: str, names: Names) -> Any:
    module, _, steps = path.rpartition(":")
    value: Any = importlib.import_module(module) if module else names
    for step in steps.split("."):
        if isinstance(value, dict) and step in value:
            value = value[step]
        else:
            value = value[int(step)] if step.isdigit() else getattr(value, step)
    return value


def handler(name: str) -> Callable[..., Any]:
    def handle(message: Any) -> Any:
        return forward(name, None, message=message)

    handle.__name__ = handle.__qualname__ = name.rpartition(".")[2]
    return handle


def evaluate(expression: Any, names: Names, message: Any) -> Any:
    """OVOS finds the message being handled among the named parameters of nearby frames: hence `message`."""
    if isinstance(expression, list):
        return [evaluate(item, names, message) for item in expression]
    if not isinstance(expression, dict):
        return expression
    if "@get" in expression:
        return follow(expression["@get"], names)
    if "@call" in expression:
        args = evaluate(expression.get("args", []), names, message)
        kwargs = evaluate(expression.get("kwargs", {}), names, message)
        return follow(expression["@call"], names)(*args, **kwargs)
    if "@handler" in expression:
        return handler(expression["@handler"])
    if "@bytes" in expression:
        return bytes.fromhex(expression["@bytes"])
    if "@tuple" in expression:
        return tuple(evaluate(expression["@tuple"], names, message))
    return {key: evaluate(item, names, message) for key, item in expression.items()}


def outcome(order: Names, names: Names) -> Names:
    try:
        value = names[order.get("as", "_")] = evaluate(order["eval"], names, names.get("message"))
    except StopIteration:
        raise  # how ovos-workshop aborts a handler
    except Exception as error:
        lines = "".join(traceback.format_exception(error, limit=-3, chain=False)).splitlines()
        return {"type": "raised", "data": {"raised": type(error).__name__, "text": str(error)}, "traceback": lines}
    return {"type": "returned", "data": {"value": plain(value)}}


def forward(name: str, neutral: Any, /, *, parked: bool = False, **names: Any) -> Any:
    """Reports the call `name` with its arguments, and obeys until an order ends it.

    A parked call has no use for a neutral answer: it waits until some case takes it. The arguments `self`,
    and those whose names start with "_", can be reached by orders but are not reported.
    """
    data = plain({key: value for key, value in names.items() if key != "self" and not key.startswith("_")})
    context = (data.get("message") or data).get("context")
    report = {"type": name, "data": data, "context": context, "parked": parked}
    report["service"] = os.environ["CONFORM_SERVICE"]
    with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as orders:
        connection.connect(os.environ["CONFORM_PUPPET_SOCKET"])
        while True:
            connection.sendall(json.dumps(report).encode() + b"\n")
            order = json.loads(orders.readline() or "{}")
            if "eval" not in order:
                break
            report = outcome(order, names)
        if "raise" in order:
            raise RuntimeError(order["raise"])
        if "return" not in order:
            return neutral
        report = outcome({"eval": order["return"]}, names)
        if report["type"] == "raised":
            # Raised here, it would look like the plugin's own exception and could pass a check.
            connection.sendall(json.dumps({**report, "type": "broken"}).encode() + b"\n")
            return neutral
        return names["_"]
