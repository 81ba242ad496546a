package lower

import (
	"unsafe"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

// A search of a dict or a set is inline as far as ints, strs, pairs and virtual tuples of them go, and as
// long as the key that it finds has the very same words. Everything else falls to a call that runs
// no Python code, and that can answer that it is unsure. The outcome is remembered like a load, so
// "d[k] += 1" searches once.

// table is a dict or a set, or an instance of a subclass.
type table struct {
	p     *ssa.Value
	isSet bool
}

// found is the outcome of a search.
type found struct {
	// position is negative if the key is absent. In a dict it counts the words before the entry.
	position *ssa.Value
	hash     *ssa.Value
}

const (
	entryWords = int64(unsafe.Sizeof(object.Entry{}) / 8)
	entryKey   = int32(unsafe.Offsetof(object.Entry{}.Key))
	entryValue = int32(unsafe.Offsetof(object.Entry{}.Value))
	slotWords  = int64(unsafe.Sizeof(object.SetEntry{}) / 8)

	maxInlineKeyItems = 4
)

var (
	dictEntries     = field{tables, aPointer, object.DictEntriesOffset}
	dictEntryCount  = field{tables, aLength, object.DictEntriesOffset + 8}
	searchPosition  = field{tables, aWord, -1}
	searchHash      = field{tables, aWord, -2}
	findInSetHelper = ssa.NewHelper((*object.Thread).FindPlainInSet)
	findHelper      = ssa.NewHelper(func(t *object.Thread, d *object.Dict, key object.Value) (int64, int64) {
		position, hash := t.FindPlain(d, key)
		return int64(position) * entryWords, hash
	})
	findStrInSetHelper = ssa.NewHelper((*object.Thread).FindPlainStrInSet)
	findStrHelper      = ssa.NewHelper(func(t *object.Thread, d *object.Dict, key *object.Str) (int64, int64) {
		position, hash := t.FindPlainStr(d, key)
		return int64(position) * entryWords, hash
	})
)

// search looks for key, which has been of the kinds seen. Where that would take Python code, it
// exits or has otherwise end the instruction.
func (b *builder) search(in table, key val, seen ir.Kinds, otherwise func()) found {
	if b.in.Failures == 0 && b.kinds(key, seen).Within(ir.Str) {
		key = b.expectShape(key, object.StrType.InstanceShape())
	}
	if b.dead() {
		return found{b.word(0), b.word(0)}
	}
	s := searcher{builder: b, table: in, key: b.resolve(key), kinds: b.kinds(key, seen)}
	s.takeApart()
	token := s.token()
	if i, j := b.find(in.p, token, searchPosition), b.find(in.p, token, searchHash); i >= 0 && j >= 0 {
		return found{b.memory[i].v.n, b.memory[j].v.n}
	}
	patient := b.in.Failures > 0 || s.kinds&(ir.Instance|ir.Other) != 0 || s.kinds == 0
	result := s.emit(patient)
	if patient {
		b.when(test{ssa.Lt, result.position, s.absent()}, otherwise)
	}
	b.remember(in.p, token, searchPosition, b.int(result.position))
	b.remember(in.p, token, searchHash, b.int(result.hash))
	return result
}

func (b *builder) present(f found) test { return test{ssa.Ge, f.position, b.word(0)} }

// searcher emits one search. Its blocks have the one where the search starts as their dominator.
type searcher struct {
	*builder
	table table
	key   val
	kinds ir.Kinds
	// parts is the key or, if that is a virtual tuple, its items.
	parts   []val
	isTuple bool
	// pair is the key's words, if it is a real tuple that is searched for as a virtual one of two items.
	pair val

	start, slow, done *block
	hash              *ssa.Value
	result            found // the phis of done
}

func (s *searcher) takeApart() {
	s.parts = []val{s.key}
	if o := s.key.obj; o != nil && o.layout == tupleLayout {
		s.parts, s.isTuple = append([]val(nil), s.state(o).values...), true
	}
	for i, part := range s.parts {
		part = s.real(part)
		part.p, part.n = s.box(part)
		s.parts[i] = part
	}
}

// token returns a value that stands for the key's words, and is never used.
func (s *searcher) token() (token *ssa.Value) {
	if s.isTuple {
		token = s.null()
	}
	for _, part := range s.parts {
		e := expression{x: token, y: part.p, z: part.n}
		if token = s.recall(e); token == nil {
			token = s.note(e, s.block.Unary(ssa.Not, part.n))
		}
	}
	return token
}

// absent is the position of a key that is not there. Below it, the search was unsure.
func (s *searcher) absent() *ssa.Value {
	if s.table.isSet {
		return s.word(-1)
	}
	return s.word(-entryWords)
}

// mayBe returns which of an int and a str a part is worth testing for.
func (s *searcher) mayBe(part val) ir.Kinds {
	kinds := s.kinds
	if s.isTuple {
		if kinds = s.builder.kinds(part, 0); s.knownShape(part) == nil {
			kinds = ir.Int | ir.Str
		}
	}
	return kinds & (ir.Int | ir.Str)
}

func (s *searcher) emit(patient bool) found {
	inline := len(s.parts) <= maxInlineKeyItems && (s.isTuple || s.kinds.Within(ir.Int|ir.Str))
	for _, part := range s.parts {
		inline = inline && s.mayBe(part) != 0
	}
	asPair := !s.isTuple && s.kinds == ir.Tuple
	if !inline && !asPair {
		return s.call(patient)
	}
	s.start = s.block
	s.slow, s.done = s.newColdBlock(), s.newBlock(s.start)
	s.result = found{s.done.Phi(ssa.Int), s.done.Phi(ssa.Int)}
	if asPair {
		s.openPair()
	}
	if s.hash = s.hashKey(); s.table.isSet {
		s.probeSet()
	} else {
		s.probeDict()
	}
	if s.block = s.slow; asPair {
		s.parts, s.isTuple = []val{s.pair}, false
	}
	s.finish(s.call(patient))
	s.block = s.done
	return s.result
}

func (s *searcher) openPair() {
	s.pair, s.isTuple = s.parts[0], true
	s.divert(test{ssa.Ne, s.loadRaw(ssa.Pointer, s.pair.p, 0), pointer(s.builder, object.TupleType.InstanceShape())}, s.slow)
	s.divert(test{ssa.Ne, s.loadRaw(ssa.I64, s.pair.p, uintptr(object.TupleLenOffset)), s.word(2)}, s.slow)
	s.parts = []val{s.loadRawValue(s.pair.p, uintptr(tupleItem(0).offset)), s.loadRawValue(s.pair.p, uintptr(tupleItem(1).offset))}
}

func (s *searcher) call(patient bool) (result found) {
	key, h := words(s.parts[0].p, s.parts[0].n), findHelper
	if s.isTuple {
		// In the frame, a head and the items look just like a tuple.
		head := val{p: pointer(s.builder, object.TupleType.InstanceShape()), n: s.word(int64(len(s.parts)))}
		key = words(s.inMemory(append([]val{head}, s.parts...))[0], s.word(0))
	}
	switch isStr := !s.isTuple && s.parts[0].shape == object.StrType.InstanceShape(); {
	case isStr && s.table.isSet:
		key, h = key[:1], findStrInSetHelper
	case isStr:
		key, h = key[:1], findStrHelper
	case s.table.isSet:
		h = findInSetHelper
	}
	result.position, result.hash = s.callQuietly(h, append(words(s.table.p), key...)...)
	if !patient {
		s.guard(test{ssa.Ge, result.position, s.absent()})
	}
	return result
}

func (s *searcher) newColdBlock() *block {
	c := s.newBlock(s.start)
	c.Cold = true
	return c
}

// divert goes to another block if a test holds.
func (s *searcher) divert(c test, to *block) {
	if holds, known := s.decided(c); known && !holds {
		return
	}
	next := s.newBlock(s.start)
	next.Cold = s.block.Cold
	s.block.If(c.cond.Negated(), c.x, c.y, next.Block, to.Block)
	s.block = next
}

func (s *searcher) finish(f found) {
	s.result.position.AddArg(f.position)
	s.result.hash.AddArg(f.hash)
	s.block.Jump(s.done.Block)
}

// missIf ends the search if a test holds.
func (s *searcher) missIf(c test) {
	s.result.position.AddArg(s.absent())
	s.result.hash.AddArg(s.hash)
	next := s.newBlock(s.start)
	next.Cold = s.block.Cold
	s.block.If(c.cond.Negated(), c.x, c.y, next.Block, s.done.Block)
	s.block = next
}

func (s *searcher) hashKey() *ssa.Value {
	if !s.isTuple {
		return s.hashPart(s.parts[0])
	}
	constant := func(bits uint64) *ssa.Value { return s.Func.ConstBits(ssa.Int, bits) }
	mixed := constant(object.TupleHashSeed)
	for _, part := range s.parts {
		hash := s.hashPart(part)
		sum := s.op(ssa.Add, s.op(ssa.Mul, hash, constant(object.TupleHashItemFactor)), mixed)
		mixed = s.op(ssa.Mul, s.opWith(ssa.Rotl, sum, object.TupleHashRotation), constant(object.TupleHashFactor))
	}
	hash := s.op(ssa.Add, mixed, constant(object.TupleHashSalt(len(s.parts))))
	s.divert(test{ssa.Eq, hash, s.word(-1)}, s.slow)
	return hash
}

func (s *searcher) hashPart(part val) *ssa.Value {
	isInt := test{ssa.Eq, part.p, pointer(s.builder, intTag)}
	switch kinds := s.mayBe(part); {
	case kinds == ir.Int:
		s.divert(isInt.not(), s.slow)
		return s.hashInt(part.n)
	case kinds&ir.Int == 0:
		return s.hashStr(part)
	}
	notInt, joined := s.newBlock(s.start), s.newBlock(s.start)
	s.divert(isInt.not(), notInt)
	hash := joined.Phi(ssa.Int, s.hashInt(part.n))
	s.block.Jump(joined.Block)
	s.block = notInt
	hash.AddArg(s.hashStr(part))
	s.block.Jump(joined.Block)
	s.block = joined
	return hash
}

// hashInt handles the ints of up to 60 bits, which but for -1 are their own hash.
func (s *searcher) hashInt(n *ssa.Value) *ssa.Value {
	if n.IsConst() {
		return s.word(arith.HashInt(n.Int()))
	}
	s.divert(test{ssa.GtU, s.opWith(ssa.Add, s.opWith(ssa.Sar, n, 60), 1), s.word(1)}, s.slow)
	return s.choose(test{ssa.Eq, n, s.word(-1)}, s.word(-2), n)
}

func (s *searcher) hashStr(part val) *ssa.Value {
	str := object.StrType.InstanceShape()
	if known, ok := part.value(); ok && known.Shape() == str {
		return s.word(known.Str().Hash())
	}
	if part.shape != str {
		s.divert(test{ssa.Ne, s.loadRaw(ssa.Pointer, part.p, 0), pointer(s.builder, str)}, s.slow)
	}
	hash := s.loadRaw(ssa.I64, part.p, uintptr(object.StrHashOffset))
	s.divert(test{ssa.Eq, hash, s.word(0)}, s.slow)
	return hash
}

// wordAt returns the address offset bytes into the entry that starts so many words into entries.
func wordAt(entries, position *ssa.Value, offset int32) ssa.Address {
	return ssa.Address{Base: entries, Index: position, Scale: 8, Offset: offset}
}

// requireKey goes to the slow search unless the value at an address has the key's words.
func (s *searcher) requireKey(at ssa.Address) {
	require := func(at ssa.Address, part val) {
		s.divert(test{ssa.Ne, s.block.Load(ssa.Pointer, at), part.p}, s.slow)
		if s.mayBe(part)&ir.Int != 0 {
			s.divert(test{ssa.Ne, s.block.Load(ssa.I64, secondWord(at)), part.n}, s.slow)
		}
	}
	if !s.isTuple {
		require(at, s.parts[0])
		return
	}
	stored := s.block.Load(ssa.Pointer, at)
	if s.table.isSet {
		s.divert(test{ssa.Eq, stored, s.null()}, s.slow)
	}
	s.divert(test{ssa.Ne, s.loadRaw(ssa.Pointer, stored, 0), pointer(s.builder, object.TupleType.InstanceShape())}, s.slow)
	s.divert(test{ssa.Ne, s.loadRaw(ssa.I64, stored, uintptr(object.TupleLenOffset)), s.word(int64(len(s.parts)))}, s.slow)
	for i, part := range s.parts {
		require(ssa.At(stored, tupleItem(i).offset), part)
	}
}

// probeDict follows object.Dict's search for the first entry with the key's hash. The loops are
// cold, so that they take no registers from the code around.
func (s *searcher) probeDict() {
	d := s.table.p
	entries := s.loadRaw(ssa.Pointer, d, uintptr(dictEntries.offset))
	end := func() *ssa.Value {
		return s.block.Binary(ssa.Mul, s.loadRaw(ssa.I64, d, uintptr(dictEntryCount.offset)), s.word(entryWords))
	}
	hint := s.tryHint(entries, end)

	candidate, scan, collided := s.newBlock(s.start), s.newColdBlock(), s.newColdBlock()
	position := candidate.Phi(ssa.Int)
	consider := func(at *ssa.Value, otherwise *block) {
		position.AddArg(at)
		s.block.If(ssa.Eq, s.block.Load(ssa.I64, wordAt(entries, at, 0)), s.hash, candidate.Block, otherwise.Block)
	}
	index := s.loadRaw(ssa.Pointer, d, uintptr(object.DictIndexOffset))
	trySlot := func(at *ssa.Value, otherwise *block) {
		at = s.block.Binary(ssa.And, s.loadRaw(ssa.U32, d, uintptr(object.DictMaskOffset)), at)
		slot := s.block.Load(ssa.I32, ssa.Address{Base: index, Index: at, Scale: 4})
		s.missIf(test{ssa.Eq, slot, s.word(0)})
		s.divert(test{ssa.Lt, slot, s.word(0)}, otherwise)
		consider(s.opWith(ssa.Sub, s.opWith(ssa.Mul, slot, entryWords), entryWords), otherwise)
	}
	s.divert(test{ssa.Eq, index, s.null()}, scan)
	trySlot(s.hash, collided)

	s.block = collided
	stride := s.opWith(ssa.Or, s.opWith(ssa.Shr, s.op(ssa.Mul, s.hash, s.Func.ConstBits(ssa.Int, object.DictStrideFactor)), 32), 1)
	s.coldLoop(s.hash, stride, trySlot)

	s.block = scan
	limit := end()
	s.coldLoop(s.word(-entryWords), s.word(entryWords), func(at *ssa.Value, again *block) {
		s.missIf(test{ssa.Ge, at, limit})
		consider(at, again)
	})

	s.block = candidate
	s.requireKey(wordAt(entries, position, entryKey))
	if hint != nil {
		s.storeRaw(ssa.I64, hint, 0, position)
	}
	s.finish(found{position, s.hash})
}

// tryHint looks for a constant str where this instruction last found it: dicts that serve as
// records share their order. It returns the address of the hint, if there is one.
func (s *searcher) tryHint(entries *ssa.Value, end func() *ssa.Value) *ssa.Value {
	if s.isTuple || s.parts[0].tag() == nil || s.kinds&ir.Str == 0 {
		return nil
	}
	hint, wrong := pointer(s.builder, new(int64)), s.newColdBlock()
	position := s.loadRaw(ssa.I64, hint, 0)
	s.divert(test{ssa.Ge, position, end()}, wrong)
	s.divert(test{ssa.Ne, s.block.Load(ssa.Pointer, wordAt(entries, position, entryKey)), s.parts[0].p}, wrong)
	s.finish(found{position, s.hash})
	s.block = wrong
	return hint
}

// coldLoop ends the block with a loop whose counter is before+step at first. body ends its block,
// going on to again for the next round.
func (s *searcher) coldLoop(before, step *ssa.Value, body func(counter *ssa.Value, again *block)) {
	head := s.newColdBlock()
	s.block.Jump(head.Block)
	previous := head.Phi(ssa.Int, before)
	counter := head.Binary(ssa.Add, previous, step)
	s.block = head
	body(counter, head)
	for len(previous.Args) < len(head.Preds) {
		previous.AddArg(counter)
	}
}

// probeSet follows the first run of slots that object.Set would search.
func (s *searcher) probeSet() {
	slots := s.loadRaw(ssa.Pointer, s.table.p, uintptr(object.SetTableOffset))
	size := s.loadRaw(ssa.I64, s.table.p, uintptr(object.SetTableOffset+8))
	s.missIf(test{ssa.Eq, size, s.word(0)})
	candidate, collided := s.newBlock(s.start), s.newColdBlock()
	position := candidate.Phi(ssa.Int)
	try := func(i *ssa.Value, otherwise *block) {
		at := s.opWith(ssa.Mul, i, slotWords)
		hash := s.block.Load(ssa.I64, wordAt(slots, at, 0))
		position.AddArg(at)
		s.divert(test{ssa.Eq, hash, s.hash}, candidate)
		s.divert(test{ssa.Ne, hash, s.word(0)}, otherwise)
		s.missIf(test{ssa.Eq, s.block.Load(ssa.Pointer, wordAt(slots, at, entryKey)), s.null()})
		s.block.Jump(otherwise.Block)
	}
	first := s.op(ssa.And, s.opWith(ssa.Sub, size, 1), s.hash)
	try(first, collided)

	s.block = collided
	end := s.opWith(ssa.Add, first, object.SetRun)
	s.divert(test{ssa.Gt, end, size}, s.slow)
	s.coldLoop(first, s.word(1), func(i *ssa.Value, again *block) {
		s.divert(test{ssa.Ge, i, end}, s.slow)
		try(i, again)
	})

	s.block = candidate
	s.requireKey(wordAt(slots, position, entryKey))
	s.finish(found{s.word(0), s.hash})
}
