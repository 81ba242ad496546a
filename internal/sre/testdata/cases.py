"""Prints seeded random patterns and subjects, with CPython's code and answers, as JSON lines."""

import json
import random
import re
import sys
from re import _compiler, _parser

rng = random.Random(1)
ATOMS = r"a a b b c A é É ſ . \w \W \s \d [ab] [^a] [^é] [a-cé€😀] [^\w] \n".split()
ANCHORS = r"^ $ \b \B \A \Z \1 (?<=a) (?<!b.) (?<=é)".split()
GROUPS = ["(", "(", "(?:", "(?:", "(?>", "(?=", "(?!", "(?i:"]
REPEATS = ["", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}", "{2,}", "{0,2}?", "*+", "?+"]


def piece(depth):
    roll = rng.random()
    if roll < 0.12:
        return rng.choice(ANCHORS)
    if roll < 0.15 and depth:
        return f"(?(1){piece(depth - 1)}|{piece(depth - 1)})"
    if roll < 0.45 and depth:
        group, repeat = rng.choice(GROUPS), rng.choice(REPEATS)
        return group + alternatives(depth - 1) + ")" + repeat
    return rng.choice(ATOMS) + rng.choice(REPEATS)


def alternatives(depth):
    count = rng.choice([1, 1, 1, 2, 2, 5])
    return "|".join("".join(piece(depth) for _ in range(rng.randrange(4))) for _ in range(count))


for _ in range(int(sys.argv[1])):
    as_bytes = rng.random() < 0.25
    convert = str.encode if as_bytes else str
    source = rng.choice(["", "", "(?i)", "(?m)", "(?s)", "(?ai)"]) + alternatives(2)
    try:
        pattern = re.compile(convert(source))
    except re.error:
        continue
    code = _compiler._code(_parser.parse(convert(source)), 0)
    trials = []
    for mode, method in enumerate([pattern.search, pattern.match, pattern.fullmatch] * 3):
        text = "".join(rng.choices("aaabbbcAS1 \néÉ😀", k=rng.randrange(8)))
        try:
            m = method(convert(text))
        except SystemError:  # CPython notices that it has spoilt a group
            continue
        spans = [i for span in m.regs for i in span] if m else []
        spans = [i if i < 0 or as_bytes else len(text[:i].encode()) for i in spans]
        trials.append({"Subject": text, "Mode": mode % 3, "Spans": spans})
    print(json.dumps({"Source": source, "Bytes": as_bytes, "Code": code, "Groups": pattern.groups, "Trials": trials}))
