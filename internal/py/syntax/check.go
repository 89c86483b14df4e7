package syntax

import (
	"cmp"
	"strings"
)

// A checker finds the mistakes that depend on where a node stands, which
// CPython leaves to its compiler, and measures the height of the tree.
type checker struct {
	*scope
	visit     func(Node) // c.node, bound once
	depth     int
	nonlocals []nonlocal
}

type nonlocal struct {
	scope *scope
	name  *Name
}

func check(file *File) {
	c := &checker{scope: &scope{kind: moduleScope}}
	c.visit = c.node
	for _, s := range file.Body[checkFutureImports(file.Body):] {
		c.node(s)
	}
	for _, n := range c.nonlocals {
		if !n.scope.enclosingBinds(n.name.ID) {
			fail(n.name.Pos, "no binding for nonlocal '%s' found", n.name.ID)
		}
	}
}

// checkFutureImports checks the docstring and the imports from __future__
// that a file starts with, and returns how many statements they are.
func checkFutureImports(body []Stmt) int {
	for i, s := range body {
		if doc, ok := s.(*ExprStmt); ok && i == 0 {
			if _, ok := doc.X.(*StrLit); ok {
				continue
			}
		}
		from, ok := s.(*ImportFrom)
		if !ok || !from.isFuture() {
			return i
		}
		for _, a := range from.Names {
			switch a.Name {
			case "absolute_import", "annotations", "barry_as_FLUFL", "division", "generator_stop",
				"generators", "nested_scopes", "print_function", "unicode_literals", "with_statement":
			default:
				fail(a.Pos, "future feature %s is not defined", a.Name)
			}
		}
	}
	return len(body)
}

func (s *ImportFrom) isFuture() bool { return s.Level == 0 && s.Module == "__future__" }

// height returns how many levels n takes if a later pass nests its parts one inside another.
func height(n Node) int {
	switch n := n.(type) {
	case *BoolOp:
		return len(n.Values)
	case *Compare:
		return len(n.Ops)
	case *With:
		return len(n.Items)
	case *Try:
		return 1 + len(n.Handlers)
	case *FunctionDef:
		return 1 + len(n.Decorators)
	case *ClassDef:
		return 1 + len(n.Decorators)
	case *Comp:
		levels := len(n.Clauses)
		for _, clause := range n.Clauses {
			levels += len(clause.Ifs)
		}
		return levels
	}
	return 1
}

func (c *checker) node(n Node) {
	levels := height(n)
	c.depth += levels
	checkDepth(n.Start(), c.depth)
	var done bool
	switch n := n.(type) {
	case Expr:
		done = c.expr(n)
	case Stmt:
		done = c.stmt(n)
	case *WithItem:
		c.node(n.Context)
		c.target(n.Target, assigned)
		done = true
	case *Handler:
		c.bindName(n.Name)
	case *Pattern:
		c.bindName(n.Name)
	}
	if !done {
		Children(n, c.visit)
	}
	c.depth -= levels
}

func (c *checker) bindName(name *Name) {
	if name != nil {
		c.bind(name.Pos, name.ID, assigned)
	}
}

// stmt checks s, and reports whether it has checked the children too.
func (c *checker) stmt(s Stmt) bool {
	switch s := s.(type) {
	case *FunctionDef:
		c.bindName(s.Name)
		each(c.visit, s.Decorators)
		c.typeParams(s.TypeParams)
		exprs(c.visit, s.Returns)
		c.function(s.Params, s.Async, func() { each(c.visit, s.Body) })
	case *ClassDef:
		c.bindName(s.Name)
		each(c.visit, s.Decorators)
		c.typeParams(s.TypeParams)
		c.arguments(s.Bases, s.Keywords)
		c.within(classScope, func() { each(c.visit, s.Body) })
	case *TypeAlias:
		c.bindName(s.Name)
		c.typeParams(s.TypeParams)
		c.within(classScope, func() { c.node(s.Value) })
	case *Assign:
		c.targets(s.Targets, assigned)
		c.node(s.Value)
	case *AugAssign:
		c.target(s.Target, assigned)
		c.node(s.Value)
	case *AnnAssign:
		c.annAssign(s)
	case *Delete:
		c.targets(s.Targets, assigned)
	case *For:
		c.needAsync(s.Pos, s.Async, "'async for'")
		c.target(s.Target, assigned)
		c.loop(s.Iter, s.Body, s.Else)
	case *While:
		c.loop(s.Cond, s.Body, s.Else)
	case *Try:
		c.try(s)
	default:
		c.placement(s)
		return false
	}
	return true
}

