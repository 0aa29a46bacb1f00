"""Runs the examples of a page of the manual in the current directory, and compares the output.

A C block that starts with a file's name is added to that file, and a diff block edits one. In a
console block each command runs; "..." stands for any lines, and times may differ.
"""
import pathlib
import re
import subprocess
import sys


def add_to_file(block):
    with open(re.match(r"/\* ([\w.]+)", block)[1], "a") as file:
        file.write(block)


def apply_diff(block):
    header, *lines = block.splitlines(keepends=True)
    path = pathlib.Path(header.split()[1])
    old, new = ("".join(line[1:] for line in lines if line[0] == sign) for sign in "-+")
    if old not in path.read_text():
        sys.exit(f"{path} has no\n{old}")
    path.write_text(path.read_text().replace(old, new))


def mask_times(text):
    return re.sub(r"[\d.]+ s\b", "some time", text)


def run_commands(block):
    for step in ("\n" + block.rstrip()).split("\n$ ")[1:]:
        command, _, expected = step.partition("\n")
        result = subprocess.run(
            command, shell=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        remaining = mask_times(result.stdout).replace(f"{pathlib.Path.cwd()}/", "")
        for fragment in mask_times(expected).split("..."):
            if fragment not in remaining:
                sys.exit(f"$ {command}\n{result.stdout}\nlacks\n{fragment}")
            remaining = remaining[remaining.index(fragment) + len(fragment) - 1:]
        if result.returncode != expected.startswith("FAIL"):
            sys.exit(f"$ {command}\n{result.stdout}\nexit status {result.returncode}")
        print("ran:", command)


page = pathlib.Path(sys.argv[1]).read_text()
for language, block in re.findall(r"^```(c|diff|console)\n(.*?)^```", page, re.M | re.S):
    {"c": add_to_file, "diff": apply_diff, "console": run_commands}[language](block)
