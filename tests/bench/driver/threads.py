"""gnaw-threads against a stress loop on concurrency bugs, its speed, and real libraries."""

import functools
import json
import re
import struct
from pathlib import Path
from statistics import geometric_mean, median

from .context import BENCH_DIRECTORY, SOURCE_DIRECTORY
from .process import BenchmarkError, run_timed
from .report import Section, format_bold, format_table

DIRECTORY = BENCH_DIRECTORY / "threads"
STACK_SOURCES = sorted((SOURCE_DIRECTORY / "properties/lock_free_stack").glob("*.c"))
INCLUDE_DIRECTORY = Path("/usr/include")
COMPILE_FLAGS = ["-std=gnu23", "-O2", "-g"]
TIMEOUT_SECONDS = 120
PASSING_CASE_COUNT = 100_000
SPEED_CASE_COUNT = 300_000
STRESS_RUN_COUNT = 3
STRESS_SECONDS = 0.5
# About one iteration of the stress loop. A hang in its first iteration would otherwise count as 0.
MIN_SECONDS = 50e-6
# The stem of each set's files, and the macro that lists its bugs.
BUG_SETS = {
    "tuning": ("classic_bugs", "FOR_EACH_BUG"),
    "held-out": ("held_out_bugs", "FOR_EACH_HELD_OUT_BUG"),
}
# For each property of libraries.c: a header, and the edit that plants a bug in a copy of it.
PLANTED_BUGS = {
    "ck_ring_is_linearizable": (
        "ck_ring.h",
        r"ck_pr_cas_uint_value\(&ring->c_head,\s*consumer,\s*consumer \+ 1,\s*&consumer\)",
        "(ck_pr_store_uint(&ring->c_head, consumer + 1), true)",
    ),
    "ck_ticket_lock_excludes": (
        "spinlock/ticket.h",
        r"(#define CK_SPINLOCK_TICKET_FAA\(x, y\)).*",
        r"\1 ({ uint32_t old = ck_pr_load_32(x); ck_pr_store_32(x, old + y); old; })",
    ),
    "urcu_queue_is_linearizable": (
        "x86_64-linux-gnu/urcu/static/wfcqueue.h",
        r"uatomic_cmpxchg\(&tail->p, node, &head->node\) == node",
        "CMM_LOAD_SHARED(tail->p) == node && CMM_STORE_SHARED(tail->p, &head->node)",
    ),
    "urcu_grace_period_outlasts_readers": (
        "x86_64-linux-gnu/urcu/static/urcu-memb.h",
        r"_CMM_STORE_SHARED\(.*, _CMM_LOAD_SHARED\(urcu_memb_gp.ctr\)\)",
        "(void)0",
    ),
}


def build_program(context, name, arguments, library="gnaw-test"):
    installation = context.installations[-1]
    flags = installation.query_package(library, "--cflags", "--libs", "gnaw-threads")
    command = [context.clang, *COMPILE_FLAGS, *arguments, *flags]
    return context.compile(f"threads/{name}", command, installation=installation)


def run_property(context, program, name, *flags):
    """Returns the JSON result of one property, with the seconds of its search and its process."""
    with context.create_temporary_directory() as directory:
        time_path, result_path = Path(directory, "seconds"), Path(directory, "result.json")
        command = [program, f"--property={name}", "--no-shrink", f"--json={result_path}", *flags]
        process = run_timed(command, directory, TIMEOUT_SECONDS, {"SEARCH_TIME_FILE": time_path})
        process.require_status(0, 1)
        result = json.loads(result_path.read_text())["properties"][0]
        result["process_seconds"] = process.seconds
        if time_path.exists():
            (result["search_seconds"],) = struct.unpack("d", time_path.read_bytes())
        return result


def search_with_each_seed(context, program, name):
    return [run_property(context, program, name, f"--seed={seed}") for seed in context.get_seeds()]


def format_search_cells(results):
    found_count = sum(result["status"] == "failed" for result in results)
    return [f"{found_count}/{len(results)}", f"{median(each['cases'] for each in results):,.0f}"]


def check_fixed_version(context, program, name):
    seed = context.options.first_seed
    result = run_property(context, program, name, f"--cases={PASSING_CASE_COUNT}", f"--seed={seed}")
    return result["status"]


def time_stress_loop(context, program, name):
    """Returns the median seconds to the bug. A run that misses it counts as its timeout."""
    command = [program, name, context.get_seconds(STRESS_SECONDS)]
    runs = [
        context.run(command, TIMEOUT_SECONDS, {"TSAN_OPTIONS": "symbolize=0"})
        for _ in range(STRESS_RUN_COUNT)
    ]
    return median(run.find_number(r"(?s)(?:found|missed) ([\d.]+).*") for run in runs)


