"""The workloads in other array libraries, for the comparison and for the hardware check.

portable.py has each once, for any library with NumPy's interface. tuned/ has the forms that are
faster for one library on a CPU.

An array has Octave's bytes and its axes reversed, so that it is row-major and a column of the
original is a row here. Axes of extent one are dropped. A program makes a fresh answer in each call,
and leaves its inputs as they were.
"""

import os
from typing import Any

Array = Any
THREADS = len(os.sched_getaffinity(0))
