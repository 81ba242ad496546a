package ssa

// Pass is one transformation of a function.
type Pass struct {
	Name string
	Run  func(*Func)
}

// Passes lists, in order, what happens to a function between its builder and
// instruction selection.
var Passes = [...]Pass{
	{"unreachable", removeUnreachable}, // first: the others expect every block to be complete
	{"phis", removeTrivialPhis},
	{"floats", loadFloats},
	{"simplify", simplify},
	{"deadcode", removeDeadCode},   // after simplify, which leaves copies and unused values
	{"ranges", narrowRanges},       // needs fused tests and no copies
	{"divisions", reduceDivisions}, // after ranges, which makes many of them unsigned
	{"selects", formSelects},       // after ranges has made checked ops pure
	{"fuse", fuseBlocks},           // after ranges has removed branches
	{"simplify", simplify},
	{"deadcode", removeDeadCode},
	{"polls", expandPolls},
	{"order", orderBlocks}, // after every pass that changes edges, but for hoist
	{"hoist", hoistInvariants},
}
