"""check_kit.py [DECLINED...] -- ARRAYPORT check PROVIDER [OPTION...]

Runs the kit, which must pass. The provider must decline every case that matches one of the DECLINED
patterns, and no other. A pattern after "maybe:" allows its cases to be declined, and to pass.
"""

import fnmatch
import json
import subprocess
import sys
from typing import Any


def report_of(command: list[str]) -> Any:
    result = subprocess.run([*command, "--json"], stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode != 0:
        failures = json.loads(result.stdout)["failures"] if result.stdout else []
        lines = [f"{one['reproduce']}  # {one['problem']}" for one in failures]
        sys.exit("\n".join([*lines, f"exit status {result.returncode}"]))
    return json.loads(result.stdout)


def main() -> None:
    split = sys.argv.index("--")
    patterns, command = sys.argv[1:split], sys.argv[split + 1 :]
    report = report_of(command)
    for name in report["declined_cases"]:
        if not any(fnmatch.fnmatchcase(name, one.removeprefix("maybe:")) for one in patterns):
            sys.exit(f"{name} was declined")
    unnarrowed = [word for word in command if not word.startswith("--case=")]
    for pattern in patterns:
        if pattern.startswith("maybe:"):
            continue
        if report_of([*unnarrowed, f"--case={pattern}"])["passed"] > 0:
            sys.exit(f"{pattern} is no longer declined")
    print(f"{report['passed']} passed, and {report['declined']} declined as expected")


if __name__ == "__main__":
    main()
