"""Tells language runtimes a bot's limits, and reads what they say in return.

A runtime that is not told sizes its heap and its thread pools for the whole machine. It then passes the
memory limit with garbage that it could have collected.
"""

import re
from collections.abc import Mapping

import psutil

from referee.match.limits import Limits

_JAVA_OPTIONS = "JAVA_TOOL_OPTIONS"
_NUMERICAL_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_OTHER_THREADS = ("GOMAXPROCS", "RAYON_NUM_THREADS", "PYTHON_CPU_COUNT")

# These runtimes follow their last words with a stack trace that may be longer than the log's tail.
_FATAL_LACK_OF_MEMORY = re.compile(
    rb"JavaScript heap out of memory|fatal error: (runtime: )?(out of|cannot allocate) memory"
    rb'|Exception in thread "main" java\.lang\.OutOfMemoryError'
)


def limit_variables(limits: Limits, cores: int, own: Mapping[str, str]) -> dict[str, str]:
    """The environment variables that state the limits, except for those that the bot sets in `own`."""
    variables: dict[str, str] = {}
    java_options = []
    if limits.memory_mb << 20 < psutil.virtual_memory().total:
        heap_mb = _heap_mb(limits.memory_mb)
        variables |= {"NODE_OPTIONS": f"--max-old-space-size={heap_mb}", "GOMEMLIMIT": f"{heap_mb}MiB"}
        # Unlike -Xmx, these only change the JVM's default, so they never clash with a bot's -Xms.
        java_options += [f"-XX:ErgoHeapSizeLimit={heap_mb}m", "-XX:MaxRAMPercentage=90.0"]
    if cores:
        variables |= dict.fromkeys(_OTHER_THREADS, str(cores))
        if own.keys().isdisjoint(_NUMERICAL_THREADS):  # one of ours could outrank the bot's
            variables |= dict.fromkeys(_NUMERICAL_THREADS, str(cores))
        java_options.append(f"-XX:ActiveProcessorCount={cores}")
    if java_options:
        variables[_JAVA_OPTIONS] = " ".join(java_options)
    return {name: value for name, value in variables.items() if name not in own}


def _heap_mb(memory_mb: int) -> int:
    """The heap leaves room for the runtime's own code, and for its collector's tables, which grow with it."""
    return max(memory_mb - 64 - memory_mb // 8, memory_mb // 2)


class RuntimeMessages:
    """Reads a bot's standard error for what its runtime says about the limits."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        """`variables` are those that `limit_variables` gave."""
        self.ran_out_of_memory = False
        notice = f"Picked up {_JAVA_OPTIONS}: {variables.get(_JAVA_OPTIONS, '')}"
        self._java_notice = re.compile(re.escape(notice.encode()) + rb"\r?\n")

    def read(self, data: bytes) -> bytes:
        """Returns the data without the line in which a JVM repeats the referee's options."""
        if b"emory" in data and _FATAL_LACK_OF_MEMORY.search(data):
            self.ran_out_of_memory = True
        return self._java_notice.sub(b"", data)