// placement checks that a statement may stand where it does.
func (c *checker) placement(s Stmt) {
	switch s := s.(type) {
	case *With:
		c.needAsync(s.Pos, s.Async, "'async with'")
	case *Return:
		c.jump(s.Pos, c.kind == functionScope, c.inExceptStar, "return", "function")
		if s.Value != nil && c.valueReturn == nil {
			c.valueReturn = s
		}
	case *Break:
		c.jump(s.Pos, c.inLoop, c.leavesStar, "break", "loop")
	case *Continue:
		c.jump(s.Pos, c.inLoop, c.leavesStar, "continue", "loop")
	case *Global:
		for _, name := range s.Names {
			c.declare(name, declaredGlobal, "global")
		}
	case *Nonlocal:
		if c.kind == moduleScope {
			fail(s.Pos, "nonlocal declaration not allowed at module level")
		}
		for _, name := range s.Names {
			c.declare(name, declaredNonlocal, "nonlocal")
			c.nonlocals = append(c.nonlocals, nonlocal{c.scope, name})
		}
	case *Import:
		c.imports(s.Names)
	case *ImportFrom:
		if s.isFuture() {
			fail(s.Pos, "from __future__ imports must occur at the beginning of the file")
		}
		c.imports(s.Names)
	}
}

func (c *checker) jump(pos Pos, inside, leavesStar bool, keyword, place string) {
	if !inside {
		fail(pos, "'%s' outside %s", keyword, place)
	}
	if leavesStar {
		fail(pos, "'%s' cannot appear in an except* block", keyword)
	}
}

func (c *checker) needAsync(pos Pos, needed bool, what string) {
	switch {
	case !needed:
	case c.kind == comprehensionScope:
		c.async = true
	case !c.async:
		fail(pos, "%s outside async function", what)
	}
}

func (c *checker) imports(names []*Alias) {
	for _, a := range names {
		if a.Name == "*" && c.kind != moduleScope {
			fail(a.Pos, "import * only allowed at module level")
		}
		top, _, _ := strings.Cut(a.Name, ".")
		c.bind(a.Pos, cmp.Or(a.As, top), imported)
	}
}

func (c *checker) annAssign(s *AnnAssign) {
	name, isName := s.Target.(*Name)
	switch {
	case s.Simple:
		if c.kind != moduleScope && c.names[name.ID]&(declaredGlobal|declaredNonlocal) != 0 {
			fail(s.Pos, "annotated name '%s' cannot be global or nonlocal", name.ID)
		}
		c.bindName(name)
	case !isName || s.Value != nil:
		c.target(s.Target, assigned)
	}
	exprs(c.visit, s.Annotation, s.Value)
}

func (c *checker) loop(header Expr, body, otherwise []Stmt) {
	c.node(header)
	inLoop, leavesStar := c.inLoop, c.leavesStar
	c.inLoop, c.leavesStar = true, false
	each(c.visit, body)
	c.inLoop, c.leavesStar = inLoop, leavesStar
	each(c.visit, otherwise)
}

func (c *checker) try(s *Try) {
	each(c.visit, s.Body)
	each(c.visit, s.Else) // before the handlers, as in CPython: it decides what precedes a declaration
	inExceptStar, leavesStar := c.inExceptStar, c.leavesStar
	c.inExceptStar, c.leavesStar = inExceptStar || s.Star, leavesStar || s.Star
	each(c.visit, s.Handlers)
	c.inExceptStar, c.leavesStar = inExceptStar, leavesStar
	each(c.visit, s.Finally)
}

// within calls body in a new scope, and returns that scope.
func (c *checker) within(k scopeKind, body func()) *scope {
	inner := &scope{kind: k, parent: c.scope, inIterable: c.inIterable}
	c.scope = inner
	body()
	c.scope = inner.parent
	return inner
}

