import json

for text in (
    r'{"a": [1, -2.5e3, true, null, 123456789012345678901], "é": "\u00e9\ud83d\ude00\ud800\n", "a": {}}',
    " [NaN, -Infinity, 0.1, -0] ", '["é", 1,]', '{"a" 1}', '{"a": 1,}', "[1 2]", '"a\nb"', r'"\x"', r'"\u12"', '["é', "-", "01",
):
    try:
        print(ascii(json.loads(text)))
    except json.JSONDecodeError as e:
        print(e)
print(json.loads('{"a": 1.5, "b": 2}', object_pairs_hook=tuple, parse_float=str, parse_int=float))

value = {"b": [1, (2.0, None)], "a": 'é"\x00😀', 3: True, None: {}, 1.5: [], 2**70: 2**70}
print(json.dumps(value), json.dumps(value, ensure_ascii=False, separators=(",", ":")))
print(json.dumps({"b": {1j}, "a": [1, []]}, default=repr, sort_keys=True, indent=1))
cycle = []
cycle.append(cycle)
for bad, options in (cycle, {}), (cycle, {"check_circular": False}), ({(): 1}, {}), ([1e999], {"allow_nan": False}):
    try:
        json.dumps(bad, **options)
    except Exception as e:
        print(type(e).__name__, e)
try:
    json.loads("[" * 200000)
except RecursionError as e:
    print(e)
