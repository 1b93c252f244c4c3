"""The one-line faults that can be planted in a module's source. Nothing here runs that source."""

import ast
import copy
import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase

# What no spec orders: logging, deprecation and metrics.
ASIDE = re.compile(
    r"(LOG|_?log|_?logger|logging|warnings)\.|(self\.(log|logger)\.)|[\w.]*(deprecat|report_timing|_warn)"
)
SIMPLE = (
    ast.Expr,
    ast.Assign,
    ast.AugAssign,
    ast.AnnAssign,
    ast.Return,
    ast.Raise,
    ast.Delete,
    ast.Break,
    ast.Continue,
)
COMPARISONS: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
}
DERIVATIONS = {"reply": "forward", "forward": "reply"}
OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}


class StaleTarget(Exception):
    pass


@dataclass(frozen=True)
class Site:
    """A simple statement, or the condition of an `if` or a `while`."""

    module: str
    function: str
    node: ast.stmt | ast.expr
    key: str  # the same while the function holds this text, wherever it moves


@dataclass(frozen=True)
class Fault:
    site: Site
    kind: str
    text: str

    @property
    def id(self) -> str:
        return hashlib.sha256(f"{self.site.key} {self.kind} {self.text}".encode()).hexdigest()[:10]


def is_aside(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return all(map(is_aside, statement.body + statement.orelse))
    if not isinstance(statement, ast.Expr):
        return isinstance(statement, ast.Pass)
    return isinstance(statement.value, ast.Constant) or bool(ASIDE.match(ast.unparse(statement)))


def nodes_in(parent: ast.AST) -> Iterator[ast.stmt | ast.expr]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.expr) or (isinstance(node, ast.stmt) and is_aside(node)):
            continue
        if isinstance(node, SIMPLE):
            yield node
        elif isinstance(node, (ast.If, ast.While)):
            yield node.test
        yield from nodes_in(node)


def functions_in(parent: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[tuple[str, ast.AST]]:
    for node in parent.body:
        if isinstance(node, ast.ClassDef):
            yield from functions_in(node, f"{prefix}{node.name}.")
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            yield prefix + node.name, node


def sites_in(module: str, source: str, wanted: list[str]) -> list[Site]:
    """Those of the functions that the globs name. A glob that names none is a StaleTarget."""
    functions = list(functions_in(ast.parse(source)))
    if unknown := [glob for glob in wanted if not any(fnmatchcase(name, glob) for name, _ in functions)]:
        raise StaleTarget(f"{module} has no {', '.join(unknown)}")
    sites = []
    seen: Counter[str] = Counter()
    for name, function in functions:
        for node in nodes_in(function) if any(fnmatchcase(name, glob) for glob in wanted) else ():
            key = f"{module} {name} {ast.unparse(node)}"
            seen[key] += 1
            sites.append(Site(module, name, node, f"{key} {seen[key]}"))
    return sites


def key_in(node: ast.AST) -> list[ast.Constant]:
    keys: list[ast.expr | None] = []
    if isinstance(node, ast.Dict):
        keys = node.keys
    elif isinstance(node, ast.Subscript):
        keys = [node.slice]
    elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("get", "pop", "setdefault"):
        keys = list(node.args[:1])
    return [key for key in keys if isinstance(key, ast.Constant) and isinstance(key.value, str)]


def changes_of(node: ast.AST) -> Iterator[tuple[str, ast.AST, str, object]]:
    """The kind, and which attribute of which node gets which value."""
    for key in key_in(node):
        yield "key", key, "value", f"{key.value!s}_"
    if isinstance(node, ast.Compare):
        yield "comparison", node, "ops", [COMPARISONS[type(node.ops[0])](), *node.ops[1:]]
    elif isinstance(node, ast.BoolOp):
        for dropped in range(len(node.values)):
            yield "operand", node, "values", node.values[:dropped] + node.values[dropped + 1 :]
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield "constant", node, "value", not node.value
    elif isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
        yield "constant", node, "value", node.value + 1
    elif isinstance(node, (ast.BinOp, ast.AugAssign)) and isinstance(node.op, (ast.Add, ast.Sub)):
        if not any(
            isinstance(part, (ast.List, ast.JoinedStr)) or " '" in f" {ast.unparse(part)}" for part in ast.walk(node)
        ):
            yield "sign", node, "op", ast.Sub() if isinstance(node.op, ast.Add) else ast.Add()
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in DERIVATIONS:
        yield "derivation", node.func, "attr", DERIVATIONS[node.func.attr]
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in OPPOSITES:
        yield "opposite", node.func, "id", OPPOSITES[node.func.id]
    elif isinstance(node, ast.comprehension) and node.ifs:
        yield "filter", node, "ifs", []


def whole_changes_of(node: ast.stmt | ast.expr) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.expr):
        if not isinstance(node, ast.Compare):
            yield "negation", f"not ({ast.unparse(node)})"
        yield "never", "False"
    elif isinstance(node, ast.Return):
        yield "drop", "pass"
    # Without its assignment a name is unbound, and any case sees that crash.
    elif not isinstance(node, (ast.Assign, ast.AnnAssign)) or re.match(r"\w+[.\[]", ast.unparse(node)):
        yield "drop", "pass"
        if isinstance(node, ast.Expr):
            yield "early return", "return"


def faults_at(site: Site) -> list[Fault]:
    found = list(whole_changes_of(site.node))
    draft = copy.deepcopy(site.node)
    for node in ast.walk(draft) if not isinstance(draft, ast.Raise) else ():
        for kind, target, attribute, value in changes_of(node):
            original = getattr(target, attribute)
            setattr(target, attribute, value)
            found.append((kind, ast.unparse(draft)))
            setattr(target, attribute, original)
    return [Fault(site, kind, text) for kind, text in dict.fromkeys(found) if text != ast.unparse(site.node)]


def rewritten(source: str, edits: list[tuple[Site, int, str]]) -> str:
    """Each site reports its number when it is reached, and has the given text. No line changes its number."""
    data = source.encode()
    starts = [0, 0, *(match.end() for match in re.finditer(b"\n", data))]
    for site, number, text in sorted(edits, key=lambda e: (e[0].node.lineno, e[0].node.col_offset), reverse=True):
        node = site.node
        assert node.end_lineno and node.end_col_offset
        hit = f"_conform_hit({number}" + "\n" * (node.end_lineno - node.lineno) + ")"
        new = f"({hit} or ({text}))" if isinstance(node, ast.expr) else f"{hit}; {text}"
        start, end = starts[node.lineno] + node.col_offset, starts[node.end_lineno] + node.end_col_offset
        data = data[:start] + new.encode() + data[end:]
    return data.decode()
