package symtable

import (
	"slices"

	"github.com/krait/krait/frontend/diag"
)

type nameSet map[string]bool

// resolve gives a scope to each symbol of b and of the blocks within it, and
// returns the variables that b needs from the functions around it.
// class is the class whose names b can see, if any.
func resolve(b, class *Block) nameSet {
	var ownFree []string
	for _, s := range b.Symbols {
		if s.Scope = b.scopeOf(s, class); s.Scope == Free {
			ownFree = append(ownFree, s.Name)
		}
	}
	wanted := nameSet{}
	b.resolveChildren(class, wanted)

	switch {
	case b.IsFunction():
		for _, s := range b.Symbols {
			if s.Scope == Local && (wanted[s.Name] || s.Use&InlinedCell != 0) {
				s.Scope = Cell
				delete(wanted, s.Name)
			}
		}
	case b.Kind == Class:
		b.NeedsClassCell, b.NeedsClassDict = wanted["__class__"], wanted["__classdict__"]
		delete(wanted, "__class__")
		delete(wanted, "__classdict__")
	}
	b.passThrough(wanted)
	for _, name := range ownFree {
		wanted[name] = true
	}
	return wanted
}

func (b *Block) resolveChildren(class *Block, wanted nameSet) {
	if b.Kind == Class {
		class = b
	}
	children := make([]*Block, 0, len(b.Children))
	for _, child := range b.Children {
		var visible *Block
		if child.SeesClass {
			visible = class
		}
		free := resolve(child, visible)
		if child.Inlined = child.isComp && !child.Generator && !b.SeesClass; child.Inlined {
			b.absorb(child, free)
			children = append(children, child.Children...)
		} else {
			children = append(children, child)
		}
		for name := range free {
			wanted[name] = true
		}
	}
	b.Children = children
}

// passThrough records the variables that only travel through b to the blocks inside.
func (b *Block) passThrough(wanted nameSet) {
	var names []string
	for name := range wanted {
		if s := b.byName[name]; s == nil {
			names = append(names, name)
		} else if b.Kind == Class || b.SeesClass {
			s.Use |= FreeInClass
		}
	}
	slices.Sort(names)
	for _, name := range names {
		b.symbol(name).Scope = Free
	}
}

func (b *Block) scopeOf(s *Symbol, class *Block) Scope {
	switch {
	case s.Use&DeclaredGlobal != 0:
		if s.Use&DeclaredNonlocal != 0 {
			diag.Fail(s.declared, "name '%s' is nonlocal and global", s.Name)
		}
		return GlobalExplicit
	case s.Use&DeclaredNonlocal != 0:
		switch use := b.outerBinding(s.Name); {
		case b.Kind == Module:
			diag.Fail(s.declared, "nonlocal declaration not allowed at module level")
		case use == 0:
			diag.Fail(s.declared, "no binding for nonlocal '%s' found", s.Name)
		case use&TypeParameter != 0:
			diag.Fail(s.declared, "nonlocal binding not allowed for type parameter '%s'", s.Name)
		}
		return Free
	case s.Use&Bound != 0:
		return Local
	}
	if class != nil {
		switch use := class.Lookup(s.Name).Use; {
		case use&DeclaredGlobal != 0:
			return GlobalExplicit
		case use&Bound != 0 && use&DeclaredNonlocal == 0:
			return GlobalImplicit
		}
	}
	if b.outerBinding(s.Name) != 0 {
		return Free
	}
	return GlobalImplicit
}

// outerBinding returns how the nearest enclosing function binds a name, or zero if none does.
func (b *Block) outerBinding(name string) Use {
	var hidden Use
	for outer := b.parent; outer != nil; outer = outer.parent {
		s := outer.byName[name]
		binds := s != nil && !s.borrowed && s.Use&Bound != 0 && s.Use&DeclaredNonlocal == 0
		switch {
		case outer.Kind == Class && (name == "__class__" || name == "__classdict__"):
			return Assigned
		case outer.Kind == Class && binds:
			hidden = TypeParameter
		case !outer.IsFunction() || s == nil || s.borrowed:
		case s.Use&DeclaredGlobal != 0:
			return 0
		case binds:
			return s.Use &^ hidden
		}
	}
	return 0
}

// absorb gives b the names of a comprehension that will run in its frame.
// It takes from free those that no longer need a cell.
func (b *Block) absorb(comp *Block, free nameSet) {
	for _, inner := range comp.Symbols {
		if inner.Use&Parameter != 0 {
			continue
		}
		if inner.Scope == Free && b.Kind == Class && inner.Name == "__class__" {
			// The class's own frame cannot read the cell that it makes for its methods.
			inner.Scope = GlobalImplicit
			delete(free, inner.Name)
		}
		outer := b.byName[inner.Name]
		if outer == nil {
			outer = b.symbol(inner.Name)
			outer.Use, outer.Scope, outer.borrowed = inner.Use, inner.Scope, true
		} else if outer.Use&Bound != 0 && b.Kind != Class && !comp.childCaptures(inner.Name) {
			delete(free, inner.Name)
		}
		if inner.Scope == Cell || inner.Use&InlinedCell != 0 {
			outer.Use |= InlinedCell
		}
	}
}

func (b *Block) childCaptures(name string) bool {
	return slices.ContainsFunc(b.Children, func(child *Block) bool { return child.Lookup(name).Scope == Free })
}
