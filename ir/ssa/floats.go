package ssa

// loadFloats reads a word into a float register if it is only ever made a float,
// stored or kept for a state. The simplifier then removes the conversions.
func loadFloats(f *Func) {
	const asFloat, asInt = 1, 2
	uses := make([]uint8, f.values)
	for _, b := range f.Blocks {
		for v := range b.All {
			for i, arg := range v.Args {
				switch arg = arg.Resolved(); {
				case v.Op == FloatFromBits:
					uses[arg.ID] |= asFloat
				case v.Op != Copy && (v.Op != Store || i > 0):
					uses[arg.ID] |= asInt
				}
			}
		}
	}
	for _, b := range f.Blocks {
		b.rewrite(func(v *Value) {
			if v.Op == Load && v.Width == I64 && uses[v.ID] == asFloat {
				v.Op, v.Args = FloatBits, append(v.Args[:0], b.Load(F64, v.Address()))
			}
		})
	}
}