func (c *checker) function(params []*Param, async bool, body func()) {
	for _, param := range params {
		c.elements([]Expr{param.Annotation, param.Default})
	}
	inner := c.within(functionScope, func() {
		c.async = async
		for _, param := range params {
			if c.names[param.Name] != 0 {
				fail(param.Pos, "duplicate argument '%s' in function definition", param.Name)
			}
			c.bind(param.Pos, param.Name, parameter)
		}
		body()
	})
	if async && inner.generator && inner.valueReturn != nil {
		fail(inner.valueReturn.Pos, "'return' with value in async generator")
	}
}

func (c *checker) typeParams(params []*TypeParam) {
	if params == nil {
		return
	}
	c.within(classScope, func() {
		for _, param := range params {
			if c.names[param.Name]&parameter != 0 {
				fail(param.Pos, "duplicate type parameter '%s'", param.Name)
			}
			c.bind(param.Pos, param.Name, parameter)
			c.node(param)
		}
	})
}

func (c *checker) targets(xs []Expr, u usage) {
	for _, x := range xs {
		c.target(x, u)
	}
}

// target binds the names of x, which may be nil. The parser has checked its form.
func (c *checker) target(x Expr, u usage) {
	switch x := x.(type) {
	case nil:
	case *Name:
		c.bind(x.Pos, x.ID, u)
	case *Tuple:
		c.targets(x.Elems, u)
	case *List:
		c.targets(x.Elems, u)
	case *Starred:
		c.target(x.X, u)
	default:
		c.node(x)
	}
}

// expr checks x, and reports whether it has checked the children too.
func (c *checker) expr(x Expr) bool {
	switch x := x.(type) {
	case *Name:
		c.use(x.ID, read)
	case *NamedExpr:
		c.bindNamedExpr(x.Target)
		c.node(x.Value)
	case *Starred:
		fail(x.Pos, "cannot use starred expression here")
	case *Tuple:
		c.elements(x.Elems)
	case *List:
		c.elements(x.Elems)
	case *Set:
		c.elements(x.Elems)
	case *Call:
		c.node(x.Func)
		c.arguments(x.Args, x.Keywords)
	case *Lambda:
		c.function(x.Params, false, func() { c.node(x.Body) })
	case *Comp:
		c.comprehension(x)
	case *Await:
		c.needAsync(x.Pos, true, "'await'")
		c.node(x.X)
	case *Yield:
		c.yield(x)
	default:
		return false
	}
	return true
}

// elements checks expressions that may be starred, or nil.
func (c *checker) elements(xs []Expr) {
	for _, x := range xs {
		if star, ok := x.(*Starred); ok {
			x = star.X
		}
		exprs(c.visit, x)
	}
}

func (c *checker) arguments(args []Expr, keywords []*Keyword) {
	c.elements(args)
	seen := make(map[string]bool)
	for _, k := range keywords {
		if seen[k.Name] {
			fail(k.Pos, "keyword argument repeated: %s", k.Name)
		}
		seen[k.Name] = k.Name != ""
		checkBindable(k.Pos, k.Name)
		c.node(k.Value)
	}
}

func (c *checker) yield(y *Yield) {
	switch {
	case c.kind == comprehensionScope:
		fail(y.Pos, "'yield' inside comprehension")
	case c.kind != functionScope:
		fail(y.Pos, "'yield' outside function")
	case y.From && c.async:
		fail(y.Pos, "'yield from' inside async function")
	}
	c.generator = true
	exprs(c.visit, y.X)
}

func (c *checker) comprehension(x *Comp) {
	c.iterable(x.Clauses[0].Iter) // evaluated in the scope outside
	inner := c.within(comprehensionScope, func() {
		for _, clause := range x.Clauses {
			c.target(clause.Target, iterated)
		}
		for i, clause := range x.Clauses {
			c.async = c.async || clause.Async
			if i > 0 {
				c.iterable(clause.Iter)
			}
			each(c.visit, clause.Ifs)
		}
		exprs(c.visit, x.Key, x.Elem)
	})
	c.needAsync(x.Pos, inner.async && x.Kind != GeneratorExp, "asynchronous comprehension")
}

func (c *checker) iterable(x Expr) {
	outer := c.inIterable
	c.inIterable = true
	c.node(x)
	c.inIterable = outer
}
