"""Proves the properties in formal/ by induction, then shows that planted faults break them.

Yosys turns a proof and the Verilog into an and-inverter graph, with one output for each assertion.
The induction asks ABC for two clocks, from any state at all, with every assertion true in the first
and one false in the second. There is no separate base case: no assertion applies in the first
clock, which is a reset. A planted fault must give a real trace from reset, not just a failed induction.
"""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from faults import RTL, plant

FORMAL = RTL.parent / "formal"
PROOFS = ["core_proof", "converters_proof"]

# Each fault, and the claim that it must break.
PLANTED = [
    ("lost-sample", "core_proof", "each_gets_its_own_reply"),
    ("doubled-sample", "core_proof", "none_is_doubled"),
    ("early-reading", "core_proof", "its_tick_is_to_come"),
    ("withdrawn-reply", "core_proof", "replies_stay"),
    ("dropped-answer", "core_proof", "bus.answers_stay"),
    ("stale-reading", "converters_proof", "one_reading_for_each_kept_tick"),
]

# The products, the FIR's sum, the table and the counters may have any value.
GRAPH = """
read_slang --single-unit --top {proof} -I{rtl} {sources}
    --blackboxed-module fir_lanes --blackboxed-module quarter_sine --blackboxed-module counters
cutpoint -blackbox; cutpoint t:$mul; hierarchy -top {proof}; opt_clean
async2sync; chformal -lower; memory_collect; memory_map; aigmap; techmap; setundef -anyseq
dffunmap; aigmap; zinit -all; write_aiger -zinit -ywmap {out}.json {out}.aig
""".replace("\n    ", " ")


def run(*command: str) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stdout + result.stderr)
    return result.stdout


def abc(commands: str) -> str:
    return run("yosys-abc", "-q", commands)


def graph(proof: str, rtl: Path, out: Path) -> list[str]:
    """Writes out.aig, and returns the names of its assertions."""
    sources = " ".join(str(file) for file in sorted([*rtl.glob("*.v"), *FORMAL.glob("*.sv")]))
    run("yosys", "-q", "-p", GRAPH.format(proof=proof, rtl=rtl, sources=sources, out=out))
    return [".".join(path).lstrip("\\") for path in json.loads(Path(f"{out}.json").read_text())["asserts"]]


def never_true(step: str, first: int, count: int) -> bool:
    said = abc(f"read {step}; cone -O {first} -R {count}; strash; &get; &sat -v -C 10000000")
    return re.search(r"Sat +calls +0 .*\nUndef calls +0 ", said) is not None


def unproved(out: Path, names: list[str]) -> list[str]:
    """Returns the assertions of out.aig that the induction does not carry."""
    n, step = len(names), f"{out}_step.aig"

    # Unroll two clocks, move the first one's outputs to the end, and make those the constraints.
    exchange = "; ".join(f"swappos -N {i}; swappos -N {n + i}; swappos -N {i}" for i in range(n))
    abc(f"read {out}.aig; fold; frames -F 2; {exchange}; constr -N {n}; fold; comb; strash; write {step}")
    if never_true(step, 0, n):
        return []
    return [name for i, name in enumerate(names) if not never_true(step, i, 1)] or names


def prove(proof: str, folder: Path) -> tuple[bool, str]:
    names = graph(proof, RTL, folder / proof)
    if failed := unproved(folder / proof, names):
        return False, f"{proof}: NOT PROVED: {', '.join(failed)}"
    return True, f"{proof}: {len(names)} assertions proved for all time"


def break_with(fault: str, proof: str, claim: str, folder: Path) -> tuple[bool, str]:
    plant(fault, folder / fault)
    names = graph(proof, folder / fault, folder / fault)
    # The induction itself must be able to fail. The small proof shows that in a moment.
    if proof == "converters_proof" and not unproved(folder / fault, names):
        return False, f"planted {fault}: PROVED ALL THE SAME"
    said = abc(f"read {folder}/{fault}.aig; fold; &get; &cone -O {names.index(claim)}; &scl; &put; bmc3 -F 160 -T 300")
    if found := re.search(r"asserted in frame (\d+)", said):
        return True, f"planted {fault}: {claim} fails at clock {found[1]}"
    return False, f"planted {fault}: NOT CAUGHT\n{said}"


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(2) as pool:
        jobs = [pool.submit(prove, proof, folder) for proof in PROOFS]
        jobs += [pool.submit(break_with, *planted, folder) for planted in PLANTED]
        for job in jobs:
            print(job.result()[1], flush=True)
    sys.exit(not all(job.result()[0] for job in jobs))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
