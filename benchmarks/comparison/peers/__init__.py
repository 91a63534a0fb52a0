"""The workloads in other libraries: PEER_GROUP.py has a function named after each one it enters.

An array arrives with Octave's bytes and its axes reversed, so that it is row-major and a column of
the original is a row here. Axes of extent one are dropped. Answers go back in the same way. A
function makes a fresh answer in each call, and leaves its inputs as they were.
"""

from typing import Any

Array = Any
