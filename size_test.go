package krait

import (
	"strings"
	"testing"
)

const sizePrelude = "import _collections, _heapq, _bisect, _io, _queue, array, itertools\nn = 2 << 20"

func TestSizeLimitRefusesOneStep(t *testing.T) {
	e := newEngine(t, sizePrelude, WithSizeLimit(1<<20))
	for _, source := range []string{
		"'x' * n", "bytes(n)", "[None] * n", "(1,) * n", "list(range(n))", "1 << 8 * n", "3 ** (8 * n)", "''.center(n)", "f'{1:{n}}'", "'%*d' % (n, 1)",
		"'ab'.join(['x' * 1000] * 2000)", "[*(None for _ in range(n))]", "repr(['x' * 1000] * 2000)", "f'{1.5:.{n}f}'", "'%.*f' % (n, 1.5)", "'%.*d' % (n, 1)",
		"set(range(n))", "dict.fromkeys(range(n))", "dict(zip(range(n), range(n)))", "tuple(range(n))", "sorted(range(n))", "_collections.deque(range(n))",
		"bytes(itertools.repeat(0, n))", "bytearray(itertools.repeat(0, n))", "array.array('b', itertools.repeat(0, n))", "''.join(itertools.repeat('x', n))",
		"('x' * 2000).translate({120: 'y' * 2000})", "('x' * 2000).replace('x', 'y' * 2000)", "('\\t' * 2000).expandtabs(2000)", "'1'.zfill(n)",
		"list('x' * 10**6)", "list(bytes(10**6))", "(',' * 10**6).split(',')", "('\\n' * 10**6).splitlines()", "('x ' * 500000).split()",
		"('{0}' * 2000).format('x' * 2000)", "('%(a)s' * 2000) % {'a': 'x' * 2000}", "import _random; _random.Random().getrandbits(8 * n)", "'%2000000d' % 1",
	} {
		wantException(t, source, e.Exec(background, source), "MemoryError")
	}
	wantValue(t, e, "len('x' * 1000)", int64(1000))
}

// Each case is a start and a step, which is repeated until a loop has been compiled, or doubles a size.
func TestSizeLimitRefusesGrowth(t *testing.T) {
	for _, mode := range []JITMode{JITOff, JITAuto, JITAlways} {
		e := newEngine(t, sizePrelude, WithSizeLimit(1<<17), WithJIT(mode))
		check := func(steps string, cases ...string) {
			for _, c := range cases {
				start, step, _ := strings.Cut(c, "; ")
				wantException(t, c, e.Exec(background, "def f():\n x = "+start+"\n for i in range("+steps+"): "+step+"\nf()"), "MemoryError")
			}
		}
		check("300000", "[]; x.append(i)", "[]; x.append(None)", "[]; x.insert(i, i)", "[]; x += (i,)", "[]; x[i:] = [i]", "[]; _heapq.heappush(x, i)", "[]; _bisect.insort_right(x, i)",
			"{}; x[i] = i", "{}; x.setdefault(str(i))", "{}; x.update({i: i})", "set(); x.add(i)", "set(); x |= {i}", "_collections.defaultdict(int); x[i] += 1",
			"_collections.OrderedDict(); x[i] = i", "_collections.deque(); x.appendleft(i)", "_queue.SimpleQueue(); x.put(i)", "''; x += 'x'",
			"bytearray(); x.append(0)", "bytearray(); x += b'x'", "array.array('d'); x.append(i)", "_io.StringIO(); x.write('x')", "_io.BytesIO(); x.write(b'x')")
		check("1", "0; [j for j in range(n)]", "0; {j for j in range(n)}", "0; {j: j for j in range(n)}")
		check("21", "'x'; x += x", "[None]; x += x", "[None]; x[:0] = x", "(1,); x = (*x, *x)", "3; x *= x", "'x'; x = f'{x}{x}'", "'x'; x = '%s%s' % (x, x)",
			"b'x'; x = x.hex().encode()", "'\\\\'; x = repr(x)", "'x'; x = x.encode('utf-16').decode('latin-1')", "bytearray(1); x.extend(x)", "array.array('b', [1]); x = x + x",
			"_collections.deque([1]); x += x")
		wantValue(t, e, "len([i for i in range(8000)]), len({i: i for i in range(3000)})", []any{int64(8000), int64(3000)})
	}
}

func TestSizeLimitBoundsTheStack(t *testing.T) {
	e := newEngine(t, "import sys; sys.setrecursionlimit(10**9)\ndef down(n): return n and down(n - 1) + 1", WithSizeLimit(1<<17))
	wantValue(t, e, "down(10000)", int64(10000))
	wantException(t, "endless recursion", e.Exec(background, "down(-1)"), "MemoryError")
}
