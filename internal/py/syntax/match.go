package syntax

import (
	"maps"
	"slices"
)

// matchStmt returns nil if "match" is only a name here.
func (p *parser) matchStmt() Stmt {
	s := new(Match)
	if p.attempt(func() {
		s.Pos, s.Subject = p.next(), p.bareTuple(p.starNamedExpr)
		if p.expect(":"); !p.at(tNewline) {
			p.unexpected(string(tNewline))
		}
	}) != nil {
		return nil
	}
	p.indented(func() {
		if !p.atWord("case") {
			p.unexpected("'case'")
		}
		c := &Case{Pos: p.next(), Pattern: p.casePattern()}
		if p.accept("if") {
			c.Guard = p.namedExpr()
		}
		c.Body = p.block()
		s.Cases = append(s.Cases, c)
	})
	for i, c := range s.Cases {
		checkPattern(c.Pattern, c.Guard != nil || i == len(s.Cases)-1, map[string]bool{})
	}
	return s
}

// casePattern parses a pattern, or a sequence of them without brackets.
func (p *parser) casePattern() *Pattern {
	pos := p.tok.pos
	first := p.starPattern()
	if !p.at(",") && first.Kind != MatchStar {
		return first
	}
	seq := &Pattern{Pos: pos, Kind: MatchSequence, Subs: []*Pattern{first}}
	p.expect(",")
	for more := true; more && p.atExpr(); more = p.accept(",") {
		seq.Subs = append(seq.Subs, p.starPattern())
	}
	return seq
}

func (p *parser) starPattern() *Pattern {
	if p.at("*") {
		return &Pattern{Pos: p.next(), Kind: MatchStar, Name: unlessWildcard(p.name())}
	}
	return p.pattern()
}

func unlessWildcard(name *Name) *Name {
	if name.ID == "_" {
		return nil
	}
	return name
}

func (p *parser) captureName() *Name {
	if p.atWord("_") {
		fail(p.tok.pos, "cannot use '_' as a target")
	}
	return p.name()
}

func (p *parser) pattern() *Pattern {
	pos := p.tok.pos
	pat := p.closedPattern()
	if p.at("|") {
		pat = &Pattern{Pos: pos, Kind: MatchOr, Subs: []*Pattern{pat}}
		for p.accept("|") {
			pat.Subs = append(pat.Subs, p.closedPattern())
		}
	}
	if p.accept("as") {
		return &Pattern{Pos: pos, Kind: MatchAs, Subs: []*Pattern{pat}, Name: p.captureName()}
	}
	return pat
}

func (p *parser) closedPattern() *Pattern {
	pat := &Pattern{Pos: p.tok.pos}
	switch p.tok.kind {
	case "(", "[":
		return p.sequencePattern(pat)
	case "{":
		return p.mappingPattern(pat)
	case tName:
		pat.Value = p.dottedValue()
		if p.accept("(") {
			return p.classPattern(pat)
		}
		if name, ok := pat.Value.(*Name); ok {
			return &Pattern{Pos: pat.Pos, Kind: MatchAs, Name: unlessWildcard(name)}
		}
	default:
		pat.Value = p.literalValue()
	}
	return pat
}

func (p *parser) dottedValue() Expr {
	pos := p.tok.pos
	var x Expr = p.name()
	for p.at(".") {
		x = p.attribute(pos, x)
	}
	return x
}

func (p *parser) literalValue() Expr {
	pos := p.tok.pos
	switch p.tok.kind {
	case "None", "True", "False", tString, tFString:
		x := p.atom()
		if _, ok := x.(*FString); ok {
			fail(pos, "patterns may only match literals and attribute lookups")
		}
		return x
	}
	negative := p.accept("-")
	x, imaginary := p.patternNumber()
	if negative {
		x = &UnaryOp{pos, Sub, x}
	}
	if op, _ := binaryOp(p.tok.kind); op == Add || op == Sub {
		opPos := p.next()
		y, ok := p.patternNumber()
		if imaginary || !ok {
			fail(pos, "a complex literal is a real number and an imaginary one")
		}
		return &BinOp{pos, x, opPos, op, y}
	}
	return x
}

