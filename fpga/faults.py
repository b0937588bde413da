"""Faults to plant in a copy of the Verilog, to show that the checks can fail.

As a program, `faults.py NAME FOLDER` writes that copy.
"""

import shutil
import sys
from pathlib import Path

RTL = Path(__file__).parent / "rtl"

# name: file, the right text, the wrong text
FAULTS = {
    "ties-round-down": ("fir.v", "? HALF : total", "? HALF - 1 : total"),
    "dropped-answer": ("axi_lite.v", "write || s_axi_bvalid && !s_axi_bready", "write"),
    "withdrawn-reply": ("loop.v", ".out_ready(m_axis_tready)", ".out_ready(1'b1)"),
    "lost-sample": ("loop.v", ".out_ready(next_ready)", ".out_ready(1'b1)"),
    "doubled-sample": ("fir.v", ".in_valid(working && in_ready)", ".in_valid(working)"),
    "early-reading": ("ticker.v", "tick_keep  = owed[0]", "tick_keep  = owed[1]"),
    "stale-reading": ("serial_converters.v", "{keep_next, keep} <= 0", "keep <= 0"),
}


def plant(name: str, folder: Path) -> None:
    file, right, wrong = FAULTS[name]
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(RTL, folder)
    before, after = (RTL / file).read_text().split(right)  # fails unless the text is there once
    (folder / file).write_text(before + wrong + after)


if __name__ == "__main__":
    plant(sys.argv[1], Path(sys.argv[2]))
