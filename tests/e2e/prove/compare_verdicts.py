"""Compares `gnaw prove` with `--exhaustive` under ASan and UBSan, on generated properties.

usage: compare_verdicts.py FIRST_SEED BATCH_COUNT BATCH_SIZE [OPTION...]

It works in the current directory, with gnaw on PATH and PKG_CONFIG_PATH. Every property must have
the same verdict in both. UNDECIDED is a disagreement, unless the budget of --time causes it.
The options are for `gnaw prove`.
"""

import collections
import json
import os
import pathlib
import random
import shlex
import subprocess
import sys

PROGRAMS = pathlib.Path(__file__).resolve().parent / "programs"
CLANG = os.environ.get("CLANG", "clang-22")


def run(command, statuses=(0,)):
    environment = {**os.environ, "ASAN_OPTIONS": "symbolize=0", "UBSAN_OPTIONS": "symbolize=0"}
    process = subprocess.run(command, capture_output=True, errors="replace", env=environment)
    if process.returncode not in statuses:
        output = (process.stdout + process.stderr)[-4000:]
        sys.exit(f"{shlex.join(command)} exited with {process.returncode}:\n{output}")
    return process.stdout


def build_program(source, program):
    library = shlex.split(run(["pkg-config", "--cflags", "--libs", "gnaw-test"]))
    flags = ["-std=gnu23", "-w", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    run([CLANG, *flags, f"-I{PROGRAMS}", str(source), *library, "-o", program])


def generate_bodies(seed, count):
    path = pathlib.Path("bodies.txt")
    path.write_text("")
    run(["./generate_bodies", f"--seed={seed}", f"--cases={4 * count}"])
    bodies = list(dict.fromkeys(path.read_text().splitlines()))
    if len(bodies) < count:
        sys.exit(f"seed {seed} gives {len(bodies)} distinct bodies, not {count}")
    return random.Random(seed).sample(bodies, count)


def read_results(path):
    return json.loads(pathlib.Path(path).read_text(errors="replace"))["properties"]


def get_native_verdict(result):
    if result["status"] == "passed" and result["message"].startswith("complete"):
        return "PROVED"
    if result["status"] == "gave-up" and result["cases"] == 0:
        return "VACUOUS"
    return "FAIL" if result["status"] == "failed" else result["message"]


def compare_batch(seed, count, extra_options):
    """Returns the counts of the verdicts, with DISAGREEMENT for those that differ."""
    bodies = generate_bodies(seed, count)
    source = pathlib.Path(f"generated_{seed}.c")
    lines = [f"GNAW_PROPERTY(p{seed}_{i}) {{ {body} }}\n" for i, body in enumerate(bodies)]
    source.write_text('#include "generated_support.h"\n' + "".join(lines))
    build_program(source, "native")
    run(["./native", "--exhaustive", "--no-shrink", "--json=native.json"], (0, 1, 3))
    # The prover must find each failure itself, and not in the cases that the other run has saved.
    pathlib.Path("proof_corpus").mkdir(exist_ok=True)
    options = ["--json=proof.json", "--corpus=proof_corpus", "--no-native-search"]
    options += extra_options
    run(["gnaw", "prove", *options, str(source), "--", f"-I{PROGRAMS}"], (0, 1, 3))
    counts = collections.Counter()
    for native, proof in zip(read_results("native.json"), read_results("proof.json"), strict=True):
        expected, actual = get_native_verdict(native), proof["proof"]["verdict"]
        is_acceptable = actual == expected or "the budget of --time" in proof["message"]
        counts[actual if is_acceptable else "DISAGREEMENT"] += 1
        if not is_acceptable:
            print(f"{proof['name']}: expected {expected}, not {actual}: {proof['message']}")
    return counts


def main():
    first_seed, batch_count, batch_size = map(int, sys.argv[1:4])
    build_program(PROGRAMS / "generate_bodies.c", "generate_bodies")
    counts = collections.Counter()
    for seed in range(first_seed, first_seed + batch_count):
        counts += compare_batch(seed, batch_size, sys.argv[4:])
    print(", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items())))
    return 1 if counts["DISAGREEMENT"] else 0


sys.exit(main())
