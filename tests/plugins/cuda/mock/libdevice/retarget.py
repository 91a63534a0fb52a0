"""retarget.py OPT LLC LIBDEVICE FUNCTIONS OBJECT

Compiles the CUDA Toolkit's own mathematics for the host, so that kernels on the mock round as
they do on a GPU. LIBDEVICE is the toolkit's bitcode, and FUNCTIONS lists what is kept of it. Each
GPU instruction in it becomes a call of the function that instructions.cpp defines for it.
"""

import re
import subprocess
import sys
from pathlib import Path

ASSEMBLY = re.compile(r'call (.+?) asm (?:\w+ )*"([^"]*)", "([^"]*)"\((.*)\)')


def name_of_assembly(text: str, constraints: str) -> str:
    """Names a block by its first instruction that computes, and by the kinds of its operands."""
    opcodes = re.findall(r"(?<![\w.$])(?!mov)[a-z]+(?:\.\w+)+", re.sub(r"\\\w\w", " ", text))
    return f"ptx_{opcodes[0].replace('.', '_')}_{re.sub('[=,]', '', constraints)}"


def for_the_host(module: str) -> str:
    declarations: set[str] = set()

    def as_call(match: re.Match[str]) -> str:
        result, text, constraints, arguments = match.groups()
        name = name_of_assembly(text, constraints)
        types = ", ".join(argument.split()[0] for argument in arguments.split(", "))
        declarations.add(f"declare {result} @{name}({types})\n")
        return f"call {result} @{name}({arguments})"

    module = re.sub(r"^target .*", "", module, flags=re.MULTILINE)
    module = re.sub(
        r"@(?:llvm\.|__)(nvvm[\w.]+)", lambda match: "@" + match[1].replace(".", "_"), module
    )
    return ASSEMBLY.sub(as_call, module) + "".join(sorted(declarations))


def main() -> None:
    opt, llc, libdevice, functions, output = sys.argv[1:]
    names = re.findall(r"^TOOLKIT_FUNCTION\((\w+)", Path(functions).read_text(), re.MULTILINE)
    kept = ",".join(f"__nv_{name},__nv_{name}f" for name in names)
    module = subprocess.check_output(
        [
            opt,
            "-S",
            "-internalize",
            f"-internalize-public-api-list={kept}",
            "-globaldce",
            libdevice,
        ],
        text=True,
    )
    subprocess.run(
        [llc, "-filetype=obj", "-relocation-model=pic", "-fp-contract=off", "-o", output],
        input=for_the_host(module),
        text=True,
        check=True,
    )


if __name__ == "__main__":
    main()
