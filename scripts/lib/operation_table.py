"""Prints docs/operations.md, from the operations that the C library reports.

Run it as: python3 operation_table.py PATH/TO/libarrayport_c.so.1
"""

import ctypes
import json
import sys
from typing import TypedDict

PAGE = """\
# Operations

These are all the operations of `ap_apply`. [Embedding](embedding.md#operations) describes the
options that they share. `scripts/function-table` writes this page from the code.

## On each element

Inputs broadcast. Each operation means what Octave's function or operator of that kind does on one
element; `<arrayport/elementwise.def>` has the types that it takes.

- **Of one input:** {unary}
- **Of two:** {binary}

## The others

An input that ends in `?` may be left out, and one that ends in `...` stands for any number. Ask for
as many results as you need. Of an option's choices, the first is the default. The operations that
begin with `trace_` are for [tracing](embedding.md#tracing).

| Operation | Options | Results | Meaning |
|---|---|---|---|
{rows}"""


class Operation(TypedDict):
    inputs: list[str]
    options: list[str]
    results: list[str]
    summary: str


def operations(path: str) -> dict[str, Operation]:
    library = ctypes.CDLL(path)
    runtime, text = ctypes.c_uint64(), ctypes.c_char_p()
    error = ctypes.create_string_buffer(1024)
    failed = library.ap_create_runtime(None, ctypes.byref(runtime), error)
    if failed or library.ap_report(runtime, b"operations", ctypes.byref(text), error):
        sys.exit(error.value.decode())
    table: dict[str, Operation] = json.loads(text.value or b"")
    return table


def quoted(words: list[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def row(name: str, operation: Operation) -> str:
    call = f"`{name}({', '.join(operation['inputs'])})`"
    cells = [call, quoted(operation["options"]), quoted(operation["results"]), operation["summary"]]
    return f"| {' | '.join(cells)} |"


def page(table: dict[str, Operation]) -> str:
    arity = {name: len(it["inputs"]) for name, it in table.items() if not it["summary"]}
    return PAGE.format(
        unary=quoted(sorted(name for name in arity if arity[name] == 1)),
        binary=quoted(sorted(name for name in arity if arity[name] == 2)),
        rows="\n".join(row(name, it) for name, it in table.items() if it["summary"]),
    )


if __name__ == "__main__":
    print(page(operations(sys.argv[1])))
