package syntax

import "strings"

// statement parses a compound statement, or a line of simple ones, and appends it to body.
func (p *parser) statement(body []Stmt) []Stmt {
	if s := p.compound(); s != nil {
		return append(body, s)
	}
	return p.simpleLine(body)
}

func (p *parser) simpleLine(body []Stmt) []Stmt {
	body = append(body, p.simple())
	for p.accept(";") && !p.at(tNewline) {
		body = append(body, p.simple())
	}
	p.expect(tNewline)
	return body
}

func (p *parser) simple() Stmt {
	switch p.tok.kind {
	case "pass":
		return &Pass{p.next()}
	case "break":
		return &Break{p.next()}
	case "continue":
		return &Continue{p.next()}
	case "return":
		s := &Return{Pos: p.next()}
		if p.atExpr() {
			s.Value = p.exprList()
		}
		return s
	case "raise":
		s := &Raise{Pos: p.next(), Exc: p.optionalExpr()}
		if s.Exc != nil && p.accept("from") {
			s.Cause = p.expr()
		}
		return s
	case "assert":
		s := &Assert{Pos: p.next(), Cond: p.expr()}
		if p.accept(",") {
			s.Msg = p.expr()
		}
		return s
	case "del":
		return p.delete()
	case "global":
		return &Global{p.next(), commaSeparated(p, p.name)}
	case "nonlocal":
		return &Nonlocal{p.next(), commaSeparated(p, p.name)}
	case "import":
		return &Import{p.next(), commaSeparated(p, func() *Alias { return p.alias(p.dottedName) })}
	case "from":
		return p.importFrom()
	}
	if p.atWord("type") {
		if s := p.typeAlias(); s != nil {
			return s
		}
	}
	return p.assignment()
}

