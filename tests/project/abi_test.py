"""The binary interface of the C headers keeps all that abi_baseline.txt records.

It may gain constants, functions and structs, and fields at the end of a struct that begins with
struct_size. To record those, run: python3 tests/project/abi_test.py --update
"""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BASELINE = Path(__file__).with_name("abi_baseline.txt")
INCLUDES = [ROOT / "host/include", ROOT / "sdk/include"]

Facts = dict[str, str]

PROBE = """
#include <arrayport/arrayport.h>
#include <cstdio>
#include <cxxabi.h>
#include <typeinfo>
#define TYPE(T) abi::__cxa_demangle(typeid(T).name(), nullptr, nullptr, nullptr)
#define NUMBER(name) std::printf(#name " = %lld\\n", static_cast<long long>(name));
#define TEXT(name) std::printf(#name " = %s\\n", name);
#define ALIAS(name) std::printf(#name " = %s\\n", TYPE(name));
#define STRUCT(name) std::printf("sizeof " #name " = %zu\\n", sizeof(name));
#define FIELD(name, field) \\
  std::printf(#name "." #field " = %zu %s\\n", offsetof(name, field), TYPE(decltype(name::field)));
"""


def questions(header: str) -> Iterator[str]:
    """A line of the probe for each name that the preprocessed header declares."""
    for name, quote in re.findall(r'^#define (AP_\w+) (?:\d|("))', header, re.MULTILINE):
        yield f"TEXT({name})" if quote else f"NUMBER({name})"
    code = re.sub(r"^#.*", "", header, flags=re.MULTILINE)
    for body in re.findall(r"enum \{(.*?)\}", code, re.DOTALL):
        yield from (f"NUMBER({name})" for name in re.findall(r"(?:^|,)\s*(AP_\w+)", body))
    for name, body in re.findall(r"struct (ap_\w+) \{(.*?)\}", code, re.DOTALL):
        yield f"STRUCT({name})"
        body = re.sub(r"\(\*(\w+)\)\([^;]*\)", r"\1", body)
        for field in re.findall(r"(\w+)(?:\[\w+\])?[,;]", body):
            yield f"FIELD({name}, {field})"
    for name in re.findall(r"(?:typedef \w+ |\)\) \w+ |typedef const \w+\* )(ap_\w+)[;(]", code):
        yield f"ALIAS({name})"


def measure(includes: list[Path]) -> str:
    flags = [f"-I{folder}" for folder in includes]
    preprocess = ["cc", "-E", "-P", "-dD", *flags, "-"]
    header = subprocess.check_output(
        preprocess, input="#include <arrayport/arrayport.h>", text=True
    )
    source = PROBE + "int main() {\n" + "\n".join(questions(header)) + "\n}\n"
    with tempfile.TemporaryDirectory() as scratch:
        command = ["c++", *flags, "-o", f"{scratch}/probe", "-x", "c++", "-"]
        subprocess.run(command, input=source, text=True, check=True)
        return subprocess.check_output([f"{scratch}/probe"], text=True)


def facts_in(text: str) -> Facts:
    return dict(line.split(" = ", 1) for line in text.splitlines())


def breaks(old: Facts, new: Facts) -> Iterator[str]:
    def can_grow(struct: str) -> bool:
        return f"{struct}.struct_size" in old

    for name, was in old.items():
        grows = name.endswith("_COUNT") or can_grow(name.removeprefix("sizeof "))
        if name not in new:
            yield f"{name} is gone"
        elif new[name] != was and not (grows and int(new[name]) > int(was)):
            yield f"{name} was {was}, and is {new[name]}"
    for name in new.keys() - old.keys():
        struct = name.partition(".")[0]
        size = old.get(f"sizeof {struct}")
        # A field in the old padding would not show in struct_size.
        if size and not (can_grow(struct) and int(new[name].split()[0]) >= int(size)):
            yield f"{name} is new, and not past the end of a struct that may grow"


class BinaryInterface(unittest.TestCase):
    baseline = facts_in(BASELINE.read_text())

    def test_keeps_the_baseline(self) -> None:
        self.assertEqual(list(breaks(self.baseline, facts_in(measure(INCLUDES)))), [])

    def test_the_headers_are_strict_c99(self) -> None:
        flags = ["-std=c99", "-pedantic-errors", "-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
        command = ["cc", *flags, *(f"-I{folder}" for folder in INCLUDES), "-x", "c", "-"]
        for header in "provider.h", "arrayport.h":
            subprocess.run(command, input=f"#include <arrayport/{header}>\n", text=True, check=True)

    def test_a_change_is_found_and_growth_is_not(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copytree(ROOT / "sdk/include", scratch, dirs_exist_ok=True)
            header = Path(scratch, "arrayport/provider.h")
            text = header.read_text()
            for before, after in [
                ("} ap_provider;", "void (*more)(void); } ap_provider;"),
                ("AP_OK = 0,", "AP_OK = 0, AP_MORE = 6,"),
                ("} ap_scalar;", "int more; } ap_scalar;"),
                ("const char* name;", "int squeezed; const char* name;"),
                ("AP_OP_END = 16", "AP_OP_END = 21"),
                ("(*close)(ap_context*", "(*close)(int, ap_context*"),
                ('#define AP_SORT "sort/1"', ""),
            ]:
                text = text.replace(before, after)
            header.write_text(text)
            found = breaks(self.baseline, facts_in(measure([Path(scratch), *INCLUDES])))
        changed = ["ap_scalar", "ap_scalar.more", "ap_operation.squeezed", "ap_provider.close"]
        names = [line.removeprefix("sizeof ").split()[0] for line in found]
        self.assertCountEqual(names, [*changed, "AP_OP_END", "AP_SORT"])


if __name__ == "__main__":
    if sys.argv[1:] == ["--update"]:
        BASELINE.write_text(measure(INCLUDES))
    else:
        unittest.main()
