"""Runs clang-tidy on C++ and CUDA sources. Headers are checked where they are included.

Usage: tidy.py CLANG_TIDY BUILD_FOLDER JOBS SOURCE...

Most of clang-tidy's time goes into system headers. So the files that share their compiler options
are checked as one unit, which is several times faster.
"""

import json
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Options = tuple[str, ...]

# -w leaves warnings to the compiler that builds the code.
CLANG_OPTIONS = ("-w", "-Xclang", "-analyzer-config", "-Xclang", "mode=shallow")
# These steer code generation only, and clang rejects many of them.
GCC_TUNING = ("-f", "--param")


def host_options(build: Path) -> dict[Path, Options]:
    """Each file's options for the C++ compiler. A kernel has those of the host twin."""
    options = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        compiler, *words = shlex.split(entry["command"])
        if Path(compiler).name != "nvcc":
            options[Path(entry["file"]).resolve()] = tuple(
                word for word in words[: words.index("-o")] if not word.startswith(GCC_TUNING)
            )
    return options


def group_by_options(sources: list[Path], known: dict[Path, Options]) -> dict[Options, list[Path]]:
    groups = defaultdict(list)
    for source in sources:
        # A file that this configuration leaves out borrows the options of a neighbour. One more
        # keeps it out of the unit of any file whose place it would take.
        neighbours = ((*known[other], "-w") for other in known if other.parent == source.parent)
        options = known.get(source) or (next(neighbours, None) if source.suffix != ".cu" else None)
        if options:
            groups[options].append(source)
        else:
            print(f"clang-tidy: skipping {source}; the C++ compiler does not build it here.")
    return groups


def tidy(program: str, files: list[Path], options: Options) -> str:
    """Returns the findings, or nothing."""
    # The analyser follows included sources only from a file with this prefix.
    with tempfile.NamedTemporaryFile("w", prefix="UnifiedSource", suffix=".cpp") as unit:
        unit.writelines(f'#include "{file}"  // NOLINT\n' for file in files)
        unit.flush()
        command = [program, "--quiet", "--config-file=.clang-tidy", unit.name]
        command += ["--", *options, *CLANG_OPTIONS]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        return ""
    return f"{result.stdout}{result.stderr}Exit status {result.returncode} on {files[0]}\n"


def findings(program: str, files: list[Path], options: Options) -> str:
    """Files whose private names clash do not compile as one unit, and are taken in halves."""
    found = tidy(program, files, options)
    if len(files) > 1 and "[clang-diagnostic-error]" in found:
        half = len(files) // 2
        return findings(program, files[:half], options) + findings(program, files[half:], options)
    return found


def main() -> int:
    program, build, jobs, *names = sys.argv[1:]
    sources = [Path(name).resolve() for name in names if name.endswith((".cpp", ".cu"))]
    groups = group_by_options(sources, host_options(Path(build)))
    largest_first = sorted(groups, key=lambda options: -len(groups[options]))
    with ThreadPoolExecutor(int(jobs)) as pool:
        found = "".join(pool.map(lambda key: findings(program, groups[key], key), largest_first))
    print(found or f"clang-tidy: {sum(map(len, groups.values()))} files are clean.")
    return 1 if found or not groups else 0


if __name__ == "__main__":
    sys.exit(main())
