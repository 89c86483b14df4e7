package syntax

// atExpr reports whether the token can start an expression, a starred one included.
func (p *parser) atExpr() bool {
	switch p.tok.kind {
	case tName, tNumber, tString, tFString, "(", "[", "{", "+", "-", "~", "*", "...",
		"not", "lambda", "await", "None", "True", "False":
		return true
	}
	return false
}

// value parses the right side of an assignment: an expression list or a yield.
func (p *parser) value() Expr {
	if !p.at("yield") {
		return p.exprList()
	}
	y := &Yield{Pos: p.next()}
	if y.From = p.accept("from"); y.From {
		y.X = p.expr()
	} else if p.atExpr() {
		y.X = p.exprList()
	}
	return y
}

func (p *parser) exprList() Expr { return p.bareTuple(p.starExpr) }

// bareTuple parses one element, or a tuple of them without parentheses.
func (p *parser) bareTuple(elem func() Expr) Expr {
	pos := p.tok.pos
	x := elem()
	if !p.at(",") {
		return x
	}
	elems := []Expr{x}
	for p.accept(",") && p.atExpr() {
		elems = append(elems, elem())
	}
	return &Tuple{pos, elems}
}

// starOr parses a starred operand, or else what plain parses.
func (p *parser) starOr(plain func() Expr) Expr {
	if p.at("*") {
		return &Starred{p.next(), p.operand()}
	}
	return plain()
}

func (p *parser) starExpr() Expr { return p.starOr(p.expr) }

func (p *parser) starNamedExpr() Expr { return p.starOr(p.namedExpr) }

// namedExpr parses an expression that may be name := value.
func (p *parser) namedExpr() Expr {
	pos := p.tok.pos
	return p.walrus(pos, p.expr())
}

// walrus parses ":= value", if that follows x, which starts at pos.
func (p *parser) walrus(pos Pos, x Expr) Expr {
	if !p.at(":=") {
		return x
	}
	name, ok := bareName(pos, x)
	if !ok {
		fail(pos, "cannot use assignment expressions with %s", describe(x))
	}
	p.next()
	return &NamedExpr{pos, name, p.expr()}
}

// bareName reports whether x, whose first token is at pos, is a name without parentheses.
func bareName(pos Pos, x Expr) (*Name, bool) {
	name, ok := x.(*Name)
	return name, ok && name.Pos == pos
}

// bareWalrus is like bareName for an assignment expression.
func bareWalrus(pos Pos, x Expr) bool {
	named, ok := x.(*NamedExpr)
	return ok && named.Pos == pos
}

func (p *parser) expr() Expr {
	defer p.restore(p.descend())
	pos := p.tok.pos
	if p.accept("lambda") {
		return &Lambda{pos, p.params(":"), p.expr()}
	}
	x := p.disjunction()
	if !p.accept("if") {
		return x
	}
	cond := p.disjunction()
	p.expect("else")
	return &IfExpr{pos, x, cond, p.expr()}
}

func (p *parser) disjunction() Expr { return p.boolOp("or", Or, p.conjunction) }

func (p *parser) conjunction() Expr { return p.boolOp("and", And, p.inversion) }

func (p *parser) boolOp(word kind, op Op, operand func() Expr) Expr {
	pos := p.tok.pos
	x := operand()
	if !p.at(word) {
		return x
	}
	values := []Expr{x}
	for p.accept(word) {
		checkDepth(pos, len(values))
		values = append(values, operand())
	}
	return &BoolOp{pos, op, values}
}

func (p *parser) inversion() Expr {
	if !p.at("not") {
		return p.comparison()
	}
	defer p.restore(p.descend())
	return &UnaryOp{p.next(), Not, p.inversion()}
}

func (p *parser) comparison() Expr {
	pos := p.tok.pos
	x := p.operand()
	op := p.comparisonOp()
	if op == 0 {
		return x
	}
	c := &Compare{Pos: pos, X: x}
	for ; op != 0; op = p.comparisonOp() {
		checkDepth(pos, len(c.Ops))
		c.Ops, c.Rest = append(c.Ops, op), append(c.Rest, p.operand())
	}
	return c
}