def build_stress_programs(context, stem, arguments):
    command = [context.clang, *COMPILE_FLAGS, *arguments, DIRECTORY / "stress.c"]
    return {
        "stress": context.compile(f"peers/{stem}", command),
        "stress with TSan": context.compile(f"peers/{stem}_tsan", [*command, "-fsanitize=thread"]),
    }


def measure_bug_set(label, context):
    stem, macro = BUG_SETS[label]
    header = DIRECTORY / f"{stem}.h"
    arguments = [f"--include={header}", f"-DBUG_LIST={macro}", DIRECTORY / f"{stem}.c"]
    program = build_program(context, stem, [*arguments, DIRECTORY / "properties.c"])
    baselines = {} if context.options.only_gnaw else build_stress_programs(context, stem, arguments)
    rows = [[f"{label} bug", "seeds", "cases", "fix", "gnaw, ms"]]
    rows[0] += [f"{baseline}, ms" for baseline in baselines]
    samples, process_seconds, miss_seconds = [], [], context.get_seconds(STRESS_SECONDS)
    for name in re.findall(r"apply\((\w+)\)", header.read_text()):
        results = search_with_each_seed(context, program, name)
        process_seconds += [result["process_seconds"] for result in results]
        seconds = [median(
            each["search_seconds"] if each["status"] == "failed" else miss_seconds
            for each in results
        )]
        seconds += [time_stress_loop(context, each, name) for each in baselines.values()]
        seconds = [max(value, MIN_SECONDS) for value in seconds]
        samples.append(seconds)
        cells = ["missed" if value >= miss_seconds else f"{1000 * value:,.2f}" for value in seconds]
        fix_status = check_fixed_version(context, program, f"{name}_fixed")
        rows.append([name, *format_search_cells(results), fix_status, *cells])
    means = [geometric_mean(column) for column in zip(*samples)]
    ratios = [
        f"{1000 * mean:,.2f} ({format_bold(f'{mean / means[0]:,.1f}x')})" for mean in means[1:]
    ]
    rows.append(["geometric mean", "", "", "", f"{1000 * means[0]:,.2f}", *ratios])
    return (
        f"{format_table(rows)}\n\nA miss counts as {miss_seconds:g} s. A whole gnaw process, which"
        " also confirms, symbolizes and saves the failure,"
        f" takes a median of {1000 * median(process_seconds):,.0f} ms."
    )


def copy_header_with_bug(context, name):
    """Returns a directory with a faulty copy of the header of the property `name`."""
    header, pattern, replacement = PLANTED_BUGS[name]
    text, edit_count = re.subn(pattern, replacement, (INCLUDE_DIRECTORY / header).read_text())
    if edit_count == 0:
        raise BenchmarkError(f"{INCLUDE_DIRECTORY / header} has no match of {pattern!r}")
    directory = context.build_directory / "threads" / name
    copy = directory / header.removeprefix("x86_64-linux-gnu/")
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_text(text)
    return directory


def measure_libraries(context):
    arguments = [DIRECTORY / "libraries.c", "-lurcu-memb", "-lurcu-common"]
    original = build_program(context, "libraries", arguments)
    programs = {
        name: (original, build_program(
            context, name, [f"-I{copy_header_with_bug(context, name)}", *arguments]))
        for name in PLANTED_BUGS
    }
    programs["stack_is_linearizable"] = (
        build_program(context, "stack", STACK_SOURCES),
        build_program(context, "stack_aba", ["-DSTACK_BUG", *STACK_SOURCES]),
    )
    rows = [["property", "original", "planted bug: seeds", "cases"]]
    for name, (correct, faulty) in programs.items():
        cells = format_search_cells(search_with_each_seed(context, faulty, name))
        rows.append([name, check_fixed_version(context, correct, name), *cells])
    return format_table(rows)


def measure_speed(context):
    source = DIRECTORY / "ten_steps.c"
    programs = {
        "test program": build_program(context, "ten_steps", [source]),
        "fuzz program with ASan": build_program(
            context, "ten_steps_fuzz", ["-fsanitize=fuzzer,address", source], "gnaw-fuzz"),
    }
    rows = [["two threads of ten steps", "cases per second"]]
    for label, program in programs.items():
        commands = [[program, f"--cases={SPEED_CASE_COUNT}", f"--seed={seed}"]
                    for seed in context.get_seeds()[:3]]
        seconds = median(
            context.run(command, TIMEOUT_SECONDS).require_status(0).seconds for command in commands)
        rows.append([label, f"{SPEED_CASE_COUNT / seconds:,.0f}"])
    return format_table(rows)


def run_suite(context):
    measures = {label: functools.partial(measure_bug_set, label) for label in BUG_SETS}
    measures |= {"libraries": measure_libraries, "speed": measure_speed}
    tables = [measures[label](context) for label in context.select_names(measures)]
    return Section("threads", "\n\n".join([*tables, f"Seeds: {len(context.get_seeds())}."]))
