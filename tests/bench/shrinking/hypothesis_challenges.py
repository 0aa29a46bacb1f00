"""The shrinking challenges under Hypothesis.

Usage: hypothesis_challenges.py CHALLENGE SEED...

For each seed, prints whether the minimum was reached, the executions after the first failure,
and their seconds, as a line of JSON."""

import json
import sys
import time

from hypothesis import HealthCheck, Phase, assume, given, seed, settings
from hypothesis import strategies as st


def make_signed_integers(bits):
    return st.integers(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def make_lists(elements):
    return st.lists(elements, max_size=100)


def sum16(values):
    return (sum(values) + 2**15) % 2**16 - 2**15


def bound5_holds(parts):
    assume(all(sum16(part) < 256 for part in parts))
    return sum16(map(sum16, parts)) < 5 * 256


EXPRESSIONS = st.deferred(
    lambda: st.one_of(
        make_signed_integers(32),
        *(st.tuples(st.just(sign), EXPRESSIONS, EXPRESSIONS) for sign in "+/"),
    )
)


def has_literal_zero_divisor(tree):
    if isinstance(tree, int):
        return False
    return (tree[0] == "/" and tree[2] == 0) or any(map(has_literal_zero_divisor, tree[1:]))


def evaluate(tree):
    if isinstance(tree, int):
        return tree
    left, right = map(evaluate, tree[1:])
    return left + right if tree[0] == "+" else int(left / right)


def calculator_holds(tree):
    assume(not has_literal_zero_divisor(tree))
    try:
        evaluate(tree)
    except ZeroDivisionError:
        return False
    return True


def make_difference_challenge(lower, upper, minimum):
    positive = st.integers(1, 2**31 - 1)
    return (
        st.tuples(positive, positive),
        lambda pair: pair[0] < 10 or not lower <= abs(pair[0] - pair[1]) <= upper,
        minimum.__eq__,
    )


def coupling_holds(items):
    assume(all(item < len(items) for item in items))
    return all(item == index or items[item] != index for index, item in enumerate(items))


def deletion_holds(case):
    items, index = case
    assume(index < len(items))
    return items.count(items[index]) == 1


@st.composite
def draw_heap(draw, lower=0, depth=6):
    if depth == 0 or not draw(st.booleans()):
        return None
    key = draw(st.integers(lower, 2**31 - 1))
    return key, draw(draw_heap(key, depth - 1)), draw(draw_heap(key, depth - 1))


def merge_heaps(a, b):
    if not a or not b:
        return a or b
    low, high = (a, b) if a[0] <= b[0] else (b, a)
    return low[0], merge_heaps(low[2], high), low[1]


def list_keys(heap):
    return [heap[0], *list_keys(heap[2]), *list_keys(heap[1])] if heap else []


def binheap_holds(heap):
    keys = [heap[0], *list_keys(merge_heaps(heap[1], heap[2]))] if heap else []
    return keys == sorted(keys)


INTEGERS = make_lists(make_signed_integers(64))

# Each has its strategy, its property, and the test of its minimum.
CHALLENGES = {
    "reverse": (INTEGERS, lambda items: items == items[::-1], [0, 1].__eq__),
    "lengthlist": (
        st.integers(1, 100).flatmap(
            lambda count: st.lists(st.integers(0, 1000), min_size=count, max_size=count)
        ),
        lambda items: max(items) < 900,
        [900].__eq__,
    ),
    "large_union_list": (
        make_lists(INTEGERS),
        lambda parts: len({item for part in parts for item in part}) < 5,
        [[0, 1, -1, 2, -2]].__eq__,
    ),
    "bound5": (
        st.tuples(*[st.lists(make_signed_integers(16), max_size=10)] * 5),
        bound5_holds,
        lambda parts: sorted(parts) == [[], [], [], [-32768], [-1]],
    ),
    "calculator": (EXPRESSIONS, calculator_holds, lambda tree: tree == ("/", 0, ("+", 0, 0))),
    "difference_zero": make_difference_challenge(0, 0, (10, 10)),
    "difference_small": make_difference_challenge(1, 4, (10, 6)),
    "difference_one": make_difference_challenge(1, 1, (10, 9)),
    "coupling": (make_lists(st.integers(0, 10)), coupling_holds, [1, 0].__eq__),
    "deletion": (st.tuples(INTEGERS, st.integers(0, 10)), deletion_holds, ([0, 0], 0).__eq__),
    "distinct": (
        INTEGERS,
        lambda items: len(set(items)) < 3,
        lambda items: items in ([0, 1, -1], [0, 1, 2]),
    ),
    "nestedlists": (
        make_lists(INTEGERS),
        lambda parts: sum(map(len, parts)) <= 10,
        [[0] * 11].__eq__,
    ),
    "binheap": (draw_heap(), binheap_holds, lambda heap: sorted(list_keys(heap)) == [0, 0, 0, 1]),
}


def run_challenge(name, number):
    strategy, holds, is_minimum = CHALLENGES[name]
    execution_count, failure_time, last_time, last = 0, None, None, None

    @seed(number)
    @settings(
        max_examples=10**6,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def test(value):
        nonlocal execution_count, failure_time, last_time, last
        last_time = time.monotonic()
        execution_count += failure_time is not None
        if not holds(value):
            failure_time, last = failure_time or time.monotonic(), value
            raise AssertionError

    try:
        test()
    except AssertionError:
        return is_minimum(last), execution_count, last_time - failure_time
    sys.exit(f"{name}: no failure with seed {number}")


if __name__ == "__main__":
    for argument in sys.argv[2:]:
        print(json.dumps(run_challenge(sys.argv[1], int(argument))), flush=True)
