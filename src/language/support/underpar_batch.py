"""Gives a wrapper case after case. One file serves Python 2 and 3, hence the type comments.

Each case runs the answer in a new module, so only a library could carry something over. An answer that might change
one is declined, and the judge then forks a process for each of its cases.
"""

import _ast
import gc
import os
import sys
import time

MYPY = False
if MYPY:
    from typing import Any, Iterator  # noqa: F401

# They have no settings, but for `sys`, whose usual ones are put back.
PLAIN_LIBRARIES = set(
    "__future__ abc array bisect cmath collections copy dataclasses enum fractions functools graphlib heapq itertools "
    "json math operator queue re statistics string sys typing".split()
)
REACHING_OUT = set("__builtins__ __import__ delattr eval exec execfile open setattr vars".split())
# A quicker case has left little garbage.
WORTH_COLLECTING = 0.002


def nodes(tree):
    # type: (Any) -> list[Any]
    found = [tree]
    for node in found:
        for field in node._fields:
            value = getattr(node, field, None)
            found += [inner for inner in (value if isinstance(value, list) else [value]) if isinstance(inner, _ast.AST)]
    return found


def is_plain(path):
    # type: (str) -> bool
    with open(path, "rb") as source:
        parts = nodes(compile(source.read(), path, "exec", _ast.PyCF_ONLY_AST))
    imported = [alias for node in parts if isinstance(node, _ast.Import) for alias in node.names]
    libraries = [alias.name for alias in imported]
    libraries += [node.module or "." for node in parts if isinstance(node, _ast.ImportFrom)]
    modules = (PLAIN_LIBRARIES | set(alias.asname for alias in imported if alias.asname)) - set(["sys"])
    stored = [node.value for node in parts if isinstance(node, _ast.Attribute) and isinstance(node.ctx, _ast.Store)]
    return (
        PLAIN_LIBRARIES.issuperset(libraries)
        and REACHING_OUT.isdisjoint(node.id for node in parts if isinstance(node, _ast.Name))
        and modules.isdisjoint(getattr(owner, "id", "") for owner in stored)
    )


def inputs(path):
    # type: (str) -> Iterator[str]
    """A case is over when the next is asked for."""
    folder = os.environ.pop("UNDERPAR_BATCH")
    if not is_plain(path):
        return
    ready = os.open(os.path.join(folder, "ready"), os.O_WRONLY)
    following = os.open(os.path.join(folder, "next"), os.O_RDONLY)
    names = dict(vars(sys))
    lists = [(items, list(items)) for items in (sys.argv, sys.path)]
    depth = sys.getrecursionlimit()
    getattr(gc, "freeze", gc.collect)()
    while os.write(ready, b"\n") and os.read(following, 1):
        started = time.time()
        with open(os.path.join(folder, "stdin")) as file:
            text = file.read()
        yield text
        for stream in (sys.stdout, sys.stderr):
            stream.flush()
        for name in set(vars(sys)).difference(names):
            delattr(sys, name)
        vars(sys).update(names)
        for items, earlier in lists:
            items[:] = earlier
        sys.setrecursionlimit(depth)
        if time.time() - started > WORTH_COLLECTING:
            sys.modules.pop("solution", None)
            gc.collect()
