"""Calls the function that an answer ends with. One file serves Python 2 and 3, hence the type comments."""

import _ast  # `ast`, like `typing`, would add milliseconds to every case.
import os
import sys

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

MARKER = b"\0returned\0"
# Not an identifier, so it cannot clash with a name of the answer's.
SLOT = "<answer>"
NO_FUNCTION = "the answer must end with a function: a lambda, a def, or an assignment of one"
# More than the frames that this file puts under the answer's.
OWN_FRAMES = 10
TEXT = type(b"".decode())


def argument(line):
    # type: (str) -> int | str
    if line[0] == "i":
        return int(line[1:])
    data = bytearray.fromhex(line[1:])
    return str(data) if sys.version_info[0] == 2 else data.decode("utf-8")


def name_function(statements):
    # type: (list[Any]) -> str
    """Returns the name that the last statement binds, first making it bind one if need be."""
    last = statements[-1] if statements else None
    if isinstance(last, (_ast.FunctionDef, _ast.ClassDef)):
        return last.name
    if isinstance(last, _ast.ImportFrom):
        return last.names[-1].asname or last.names[-1].name
    if not isinstance(last, (_ast.Expr, _ast.Assign)):
        sys.exit(NO_FUNCTION)
    place = {"lineno": last.lineno, "col_offset": last.col_offset}  # type: dict[str, Any]
    targets = [_ast.Name(id=SLOT, ctx=_ast.Store(), **place)]
    statements[-1] = _ast.Assign(targets=getattr(last, "targets", []) + targets, value=last.value, **place)
    return SLOT


def load(path, module):
    # type: (str, Any) -> Any
    with open(path, "rb") as source:
        tree = compile(source.read(), path, "exec", _ast.PyCF_ONLY_AST)  # type: Any
    name = name_function(tree.body)
    names = vars(module)
    exec(compile(tree, path, "exec"), names)
    function = names.get(name)
    names.pop(SLOT, None)
    if not callable(function):
        sys.exit(NO_FUNCTION)
    return function


def decimal(number):
    # type: (float) -> str
    if number.is_integer():
        return str(int(number))
    digits, _, exponent = repr(abs(number)).partition("e")
    if exponent:
        digits = "0." + "0" * (-int(exponent) - 1) + digits.replace(".", "")
    return "-" + digits if number < 0 else digits


def plain(value):
    # type: (Any) -> Any
    """Turns NumPy's scalars and arrays into Python's, a dict into its pairs, and any other collection into a list."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, dict):
        return list(value.items())
    if hasattr(value, "__iter__") and not isinstance(value, (TEXT, bytes, bytearray)):
        return list(value)
    return value


def line(value):
    # type: (Any) -> bytes
    value = plain(value)
    if value is None:
        return b""
    if isinstance(value, list):
        return b" ".join(map(line, value))
    if isinstance(value, (bytes, bytearray)):
        return bytes(value)
    if isinstance(value, bool):
        value = int(value)
    elif isinstance(value, float):
        value = decimal(float(value))
    elif hasattr(value, "to_integral") and value.is_finite() and value == value.to_integral():
        value = int(value)  # A whole Decimal.
    return TEXT(value).encode("utf-8")


def lines(value):
    # type: (Any) -> bytes
    value = plain(value)
    if value is None:
        return b""
    return b"".join(line(item) + b"\n" for item in (value if isinstance(value, list) else [value]))


def main():
    # type: () -> None
    del sys.argv[0]
    arguments = [argument(text) for text in sys.stdin.read().split()]
    # The answer may close or replace its stdout.
    stdout, output = sys.stdout, os.fdopen(os.dup(1), "wb")
    sys.setrecursionlimit(sys.getrecursionlimit() + OWN_FRAMES)

    # Python 2 clears a module that nothing refers to, so this one stays, under another name.
    wrapper = sys.modules["<wrapper>"] = sys.modules["__main__"]
    module = sys.modules["__main__"] = type(sys)("__main__")
    vars(module).update(__file__=sys.argv[0], __builtins__=vars(wrapper)["__builtins__"])

    # A lazy value may print as it is read, so all of it is read before the marker is written.
    text = lines(load(sys.argv[0], module)(*arguments))
    if not stdout.closed:
        stdout.flush()
    output.write(MARKER + text)
    output.close()


main()
