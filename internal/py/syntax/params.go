package syntax

// arguments parses the parenthesized arguments of call.
func (p *parser) arguments(call *Call) {
	call.Lparen = p.next()
	callee, _ := call.Func.(*Name)
	anyOrder := p.star && callee != nil && callee.ID == "load"
	unpacked := false // a ** argument came before
	p.commaList(")", func() {
		pos := p.tok.pos
		if p.accept("**") {
			unpacked = true
			call.Keywords = append(call.Keywords, &Keyword{Pos: pos, Value: p.expr()})
			return
		}
		if p.accept("*") {
			if unpacked {
				fail(pos, "iterable argument unpacking follows keyword argument unpacking")
			}
			call.Args = append(call.Args, &Starred{pos, p.expr()})
			return
		}
		x := p.namedExpr()
		if p.accept("=") {
			name, ok := bareName(pos, x)
			if !ok {
				fail(pos, `expression cannot contain assignment, perhaps you meant "=="?`)
			}
			call.Keywords = append(call.Keywords, &Keyword{pos, name.ID, p.expr()})
			return
		}
		if p.atClause() {
			x = &Comp{Pos: call.Lparen, Kind: GeneratorExp, Elem: x, Clauses: p.clauses()}
			if call.Func == nil || len(call.Args)+len(call.Keywords) > 0 || p.at(",") {
				fail(pos, "generator expression must be parenthesized")
			}
		}
		if len(call.Keywords) > 0 && !anyOrder {
			fail(pos, "positional argument follows keyword argument")
		}
		call.Args = append(call.Args, x)
	})
}

// params parses the parameters of a def, up to and including ")", or of a lambda, with its ":".
func (p *parser) params(end kind) []*Param {
	var (
		params   []*Param
		next     = PositionalOrKeyword // the kind of the next plain parameter
		defaults bool
		bareStar *Pos // a * that no parameter has followed yet
	)
	p.commaList(end, func() {
		pos, k := p.tok.pos, next
		switch {
		case next == VarKeyword:
			fail(pos, "parameters cannot follow the ** parameter")
		case p.accept("/"):
			if next != PositionalOrKeyword || len(params) == 0 || params[0].Kind == PositionalOnly {
				fail(pos, "/ may appear only once, after a parameter and before *")
			}
			for _, param := range params {
				param.Kind = PositionalOnly
			}
			return
		case p.accept("*"):
			if next == KeywordOnly {
				fail(pos, "* may appear only once among parameters")
			}
			if k, next = VarPositional, KeywordOnly; !p.at(tName) {
				bareStar = &pos
				return
			}
		case p.accept("**"):
			k, next = VarKeyword, VarKeyword
		default:
			bareStar = nil
		}
		param := p.param(k, end == ")")
		if k == PositionalOrKeyword && defaults && param.Default == nil {
			fail(pos, "parameter without a default follows parameter with a default")
		}
		defaults = param.Default != nil
		params = append(params, param)
	})
	if bareStar != nil {
		fail(*bareStar, "named parameters must follow bare *")
	}
	return params
}

func (p *parser) param(k ParamKind, annotated bool) *Param {
	name := p.name()
	param := &Param{Pos: name.Pos, Kind: k, Name: name.ID}
	if annotated && p.accept(":") {
		if k == VarPositional {
			param.Annotation = p.starExpr()
		} else {
			param.Annotation = p.expr()
		}
	}
	if p.accept("=") {
		if k == VarPositional || k == VarKeyword {
			fail(name.Pos, "a * or ** parameter cannot have a default value")
		}
		param.Default = p.expr()
	}
	return param
}

// typeParams parses a list of type parameters, if there is one.
func (p *parser) typeParams() []*TypeParam {
	if !p.accept("[") {
		return nil
	}
	if p.at("]") {
		fail(p.tok.pos, "type parameter list cannot be empty")
	}
	var params []*TypeParam
	p.commaList("]", func() {
		param := &TypeParam{Pos: p.tok.pos}
		if p.at("*") || p.at("**") {
			param.Stars = len(p.tok.text)
			p.next()
		}
		param.Name = p.name().ID
		if param.Stars == 0 && p.accept(":") {
			param.Bound = p.expr()
		}
		params = append(params, param)
	})
	return params
}
