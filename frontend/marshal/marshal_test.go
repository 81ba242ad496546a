package marshal_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/krait/krait/frontend"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/marshal"
	"github.com/krait/krait/frontend/unparse"
)

func TestValuesSurviveEveryVersion(t *testing.T) {
	value := constant.Tuple{
		constant.None{}, constant.Ellipsis{}, marshal.StopIteration{}, true, false, int64(-1), int64(1 << 31), int64(math.MinInt64),
		new(big.Int).Lsh(big.NewInt(-12345), 200), 0.1, math.Inf(-1), 1.5 - 2i, "name", "name", "two words", "\u00e9\xed\xa0\x80",
		strings.Repeat("x", 300), constant.Bytes("\xff"), constant.Tuple{}, constant.FrozenSet{int64(1), int64(2)},
		&marshal.List{Items: []any{"a"}}, &marshal.Set{Items: []any{"a"}}, &marshal.Dict{Items: []any{"a", 2.5}},
	}
	for version := range marshal.Version + 1 {
		data, err := marshal.Append(nil, value, version)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := marshal.Load(data); err != nil || !reflect.DeepEqual(got, value) {
			t.Errorf("version %d: got %v, %v", version, got, err)
		}
	}
}

func TestAListMayContainItself(t *testing.T) {
	list := &marshal.List{}
	list.Items = []any{list}
	data, _ := marshal.Append(nil, list, marshal.Version)
	if got, err := marshal.Load(data); err != nil || got.(*marshal.List).Items[0] != got {
		t.Errorf("the cycle was lost: %v", err)
	}
	if _, err := marshal.Append(nil, list, 2); err != marshal.ErrTooDeep {
		t.Errorf("a version without references gave %v", err)
	}
}

func TestDamagedPycGivesErrors(t *testing.T) {
	code, err := frontend.Compile([]byte("def f(a, *b):\n try: return a in {1, 2.5}, 10**30\n finally: g('é')"), frontend.Options{})
	if err != nil {
		t.Fatal(err)
	}
	header := marshal.TimestampHeader(1e9, 50)
	pyc, _ := marshal.WritePyc(header, code)
	gotHeader, _ := marshal.ReadHeader(pyc)
	if got, err := marshal.ReadPyc(pyc); err != nil || !got.Equal(code) || gotHeader != header {
		t.Fatalf("the intact file gave other code, or %v", err)
	}
	for size := range pyc {
		if _, err := marshal.ReadPyc(pyc[:size]); err == nil {
			t.Errorf("the first %d bytes were accepted", size)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		damaged := slices.Clone(pyc)
		damaged[random.IntN(len(pyc))] = byte(random.Uint32())
		if got, err := marshal.ReadPyc(damaged); err == nil && unparse.Disassemble(got) == "" && len(got.Code) > 0 {
			t.Fatalf("%q has neither a listing nor an error", damaged)
		}
	}
}
