#!/usr/bin/env python3
"""Holds the CUDA reference to a real GPU: records programs on each, and compares the recordings."""

import argparse
import itertools
import math
import os
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SNAPSHOTS_HEADER = Path(__file__).resolve().with_name("snapshots.cuh")
RUN_SECONDS = 120


def wrap_units(program: Path, folder: Path) -> list[str]:
    """Writes a file for each of the program's units that includes it after the recording header."""
    units = sorted(p for p in program.rglob("*") if p.suffix in (".cu", ".cpp")) if program.is_dir() else [program]
    wrappers = [folder / f"unit{index}{unit.suffix}" for index, unit in enumerate(units)]
    for wrapper, unit in zip(wrappers, units, strict=True):
        wrapper.write_text(f'#include "{SNAPSHOTS_HEADER}"\n#include "{unit.resolve()}"\n')
    return [str(wrapper) for wrapper in wrappers]


def record(program: Path, side: str, flags: list[str], recording: Path) -> None:
    stem = recording / f"{program.parent.name}.{program.stem}"
    buffers = Path(f"{stem}.buffers")
    buffers.write_bytes(b"")
    with tempfile.TemporaryDirectory() as scratch:
        units = wrap_units(program, Path(scratch))
        command = ["cu2asc", "run", *units, *flags]
        if side == "gpu":
            command = [f"{scratch}/program"]
            if subprocess.run(["nvcc", "-arch=native", "-w", *units, *flags, "-o", *command]).returncode != 0:
                Path(f"{stem}.output").write_text("did not build\n")
                return
        environment = {**os.environ, "SNAPSHOTS": str(buffers.resolve())}
        run = subprocess.run(["timeout", str(RUN_SECONDS), *command], env=environment, stdout=subprocess.PIPE)
    Path(f"{stem}.output").write_bytes(run.stdout + f"exit {run.returncode}\n".encode())


def read_buffers(path: Path) -> Iterator[tuple[str, bytes]]:
    with path.open("rb") as file:
        while header := file.readline().split():
            yield header[0].decode(), file.read(int(header[1]))


def describe_difference(element: str, ours: bytes, theirs: bytes) -> str | None:
    """Says how two buffers differ, with `verify`'s measure of error. All NaNs count as one value."""
    if ours == theirs:
        return None
    if len(ours) != len(theirs):
        return f"{len(ours)} bytes against {len(theirs)}"
    layout = f"{len(ours) // struct.calcsize(element)}{element}"
    pairs = list(zip(struct.unpack_from(layout, ours), struct.unpack_from(layout, theirs), strict=True))
    unequal = [(a, b) for a, b in pairs if a != b and not (math.isnan(a) and math.isnan(b))]
    if not unequal:
        return None
    if element == "B":
        return f"{len(unequal)} of {len(pairs)} bytes"
    finite = [b for _, b in pairs if math.isfinite(b)]
    rms = math.hypot(*finite) / math.sqrt(len(finite) or 1)
    errors = (abs(a - b) / (abs(b) + rms or 1) if math.isfinite(a - b) else math.inf for a, b in unequal)
    return f"{len(unequal)} of {len(pairs)} values, by at most {max(errors):.1e}"


def differences(ours: Path, theirs: Path) -> Iterator[str]:
    """Takes the two recordings of one program, by their .output files."""
    for a, b in itertools.zip_longest(ours.read_bytes().splitlines(), theirs.read_bytes().splitlines()):
        if a != b:
            yield f"prints {a!r} against {b!r}"
    buffers = (read_buffers(path.with_suffix(".buffers")) for path in (ours, theirs))
    for index, (left, right) in enumerate(itertools.zip_longest(*buffers, fillvalue=("B", b""))):
        if description := describe_difference(left[0], left[1], right[1]):
            yield f"buffer {index}: {description}"


def compare(ours: Path, theirs: Path) -> int:
    outputs = sorted(ours.glob("*.output"))
    identical = 0
    for output in outputs:
        other = theirs / output.name
        found = list(differences(output, other)) if other.exists() else ["was not recorded"]
        identical += not found
        for difference in found:
            print(f"{output.stem}: {difference}")
    print(f"{identical} of {len(outputs)} programs are identical")
    return 0 if outputs and identical == len(outputs) else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    recorder = commands.add_parser("record", help="run programs, and keep their output and device buffers")
    recorder.add_argument("side", choices=["gpu", "reference"])
    recorder.add_argument("recording", type=Path, help="the folder to write")
    recorder.add_argument("programs", type=Path, nargs="+", help="source files, or folders of one program each")
    recorder.add_argument("--flag", action="append", default=[], help="goes to the compiler, as in --flag=-fmad=false")
    recorder.add_argument("-j", type=int, default=os.cpu_count(), help="programs at a time")
    comparer = commands.add_parser("compare", help="list how two recordings differ")
    comparer.add_argument("recordings", type=Path, nargs=2)
    options = parser.parse_args()
    if options.command == "compare":
        return compare(*options.recordings)
    options.recording.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(options.j) as pool:
        list(pool.map(lambda path: record(path, options.side, options.flag, options.recording), options.programs))
    return 0


if __name__ == "__main__":
    sys.exit(main())
