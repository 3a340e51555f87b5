"""Gives a wrapper case after case, and undoes what each left behind. For Python 2 and 3, hence the type comments."""

import os
import sys

MYPY = False
if MYPY:
    from typing import Any, Iterator  # noqa: F401

OWN_MODULES = ("call", __name__)


def inputs():
    # type: () -> Iterator[str]
    """A case is over when the next is asked for."""
    folder = os.environ.pop("UNDERPAR_BATCH")
    ready = os.open(os.path.join(folder, "ready"), os.O_WRONLY)
    following = os.open(os.path.join(folder, "next"), os.O_RDONLY)
    builtins = sys.modules["builtins" if sys.version_info[0] > 2 else "__builtin__"]
    namespaces = [(vars(module), dict(vars(module))) for module in (sys, builtins)]
    lists = [(items, list(items)) for items in (sys.argv, sys.path)]
    modules = set(sys.modules).union(OWN_MODULES)
    depth = sys.getrecursionlimit()
    while os.write(ready, b"\n") and os.read(following, 1):
        with open(os.path.join(folder, "stdin")) as file:
            text = file.read()
        yield text
        for stream in (sys.stdout, sys.stderr):
            stream.flush()
        # A program waits for its threads, so this one has to end as any other would.
        if "threading" in sys.modules and sys.modules["threading"].active_count() > 1:
            return
        for names, before in namespaces:
            restore(names, before)
        for items, earlier in lists:
            items[:] = earlier
        sys.setrecursionlimit(depth)
        forget_own_modules(modules)


def restore(names, before):
    # type: (dict[str, Any], dict[str, Any]) -> None
    names.update(before)
    for name in set(names).difference(before):
        del names[name]


def forget_own_modules(kept):
    # type: (set[str]) -> None
    """The answer's are loaded again for each case. Libraries stay, and join `kept`."""
    top = os.path.dirname(__file__) + os.sep
    for name in set(sys.modules) - kept:
        if (getattr(sys.modules[name], "__file__", None) or "").startswith(top):
            del sys.modules[name]
        else:
            kept.add(name)
