"""Prints what xc7.ys found, and fails if the fabric is too big or too slow for an XC7Z020."""

import json
import re
import sys
from pathlib import Path

MOST_USED = 0.60
MOST_NS = 5.0
XC7Z020 = {"LUTs": 53_200, "flip-flops": 106_400, "DSPs": 220, "block RAMs": 140, "carry chains": 13_300}

# What one cell takes. A cell that is not listed is an error, so that nothing goes uncounted.
COST: dict[str, tuple[str, float]] = {
    **{f"LUT{inputs}": ("LUTs", 1) for inputs in range(1, 7)},
    "INV": ("LUTs", 1),
    "SRL16E": ("LUTs", 1),
    "RAM64M": ("LUTs", 4),
    "MUXF7": ("LUTs", 0),
    "MUXF8": ("LUTs", 0),
    "FDRE": ("flip-flops", 1),
    "FDSE": ("flip-flops", 1),
    "DSP48E1": ("DSPs", 1),
    "RAMB18E1": ("block RAMs", 0.5),
    "RAMB36E1": ("block RAMs", 1),
    "CARRY4": ("carry chains", 1),
}


def report(cells: dict[str, int], picoseconds: int) -> tuple[list[str], bool]:
    """Returns the lines to print, and whether all is within its limit.

    >>> report({"DSP48E1": 132}, 5000)[1], report({"DSP48E1": 133}, 5000)[1], report({}, 5001)[1]
    (True, False, False)
    """
    used = dict.fromkeys(XC7Z020, 0.0)
    for cell, count in cells.items():
        resource, each = COST[cell]
        used[resource] += each * count
    lines = [f"{name:<13}{used[name]:>8g} of {size:<7}{used[name] / size:6.1%}" for name, size in XC7Z020.items()]
    lines.append(f"{'logic delay':<13}{picoseconds / 1000:>8.2f} ns, without routing")
    fits = all(used[name] / size <= MOST_USED for name, size in XC7Z020.items())
    return lines, fits and picoseconds / 1000 <= MOST_NS


def main(folder: Path) -> None:
    cells = json.loads((folder / "cells.json").read_text())["design"]["num_cells_by_type"]
    (latest,) = re.findall(r"Latest arrival time in 'lightloop' is (\d+)", (folder / "timing.txt").read_text())
    lines, passes = report(cells, int(latest))
    print("\n".join(lines))
    if not passes:
        sys.exit(f"over the limit of {MOST_USED:.0%} or {MOST_NS} ns; {folder}/timing.txt has the slowest path")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
