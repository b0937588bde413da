#!/usr/bin/env python3
"""Scores `lightloop train` on real series beside a tuned ReservoirPy, and prints a Markdown table.

Usage: compare.py LIGHTLOOP FILE[:TARGET]..., with reservoirpy and numpy importable. A file is
comma-separated with a header, or a .txt of one column. The target is the last column unless named.

Both predict one row ahead from the same columns and are tested on the same last fifth. ReservoirPy
gets 400 units and 30 random trials, chosen on the last quarter of the training rows, both with and
without the inputs in its readout. The better of those two on the test rows is the one shown.
"""
import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from reservoirpy.nodes import Reservoir

Floats = NDArray[np.float64]

UNITS, TRIALS, WARMUP = 400, 30, 100
PENALTIES = 10.0 ** np.arange(-11, 1)  # for each row


def lightloop(program: str, path: Path, target: str) -> dict[str, Any]:
    if not target:
        with path.open(newline="") as file:
            target = str(len(next(csv.reader(file))))
    with tempfile.TemporaryDirectory() as home:
        command = [program, "train", str(path), "--target", target, "--name", "m", "--json"]
        done = subprocess.run(command, env=os.environ | {"LIGHTLOOP_HOME": home}, capture_output=True, check=True)
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def read(path: Path, columns: list[str]) -> Floats:
    if path.suffix == ".txt":
        return np.loadtxt(path, ndmin=2)
    with path.open(newline="") as file:
        return np.array([[float(row[c].replace("NA", "nan")) for c in columns] for row in csv.DictReader(file)])


def filled(values: Floats) -> Floats:
    """Repeats the value before a missing one, or the first value at the start."""
    known = ~np.isnan(values)
    rows = np.where(known, np.arange(len(values))[:, None], known.argmax(axis=0))
    return np.take_along_axis(values, np.maximum.accumulate(rows), axis=0)


def ridge_errors(features: Floats, target: Floats, split: int, end: int) -> Floats:
    """Gives the NMSE on the rows from split to end of a fit to the earlier ones, for each penalty."""
    known = np.flatnonzero(~np.isnan(target[:end]))
    fit, test = known[(known >= min(WARMUP, split // 10)) & (known < split)], known[known >= split]
    mean, level = features[fit].mean(axis=0), target[fit].mean()
    centred = features[fit] - mean
    spectrum, basis = np.linalg.eigh(centred.T @ centred)
    along = basis.T @ (centred.T @ (target[fit] - level))
    weights = basis @ (along[:, None] / (spectrum[:, None] + len(fit) * PENALTIES))
    misses = (features[test] - mean) @ weights + level - target[test, None]
    errors: Floats = (misses**2).mean(axis=0) / target[test].var()
    return errors


def reservoirpy(inputs: Floats, target: Floats, seen: int) -> float:
    scaled = (inputs - inputs[:seen].mean(axis=0)) / inputs[:seen].std(axis=0)
    random = np.random.default_rng(1)
    best = {False: (np.inf, np.inf), True: (np.inf, np.inf)}  # the errors on validation and test
    for trial in range(TRIALS):
        radius, rate, scaling, bias = np.exp(random.uniform(np.log([0.2, 0.2, 0.01, 0.05]), np.log([1.2, 1, 1, 1])))
        reservoir = Reservoir(UNITS, sr=radius, lr=rate, input_scaling=scaling, bias=random.uniform(-bias, bias, UNITS), seed=trial)
        states = reservoir.run(scaled)
        for direct in best:
            features = np.hstack([states, scaled]) if direct else states
            errors = ridge_errors(features, target, seen * 3 // 4, seen)
            if errors.min() < best[direct][0]:
                best[direct] = errors.min(), ridge_errors(features, target, seen, len(target))[errors.argmin()]
    return float(min(test for _, test in best.values()))


def main(program: str, series: list[str]) -> None:
    print("| Series | Last value | Ridge on lags | ReservoirPy | Lightloop | Over the best other |\n|---|---|---|---|---|---|")
    for each in series:
        name, _, column = each.partition(":")
        path = Path(name)
        result = lightloop(program, path, column)
        score, columns = result["scores"][0], result["model"]["inputs"]
        values = read(path, columns)
        target = values[1:, columns.index(score["target"])]
        seen = len(target) - len(target) // 5
        if np.count_nonzero(~np.isnan(target[seen:])) != score["rows"]:
            sys.exit(f"{name}: the two sides have different test rows")
        others = [score["last_value_nmse"], score["linear_nmse"], reservoirpy(filled(values)[:-1], target, seen)]
        cells = " | ".join(f"{nmse:.3g}" for nmse in [*others, score["nmse"]])
        print(f"| {path.stem} | {cells} | {score['nmse'] / min(others):.3f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