// commaSeparated parses one or more items, with no comma after the last.
func commaSeparated[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

func (p *parser) delete() Stmt {
	s := &Delete{Pos: p.next()}
	for more := true; more; more = p.accept(",") && p.atExpr() {
		target := p.starExpr()
		checkTarget(target, deleteFrom)
		s.Targets = append(s.Targets, target)
	}
	return s
}

// assignment parses a statement that starts with an expression.
func (p *parser) assignment() Stmt {
	pos := p.tok.pos
	x := p.value()
	switch {
	case p.at("="):
		s := &Assign{Pos: pos, Value: x}
		for p.accept("=") {
			checkTarget(s.Value, assignTo)
			s.Targets = append(s.Targets, s.Value)
			s.Value = p.value()
		}
		return s
	case p.accept(":"):
		s := &AnnAssign{Pos: pos, Target: x, Annotation: p.expr()}
		checkSingleTarget(x, "annotation")
		_, s.Simple = bareName(pos, x)
		if p.accept("=") {
			s.Value = p.value()
		}
		return s
	}
	if symbol, ok := strings.CutSuffix(string(p.tok.kind), "="); ok {
		if op, _ := binaryOp(kind(symbol)); op != 0 {
			checkSingleTarget(x, "augmented assignment")
			return &AugAssign{pos, x, p.next(), op, p.value()}
		}
	}
	if name, ok := bareName(pos, x); ok && name.ID == "print" && p.atExpr() {
		fail(pos, "missing parentheses in call to 'print'")
	}
	return &ExprStmt{pos, x}
}

// typeAlias returns nil if "type" is only a name here.
func (p *parser) typeAlias() Stmt {
	s := new(TypeAlias)
	if p.attempt(func() { s.Pos, s.Name = p.next(), p.name() }) != nil {
		return nil
	}
	s.TypeParams = p.typeParams()
	p.expect("=")
	s.Value = p.expr()
	return s
}

func (p *parser) dottedName() string {
	parts := []string{p.name().ID}
	for p.accept(".") {
		checkDepth(p.tok.pos, len(parts))
		parts = append(parts, p.name().ID)
	}
	return strings.Join(parts, ".")
}

func (p *parser) alias(name func() string) *Alias {
	a := &Alias{Pos: p.tok.pos}
	a.Name = name()
	if p.accept("as") {
		a.As = p.name().ID
	}
	return a
}

func (p *parser) importFrom() Stmt {
	s := &ImportFrom{Pos: p.next()}
	s.ModulePos = p.tok.pos
	for ; p.at(".") || p.at("..."); p.next() {
		s.Level += len(p.tok.text)
	}
	if s.Level == 0 || !p.at("import") {
		s.Module = p.dottedName()
	}
	p.expect("import")
	alias := func() *Alias { return p.alias(func() string { return p.name().ID }) }
	switch {
	case p.at("*"):
		s.Names = []*Alias{{Pos: p.next(), Name: "*"}}
	case p.accept("("):
		s.Names = []*Alias{alias()}
		p.separator(")")
		p.commaList(")", func() { s.Names = append(s.Names, alias()) })
	default:
		s.Names = commaSeparated(p, alias)
	}
	return s
}

// compound returns nil if the statement is a simple one.
func (p *parser) compound() Stmt {
	pos := p.tok.pos
	switch p.tok.kind {
	case "if":
		return p.ifStmt()
	case "while":
		return &While{p.next(), p.namedExpr(), p.block(), p.optionalBlock("else")}
	case "for":
		return p.forStmt(pos, false)
	case "with":
		return p.withStmt(pos, false)
	case "try":
		return p.tryStmt()
	case "async":
		switch p.next(); p.tok.kind {
		case "for":
			return p.forStmt(pos, true)
		case "with":
			return p.withStmt(pos, true)
		}
		return p.functionDef(pos, true, nil)
	case "@", "def", "class":
		return p.definition()
	}
	if p.atWord("match") {
		return p.matchStmt()
	}
	return nil
}

// block parses a colon and the statements that it governs.
func (p *parser) block() []Stmt {
	if p.expect(":"); !p.at(tNewline) {
		return p.simpleLine(nil)
	}
	var body []Stmt
	p.indented(func() { body = p.statement(body) })
	return body
}

// indented parses a line end and then one or more indented items.
func (p *parser) indented(item func()) {
	header := p.expect(tNewline)
	if !p.accept(tIndent) {
		pos := p.tok.pos
		if p.tok.off == len(p.src) {
			pos = header
		}
		fail(pos, "expected an indented block after line %d", header.Line)
	}
	for item(); !p.accept(tDedent); {
		item()
	}
}

func (p *parser) optionalBlock(keyword kind) []Stmt {
	if p.accept(keyword) {
		return p.block()
	}
	return nil
}

func (p *parser) ifStmt() Stmt {
	defer p.restore(p.descend())
	s := &If{Pos: p.next(), Cond: p.namedExpr(), Body: p.block()}
	if p.at("elif") {
		s.Else = []Stmt{p.ifStmt()}
	} else {
		s.Else = p.optionalBlock("else")
	}
	return s
}

func (p *parser) forStmt(pos Pos, async bool) Stmt {
	p.next()
	return &For{pos, async, p.loopTarget(), p.exprList(), p.block(), p.optionalBlock("else")}
}

func (p *parser) withStmt(pos Pos, async bool) Stmt {
	p.next()
	return &With{pos, async, p.withItems(), p.block()}
}

// withItems tells parentheses around all the items from those that start the first one by trying both.
func (p *parser) withItems() (items []*WithItem) {
	if !p.at("(") {
		return commaSeparated(p, p.withItem)
	}
	atColon := func() {
		if !p.at(":") {
			p.unexpected("':'")
		}
	}
	around := p.attempt(func() {
		p.next()
		items = []*WithItem{p.withItem()}
		p.separator(")")
		p.commaList(")", func() { items = append(items, p.withItem()) })
		atColon()
	})
	if around == nil {
		return items
	}
	inside := p.attempt(func() {
		items = commaSeparated(p, p.withItem)
		atColon()
	})
	switch {
	case inside == nil:
		return items
	case inside.pos.before(around.pos): // the reading that got further is the intended one
		panic(around)
	}
	panic(inside)
}

func (p *parser) withItem() *WithItem {
	item := &WithItem{Pos: p.tok.pos}
	item.Context = p.expr()
	if p.accept("as") {
		item.Target = p.starExpr()
		checkTarget(item.Target, assignTo)
	}
	return item
}

func (p *parser) tryStmt() Stmt {
	s := &Try{Pos: p.next(), Body: p.block()}
	for p.at("except") {
		pos := p.next()
		star := p.accept("*")
		if n := len(s.Handlers); n > 0 {
			if star != s.Star {
				fail(pos, "cannot have both 'except' and 'except*' on the same 'try'")
			}
			if last := s.Handlers[n-1]; last.Type == nil {
				fail(last.Pos, "default 'except:' must be last")
			}
		}
		s.Star, s.Handlers = star, append(s.Handlers, p.handler(pos, star))
	}
	if s.Handlers != nil {
		s.Else = p.optionalBlock("else")
	} else if !p.at("finally") {
		p.unexpected("an 'except' or 'finally' block")
	}
	s.Finally = p.optionalBlock("finally")
	return s
}

func (p *parser) handler(pos Pos, star bool) *Handler {
	h := &Handler{Pos: pos}
	if star || !p.at(":") {
		bare := false // the types are a tuple without parentheses
		h.Type = p.bareTuple(func() Expr {
			x := p.expr()
			bare = bare || p.at(",")
			return x
		})
		if p.accept("as") {
			if bare {
				fail(h.Type.Start(), "multiple exception types must be parenthesized when using 'as'")
			}
			h.Name = p.name()
		}
	}
	h.Body = p.block()
	return h
}

// definition parses a def or class statement with its decorators.
func (p *parser) definition() Stmt {
	var decorators []Expr
	for p.accept("@") {
		decorators = append(decorators, p.namedExpr())
		p.expect(tNewline)
	}
	pos := p.tok.pos
	if !p.accept("class") {
		return p.functionDef(pos, p.accept("async"), decorators)
	}
	s := &ClassDef{Pos: pos, Decorators: decorators, Name: p.name(), TypeParams: p.typeParams()}
	if p.at("(") {
		var call Call
		p.arguments(&call)
		s.Bases, s.Keywords = call.Args, call.Keywords
	}
	s.Body = p.block()
	return s
}

func (p *parser) functionDef(pos Pos, async bool, decorators []Expr) Stmt {
	p.expect("def")
	s := &FunctionDef{Pos: pos, Async: async, Decorators: decorators, Name: p.name(), TypeParams: p.typeParams()}
	p.expect("(")
	s.Params = p.params(")")
	if p.accept("->") {
		s.Returns = p.expr()
	}
	s.Body = p.block()
	return s
}
