#!/usr/bin/env python3
"""tables.py RAW OUT: joins what record.sh left in RAW/ladders into tables, one for each set.

It leaves out the programs that were not recorded.
"""
import csv
import pathlib
import re
import sys
from collections.abc import Iterator

COLUMNS = ("job rung size cold_us cold_least_us cold_most_us dirty_us warm_us grid block registers "
           "shared_bytes local_bytes resident_blocks differences symbol").split()
SPILLS = r"properties for (\S+)\s+\d+ bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads"
HERE = pathlib.Path(__file__).parent


def times(raw: pathlib.Path, program: str, scale: str) -> Iterator[dict[str, str]]:
    spills = {symbol: rest for symbol, *rest in re.findall(SPILLS, (raw / f"{program}.ptxas").read_text())}
    for line in (raw / f"{program}.{scale}").read_text().splitlines():
        row = dict(file=f"{program}.cu", **dict(zip(COLUMNS, line.split("\t"))))
        row["spill_store_bytes"], row["spill_load_bytes"] = spills[row["symbol"]]
        yield row


def counters(raw: pathlib.Path, program: str, rungs: list[str]) -> Iterator[dict[str, str]]:
    metrics = ",".join(re.findall(r"^metrics\+?=,?(\S+)", (HERE.parent / "record.sh").read_text(), re.M))
    lines = [line for line in (raw / f"{program}.ncu").read_text().splitlines() if line.startswith('"')]
    launches = list(csv.DictReader(lines))[1:]  # The first row has the units.
    assert len(launches) == len(rungs), program
    for rung, launch in zip(rungs, launches):
        yield dict(rung=rung, **{name: launch[name].replace(",", "") for name in metrics.split(",")})


def main() -> None:
    raw, out = pathlib.Path(sys.argv[1]) / "ladders", pathlib.Path(sys.argv[2])
    with open(HERE / "split.tsv") as file:
        split = list(csv.DictReader(file, delimiter="\t"))
    tables = {"times": [], "large": [], "counters": []}
    for source in sorted({row["file"] for row in split}):
        program = source.removesuffix(".cu")
        if not (raw / f"{program}.small").exists():
            continue
        tables["times"] += times(raw, program, "small")
        if source.startswith("fresh-"):
            continue
        tables["large"] += times(raw, program, "large")
        tables["counters"] += counters(raw, program, [row["rung"] for row in split if row["file"] == source])
    half_of = {row["rung"]: row["set"] for row in split}
    for name, rows in tables.items():
        for half in {half_of[row["rung"]] for row in rows}:
            with open(out / f"{name}-{half}.tsv", "w") as file:
                writer = csv.DictWriter(file, rows[0].keys(), delimiter="\t", lineterminator="\n")
                writer.writeheader()
                writer.writerows(row for row in rows if half_of[row["rung"]] == half)


main()
