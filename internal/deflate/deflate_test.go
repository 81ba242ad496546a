package deflate

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/krait/krait/internal/testenv"
)

// sample mixes noise, skewed bytes, runs and repeats.
func sample(rng *rand.Rand, size int) []byte {
	data := []byte("start")
	for len(data) < size {
		switch n := 1 + rng.IntN(1<<rng.IntN(10)); rng.IntN(8) {
		case 0:
			data = append(data, bytes.Repeat([]byte{byte(n)}, n)...)
		case 1, 2:
			for range n {
				data = append(data, byte(rng.ExpFloat64()*float64(size%50+1)))
			}
		default:
			from := rng.IntN(len(data))
			data = append(data, data[from:min(from+n%40, len(data))]...)
		}
	}
	return data[:size]
}

func randomOptions(rng *rand.Rand) Options {
	o := Options{Wrapper: Wrapper(rng.IntN(3)), Level: rng.IntN(10), WindowBits: 15, MemLevel: 8}
	if rng.IntN(2) == 0 {
		o.WindowBits, o.MemLevel, o.Strategy = 9+rng.IntN(7), 1+rng.IntN(9), Strategy(rng.IntN(5))
	}
	if o.Wrapper != Gzip && rng.IntN(4) == 0 {
		o.Dictionary = sample(rng, 700)
	}
	return o
}

func TestRoundTripInPieces(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 150 {
		o, plain := randomOptions(rng), sample(rng, rng.IntN(1<<rng.IntN(19)))
		var packed, unpacked []byte
		e := NewEncoder(o)
		for rest := plain; len(rest) > 0; e = e.Clone() {
			n := min(rng.IntN(40000), len(rest))
			packed = append(packed, e.Encode(rest[:n], []Flush{NoFlush, NoFlush, PartialFlush, SyncFlush, FullFlush, BlockFlush}[rng.IntN(6)])...)
			rest = rest[n:]
		}
		packed = append(append(packed, e.Encode(nil, Finish)...), "tail"...)
		for d := NewDecoder(o.Wrapper, o.WindowBits, o.Dictionary); !d.Done(); {
			n, limit := min(rng.IntN(1<<rng.IntN(12)), len(packed)), rng.IntN(1<<rng.IntN(12))
			out, rest, err := d.Decode(packed[:n], limit)
			if err != nil || len(out) > limit {
				t.Fatalf("%+v: %d bytes for a limit of %d, error %v", o, len(out), limit, err)
			}
			unpacked, packed = append(unpacked, out...), packed[n-len(rest):]
		}
		if !bytes.Equal(unpacked, plain) || string(packed) != "tail" {
			t.Fatalf("%+v: %d bytes became %d, with %q left", o, len(plain), len(unpacked), packed)
		}
	}
}

func TestSameBytesAsZlib(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	var input bytes.Buffer
	var cases, got []string
	for range 150 {
		o, plain := randomOptions(rng), sample(rng, rng.IntN(1<<(6+rng.IntN(13))))
		o.Level = max(o.Level, 1) // where zlib cuts stored blocks depends on its caller's buffers
		wbits := []int{Raw: -o.WindowBits, Zlib: o.WindowBits, Gzip: o.WindowBits + 16}[o.Wrapper]
		cases = append(cases, fmt.Sprintln(len(plain), len(o.Dictionary), o.Level, 8, wbits, o.MemLevel, o.Strategy))
		fmt.Fprintf(&input, "%s%s%s", cases[len(cases)-1], plain, o.Dictionary)
		packed := NewEncoder(o).Encode(plain, Finish)
		got = append(got, fmt.Sprintf("%d:%d", len(packed), crc32.ChecksumIEEE(packed)))
	}
	cmd := exec.Command(testenv.CPython(t), "-c", `import sys, zlib
for line in sys.stdin.buffer:
    size, preset, *options = map(int, line.split())
    plain = sys.stdin.buffer.read(size)
    c = zlib.compressobj(*options, *[sys.stdin.buffer.read(preset)] * (preset > 0))
    packed = c.compress(plain) + c.flush()
    print(f"{len(packed)}:{zlib.crc32(packed)}")`)
	cmd.Stdin = &input
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range strings.Fields(string(out)) {
		if got[i] != want {
			t.Errorf("size and checksum %s, want %s, for %s", got[i], want, cases[i])
		}
	}
}

func FuzzDecode(f *testing.F) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range 200 {
		packed := NewEncoder(Options{Wrapper: Gzip, Level: 6, WindowBits: 15, MemLevel: 1}).Encode(sample(rng, 600), Finish)
		packed[rng.IntN(min(len(packed), 60))] ^= 1 << rng.IntN(8)
		f.Add(packed)
	}
	f.Fuzz(func(t *testing.T, packed []byte) {
		if out, _, _ := NewDecoder(Detect, 15, nil).Decode(packed, 1000); len(out) > 1000 {
			t.Errorf("%d bytes exceed the limit", len(out))
		}
	})
}
