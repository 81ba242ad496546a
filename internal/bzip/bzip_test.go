package bzip

import (
	"bytes"
	"compress/bzip2"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for round, size := range []int{0, 1, 2, 5, 300, 4000, 4000, 4000, 170000} {
		var data []byte
		for len(data) < size {
			data = append(data, bytes.Repeat([]byte{byte(r.IntN(1 << round))}, min(size, 1+r.IntN(1<<r.IntN(10))))...)
		}
		e := NewEncoder(1)
		stream := append(e.Write(data), e.Close()...)
		if got, err := io.ReadAll(bzip2.NewReader(bytes.NewReader(stream))); err != nil || !bytes.Equal(got, data) {
			t.Fatalf("size %d: Go's reader disagrees: %v", size, err)
		}
		var d Decoder
		var got []byte
		for piece := range slices.Chunk(append(stream, "rest"...), 1+r.IntN(9)) {
			for d.Feed(piece); ; {
				content, err := d.Next()
				if err != nil {
					t.Fatalf("size %d: %v", size, err)
				}
				if got = append(got, content...); content == nil {
					break
				}
			}
		}
		if !bytes.Equal(got, data) || !d.Done || string(d.Unused()) != "rest" {
			t.Fatalf("size %d: got %d bytes, done %v, unused %q", size, len(got), d.Done, d.Unused())
		}
	}
}
