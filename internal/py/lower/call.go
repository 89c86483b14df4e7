package lower

import (
	"slices"

	star "go.starlark.net/syntax"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
	"github.com/rewardkit/rewardkit/internal/py/syntax"
)

type callFunc func(th *thread, callee value, args []value, kwargs []runtime.Kwarg) (value, error)

func (l *lowerer) call(x *syntax.Call) star.Expr {
	pos, callee, call := l.callee(x)
	if len(x.Keywords) == 0 && len(x.Args) == 0 {
		return l.unary(pos, callee, func(th *thread, callee value) (value, error) { return call(th, callee, nil, nil) })
	}
	if len(x.Keywords) == 0 && len(x.Args) == 1 && !isStarred(x.Args[0]) {
		return l.operate(pos, callee, x.Args[0], func(th *thread, callee, arg value) (value, error) {
			return call(th, callee, []value{arg}, nil)
		})
	}
	operands := append([]star.Expr{callee}, l.exprs(x.Args...)...)
	split, keywords := len(operands), x.Keywords
	for _, keyword := range keywords {
		if keyword.Name == "" {
			operands = append(operands, l.spreadMapping(keyword.Value))
		} else {
			operands = append(operands, l.expr(keyword.Value))
		}
	}
	return l.variadic(pos, operands, func(th *thread, operands []value) (value, error) {
		kwargs, err := nameArguments(keywords, operands[split:])
		if err != nil {
			return nil, err
		}
		return call(th, operands[0], flatten(operands[1:split:split]), kwargs)
	})
}

// callee returns where a call is, what to evaluate before its arguments, and how
// to call that. A method is looked up before its arguments are evaluated; only
// if nothing can tell is the lookup put off, which saves making a bound method.
func (l *lowerer) callee(x *syntax.Call) (syntax.Pos, star.Expr, callFunc) {
	method, ok := x.Func.(*syntax.Attribute)
	if !ok {
		return x.Pos, l.expr(x.Func), runtime.Call
	}
	if l.Star || len(x.Keywords) > 0 || slices.ContainsFunc(x.Args, hasEffects) {
		return method.NamePos, l.expr(method), runtime.Call
	}
	name := method.Name
	return method.NamePos, l.expr(method.X), func(th *thread, self value, args []value, kwargs []runtime.Kwarg) (value, error) {
		return runtime.CallMethod(th, self, name, args, kwargs)
	}
}

func hasEffects(x syntax.Expr) bool {
	_, isName := x.(*syntax.Name)
	return !isName && literal(x) == nil
}

// nameArguments pairs the keywords of a call with their values.
func nameArguments(keywords []*syntax.Keyword, values []value) ([]runtime.Kwarg, error) {
	if len(values) == 0 {
		return nil, nil
	}
	kwargs := make([]runtime.Kwarg, 0, len(values))
	mayRepeat := false
	for i, v := range values {
		mapping, ok := v.(*spread)
		if !ok {
			kwargs = append(kwargs, runtime.Kwarg{Name: keywords[i].Name, Value: v})
			continue
		}
		mayRepeat = len(values) > 1
		for entry := range slices.Chunk(mapping.items, 2) {
			name, ok := entry[0].(runtime.Str)
			if !ok {
				return nil, runtime.Errorf(runtime.TypeError, "keywords must be strings")
			}
			kwargs = append(kwargs, runtime.Kwarg{Name: string(name), Value: entry[1]})
		}
	}
	if mayRepeat {
		seen := make(map[string]bool, len(kwargs))
		for _, kwarg := range kwargs {
			if seen[kwarg.Name] {
				return nil, runtime.Errorf(runtime.TypeError, "got multiple values for keyword argument '%s'", kwarg.Name)
			}
			seen[kwarg.Name] = true
		}
	}
	return kwargs, nil
}