func (p *parser) patternNumber() (x Expr, imaginary bool) {
	if !p.at(tNumber) {
		p.unexpected("a pattern")
	}
	x = p.atom()
	_, imaginary = x.(*ImagLit)
	return x, imaginary
}

// sequencePattern also parses a single pattern in parentheses.
func (p *parser) sequencePattern(pat *Pattern) *Pattern {
	end, comma := kind("]"), false
	if p.at("(") {
		end = ")"
	}
	p.next()
	p.commaList(end, func() {
		pat.Subs = append(pat.Subs, p.starPattern())
		comma = comma || p.at(",")
	})
	if end == ")" && len(pat.Subs) == 1 && !comma {
		if pat = pat.Subs[0]; pat.Kind == MatchStar {
			fail(pat.Pos, "a starred pattern must be in a sequence")
		}
		return pat
	}
	pat.Kind = MatchSequence
	return pat
}

func (p *parser) mappingPattern(pat *Pattern) *Pattern {
	pat.Kind = MatchMapping
	p.next()
	p.commaList("}", func() {
		var key Expr
		switch {
		case pat.Name != nil:
			p.unexpected("'}'")
		case p.accept("**"):
			pat.Name = p.captureName()
			return
		case p.at(tName):
			key = p.dottedValue()
			if _, ok := key.(*Name); ok {
				p.unexpected("'.'")
			}
		default:
			key = p.literalValue()
		}
		p.expect(":")
		pat.Keys, pat.Subs = append(pat.Keys, key), append(pat.Subs, p.pattern())
	})
	return pat
}

func (p *parser) classPattern(pat *Pattern) *Pattern {
	pat.Kind = MatchClass
	seen := map[string]bool{}
	p.commaList(")", func() {
		first := p.tok
		sub := p.pattern()
		switch {
		case first.kind == tName && sub.Kind == MatchAs && sub.Subs == nil && p.accept("="):
			attr := first.identifier()
			if seen[attr] {
				fail(first.pos, "attribute name repeated in class pattern: %s", attr)
			}
			seen[attr], pat.Attrs, sub = true, append(pat.Attrs, attr), p.pattern()
		case pat.Attrs != nil:
			fail(first.pos, "positional patterns follow keyword patterns")
		}
		pat.Subs = append(pat.Subs, sub)
	})
	return pat
}

// checkPattern adds the names that pat binds to bound. A pattern that matches
// everything is allowed only if it is last, so that it hides no other.
func checkPattern(pat *Pattern, last bool, bound map[string]bool) {
	bind := func(name string) {
		if bound[name] {
			fail(pat.Pos, "multiple assignments to name '%s' in pattern", name)
		}
		bound[name] = true
	}
	switch {
	case pat.Kind == MatchAs && pat.Subs == nil && !last:
		fail(pat.Pos, "a pattern that matches everything makes the remaining patterns unreachable")
	case pat.Kind == MatchOr:
		var want map[string]bool
		for i, sub := range pat.Subs {
			got := map[string]bool{}
			checkPattern(sub, last && i == len(pat.Subs)-1, got)
			if i > 0 && !maps.Equal(got, want) {
				fail(sub.Pos, "alternative patterns bind different names")
			}
			want = got
		}
		for _, name := range slices.Sorted(maps.Keys(want)) {
			bind(name)
		}
		return
	}
	seenStar := false
	for _, sub := range pat.Subs {
		if seenStar && sub.Kind == MatchStar {
			fail(pat.Pos, "multiple starred names in sequence pattern")
		}
		seenStar = seenStar || sub.Kind == MatchStar
		checkPattern(sub, last || pat.Kind != MatchAs, bound)
	}
	if pat.Name != nil {
		bind(pat.Name.ID)
	}
}
