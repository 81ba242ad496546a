package ir_test

import (
	"strings"
	"testing"

	"github.com/krait/krait/frontend"
	"github.com/krait/krait/internal/object"
	_ "github.com/krait/krait/internal/types/text"
	"github.com/krait/krait/ir"
)

func TestConstantTemplatesBecomeOnePlan(t *testing.T) {
	thread := object.NewEngine().Main
	for source, want := range map[string]string{
		`f"{a:>5}|{b!r}"`:              `{0:>5}|{1}`,
		`"%5d|%.2f" % (a, b)`:          `%5d|%.2f`,
		`"{:>5}|{k}".format(a, k=b)`:   `{0:>5}|{1}`,
		`"{1:{0}}|{0.x}".format(a, b)`: `{1:{0}}|{0}`,
	} {
		code, err := frontend.Compile([]byte(source), frontend.Options{})
		if err != nil {
			t.Fatal(err)
		}
		p, err := ir.Translate(thread, object.NewCode(code), nil)
		if err != nil {
			t.Fatal(err)
		}
		var plans []string
		for i := range p.Instrs {
			switch in := &p.Instrs[i]; in.Op {
			case ir.Interpolate:
				plans = append(plans, in.Plan().String())
			case ir.BuildTuple, ir.Call, ir.LoadMethod, ir.Format, ir.Binary:
				t.Errorf("%s still has a %v", source, in.Op)
			}
		}
		if got := strings.Join(plans, ", "); got != want {
			t.Errorf("%s has the plan %s, want %s", source, got, want)
		}
	}
}