// comparisonOp parses a comparison operator, or returns 0.
func (p *parser) comparisonOp() Op {
	var op Op
	switch p.tok.kind {
	case "==":
		op = Eq
	case "!=":
		op = NotEq
	case "<":
		op = Lt
	case "<=":
		op = LtE
	case ">":
		op = Gt
	case ">=":
		op = GtE
	case "in":
		op = In
	case "not":
		p.next()
		p.expect("in")
		return NotIn
	case "is":
		if p.next(); p.accept("not") {
			return IsNot
		}
		return Is
	default:
		return 0
	}
	p.next()
	return op
}

// binaryOp returns the operator of a token and its precedence, which is 0 if it
// does not associate to the left.
func binaryOp(k kind) (Op, int) {
	switch k {
	case "|":
		return BitOr, 1
	case "^":
		return BitXor, 2
	case "&":
		return BitAnd, 3
	case "<<":
		return LShift, 4
	case ">>":
		return RShift, 4
	case "+":
		return Add, 5
	case "-":
		return Sub, 5
	case "*":
		return Mul, 6
	case "/":
		return Div, 6
	case "//":
		return FloorDiv, 6
	case "%":
		return Mod, 6
	case "@":
		return MatMul, 6
	case "**":
		return Pow, 0
	}
	return 0, 0
}

// operand parses an operand of a comparison: arithmetic and bitwise operators only.
func (p *parser) operand() Expr { return p.binary(1) }

func (p *parser) binary(lowest int) Expr {
	defer p.restore(p.depth)
	pos := p.tok.pos
	x := p.unary()
	for {
		op, precedence := binaryOp(p.tok.kind)
		if precedence < lowest {
			return x
		}
		p.descend()
		x = &BinOp{pos, x, p.next(), op, p.binary(precedence + 1)}
	}
}

func (p *parser) unary() Expr {
	var op Op
	switch p.tok.kind {
	case "+":
		op = Add
	case "-":
		op = Sub
	case "~":
		op = Invert
	default:
		return p.power()
	}
	defer p.restore(p.descend())
	return &UnaryOp{p.next(), op, p.unary()}
}

func (p *parser) power() Expr {
	pos := p.tok.pos
	awaited := p.accept("await")
	x := p.primary()
	if awaited {
		x = &Await{pos, x}
	}
	if !p.at("**") {
		return x
	}
	defer p.restore(p.descend())
	return &BinOp{pos, x, p.next(), Pow, p.unary()}
}

// primary parses an atom with the attributes, calls and subscripts that follow it.
func (p *parser) primary() Expr {
	pos := p.tok.pos
	x := p.atom()
	for links := 0; ; links++ {
		checkDepth(pos, links)
		switch p.tok.kind {
		case ".":
			x = p.attribute(pos, x)
		case "(":
			call := &Call{Pos: pos, Func: x}
			p.arguments(call)
			x = call
		case "[":
			x = &Subscript{pos, x, p.next(), p.index()}
		default:
			return x
		}
	}
}

func (p *parser) attribute(pos Pos, x Expr) Expr {
	p.expect(".")
	name := p.name()
	return &Attribute{pos, x, name.Pos, name.ID}
}

// index parses the inside of a subscript and its closing bracket.
func (p *parser) index() Expr {
	pos := p.tok.pos
	x := p.slice()
	if _, starred := x.(*Starred); !starred && p.accept("]") {
		return x
	}
	return &Tuple{pos, p.moreElems(x, "]", p.slice)}
}

func (p *parser) slice() Expr {
	pos := p.tok.pos
	if p.accept("*") {
		return &Starred{pos, p.expr()}
	}
	var lo Expr
	if !p.at(":") {
		if lo = p.namedExpr(); !p.at(":") || bareWalrus(pos, lo) {
			return lo
		}
	}
	p.next()
	s := &Slice{Pos: pos, Lo: lo, Hi: p.optionalExpr()}
	if p.accept(":") {
		s.Step = p.optionalExpr()
	}
	return s
}

func (p *parser) optionalExpr() Expr {
	if p.atExpr() {
		return p.expr()
	}
	return nil
}

