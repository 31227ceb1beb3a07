"""Time every feature through every interface, against the installed peers, and print Markdown tables."""

import os
import platform
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from tools.experiments.datasets import create_data_parser

BENCHMARKS = (
    "classifiers",
    "defaults",
    "check",
    "formats",
    "lsp",
    "web",
    "commands",
    "filter",
    "sklearn_pipeline",
    "scale",
)
_PACKAGES = ("svwcore", "numpy", "pyromark", "scikit-learn", "fasttext-numpy2")
# Each benchmark runs in a new process, so that none inherits another's heap or caches.
_SCRIPT = "import pathlib, sys, tools.benchmarks.{} as module; module.run_benchmark(pathlib.Path(sys.argv[1]))"


def main() -> int:
    parser = create_data_parser(__doc__)
    parser.add_argument("names", nargs="*", choices=BENCHMARKS, help="the benchmarks to run (default: all)")
    arguments = parser.parse_args()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    print(describe_machine())
    exit_codes = []
    for name in arguments.names or BENCHMARKS:
        print(f"\n## {name}\n", flush=True)
        exit_codes.append(subprocess.call([sys.executable, "-c", _SCRIPT.format(name), arguments.data.resolve()]))
    return 1 if any(exit_codes) else 0


def describe_machine() -> str:
    cpu_info = Path("/proc/cpuinfo")
    model_match = re.search(r"model name\s*: (.*)", cpu_info.read_text()) if cpu_info.exists() else None
    versions = {package.name: package.version for package in metadata.distributions()}
    installed = ", ".join(f"{name} {versions[name]}" for name in _PACKAGES if name in versions)
    processor = model_match[1] if model_match else platform.machine()
    return f"{os.process_cpu_count()} cores of {processor}, Python {platform.python_version()}, {installed}"


if __name__ == "__main__":
    raise SystemExit(main())
