#!/usr/bin/env python3
"""Prints split.tsv, which says for each rung whether a model may be fitted to it.

Only names decide. A job's rungs are ordered by the SHA-256 of their names and dealt in turn to the
two halves, except that some jobs are held out whole, so that a model meets new kinds of kernel.
The files fresh-*.cu were written later, and are a set of their own.
"""
import hashlib
import pathlib
import re

WHOLLY_HELD_OUT = {"sort", "spmv"}

rows = []
for source in sorted(pathlib.Path(__file__).parent.glob("*.cu")):
    for kind, name in re.findall(r'ladder\.(job|rung)\("([^"]+)"', source.read_text()):
        if kind == "job":
            job = name
        else:
            rows.append((source.name, job, name))

print("file\tjob\trung\tset")
for file, job, rung in rows:
    dealt = sorted((r for _, j, r in rows if j == job), key=lambda r: hashlib.sha256(r.encode()).digest())
    held_out = job in WHOLLY_HELD_OUT or dealt.index(rung) % 2 == 1
    print(file, job, rung, "fresh" if file.startswith("fresh-") else "held-out" if held_out else "fit", sep="\t")