func (p *parser) atom() Expr {
	switch p.tok.kind {
	case tName:
		return p.name()
	case tNumber:
		x := p.tok.numberValue()
		p.next()
		return x
	case tString, tFString:
		return p.stringLiterals()
	case "None":
		return &NoneLit{p.next()}
	case "True":
		return &BoolLit{p.next(), true}
	case "False":
		return &BoolLit{p.next(), false}
	case "...":
		return &EllipsisLit{p.next()}
	case "(":
		return p.parenthesized()
	case "[":
		return p.list()
	case "{":
		return p.dictOrSet()
	case tIndent:
		fail(p.tok.pos, "unexpected indent")
	}
	p.unexpected("an expression")
	return nil
}

// moreElems parses the elements that follow first, and the bracket that ends them.
func (p *parser) moreElems(first Expr, end kind, elem func() Expr) []Expr {
	elems := []Expr{first}
	p.separator(end)
	p.commaList(end, func() { elems = append(elems, elem()) })
	return elems
}

func (p *parser) parenthesized() Expr {
	pos := p.next()
	if p.accept(")") {
		return &Tuple{Pos: pos}
	}
	if p.at("yield") {
		x := p.value()
		p.expect(")")
		return x
	}
	x := p.starNamedExpr()
	if p.atClause() {
		return p.comprehension(&Comp{Pos: pos, Kind: GeneratorExp, Elem: x}, ")")
	}
	if !p.accept(")") {
		return &Tuple{pos, p.moreElems(x, ")", p.starNamedExpr)}
	}
	if _, starred := x.(*Starred); starred {
		fail(x.Start(), "cannot use starred expression here")
	}
	return x
}

func (p *parser) list() Expr {
	pos := p.next()
	if p.accept("]") {
		return &List{Pos: pos}
	}
	x := p.starNamedExpr()
	if p.atClause() {
		return p.comprehension(&Comp{Pos: pos, Kind: ListComp, Elem: x}, "]")
	}
	return &List{pos, p.moreElems(x, "]", p.starNamedExpr)}
}

func (p *parser) dictOrSet() Expr {
	d := &Dict{Pos: p.next()}
	if !p.at("}") && !p.at("**") {
		first := p.tok.pos
		x := p.starNamedExpr()
		if p.atClause() {
			return p.comprehension(&Comp{Pos: d.Pos, Kind: SetComp, Elem: x}, "}")
		}
		if bareWalrus(first, x) || !p.accept(":") {
			return &Set{d.Pos, p.moreElems(x, "}", p.starNamedExpr)}
		}
		value := p.expr()
		if p.atClause() {
			return p.comprehension(&Comp{Pos: d.Pos, Kind: DictComp, Key: x, Elem: value}, "}")
		}
		d.Keys, d.Values = []Expr{x}, []Expr{value}
		p.separator("}")
	}
	p.commaList("}", func() {
		if p.accept("**") {
			d.Keys, d.Values = append(d.Keys, nil), append(d.Values, p.operand())
			return
		}
		d.Keys = append(d.Keys, p.expr())
		p.expect(":")
		d.Values = append(d.Values, p.expr())
	})
	return d
}

func (p *parser) atClause() bool { return p.at("for") || p.at("async") }

// comprehension parses the clauses of c and the bracket that ends them.
func (p *parser) comprehension(c *Comp, end kind) Expr {
	c.Clauses = p.clauses()
	p.expect(end)
	return c
}

func (p *parser) clauses() []*Clause {
	var clauses []*Clause
	for p.atClause() {
		c := &Clause{Pos: p.tok.pos}
		c.Async = p.accept("async")
		p.expect("for")
		c.Target = p.loopTarget()
		c.Iter = p.disjunction()
		for p.accept("if") {
			c.Ifs = append(c.Ifs, p.disjunction())
		}
		clauses = append(clauses, c)
	}
	return clauses
}

// loopTarget parses what comes after "for", up to and including "in".
func (p *parser) loopTarget() Expr {
	target := p.bareTuple(func() Expr { return p.starOr(p.operand) })
	checkTarget(target, assignTo)
	p.expect("in")
	return target
}
