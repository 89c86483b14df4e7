package syntax

// A scopeKind says what opens a scope.
type scopeKind uint8

const (
	moduleScope scopeKind = iota
	classScope
	functionScope // a def or a lambda
	comprehensionScope
)

// A usage is the set of things that a scope has done with a name so far.
type usage uint8

const (
	read usage = 1 << iota
	assigned
	imported
	parameter
	iterated // the target of a comprehension's clause
	declaredGlobal
	declaredNonlocal
)

// A scope holds what the checker knows of a module, class, function or comprehension.
type scope struct {
	kind   scopeKind
	parent *scope
	names  map[string]usage

	async       bool    // an async def, or a comprehension that awaits
	generator   bool    // it has a yield
	valueReturn *Return // the first return with a value

	inLoop       bool // in the body of a loop
	inExceptStar bool // in an except* block
	leavesStar   bool // a break or continue here would leave such a block
	inIterable   bool // in the iterable of a comprehension's clause
}

func (s *scope) use(name string, u usage) {
	if s.names == nil {
		s.names = make(map[string]usage)
	}
	s.names[name] |= u
}

func (s *scope) bind(pos Pos, name string, u usage) {
	checkBindable(pos, name)
	s.use(name, u)
}

func checkBindable(pos Pos, name string) {
	if name == "__debug__" {
		fail(pos, "cannot assign to __debug__")
	}
}

// declare records a global or nonlocal declaration, which must come before any use of the name.
func (s *scope) declare(name *Name, u usage, keyword string) {
	switch prior := s.names[name.ID]; {
	case prior&parameter != 0:
		fail(name.Pos, "name '%s' is parameter and %s", name.ID, keyword)
	case prior&read != 0:
		fail(name.Pos, "name '%s' is used prior to %s declaration", name.ID, keyword)
	case prior&assigned != 0:
		fail(name.Pos, "name '%s' is assigned to before %s declaration", name.ID, keyword)
	case prior&^u&(declaredGlobal|declaredNonlocal) != 0:
		fail(name.Pos, "name '%s' is nonlocal and global", name.ID)
	}
	s.use(name.ID, u)
}

// bindNamedExpr binds the target of :=, which skips over comprehensions.
func (s *scope) bindNamedExpr(name *Name) {
	if s.inIterable {
		fail(name.Pos, "assignment expression cannot be used in a comprehension iterable expression")
	}
	for ; s.kind == comprehensionScope; s = s.parent {
		if s.names[name.ID]&iterated != 0 {
			fail(name.Pos, "assignment expression cannot rebind comprehension iteration variable '%s'", name.ID)
		}
		if s.parent.kind == classScope {
			fail(name.Pos, "assignment expression within a comprehension cannot be used in a class body")
		}
	}
	s.bind(name.Pos, name.ID, assigned)
}

// enclosingBinds reports whether a function around s has a variable of the given name.
func (s *scope) enclosingBinds(name string) bool {
	for s = s.parent; s != nil; s = s.parent {
		switch u := s.names[name]; {
		case s.kind == classScope && name == "__class__":
			return true
		case s.kind != functionScope:
		case u&declaredGlobal != 0:
			return false
		case u&^read != 0:
			return true
		}
	}
	return false
}
