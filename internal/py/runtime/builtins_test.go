package runtime_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
	"github.com/rewardkit/rewardkit/internal/py/syntax"
)

// A callEvaluator computes expressions made of calls and literals, which is
// enough to test built-in functions without the interpreter.
type callEvaluator struct {
	th     *runtime.Thread
	vars   map[string]runtime.Value
	stderr strings.Builder
}

func newCallEvaluator(ctx context.Context) *callEvaluator {
	e := &callEvaluator{vars: map[string]runtime.Value{}}
	e.th = runtime.NewThread(ctx, &runtime.Host{Stderr: &e.stderr})
	return e
}

func (e *callEvaluator) run(source string) (runtime.Value, error) {
	file, err := syntax.Parse("test.py", []byte(source))
	if err != nil {
		return nil, err
	}
	return e.eval(file.Body[0].(*syntax.ExprStmt).X)
}

func (e *callEvaluator) eval(x syntax.Node) (runtime.Value, error) {
	var parts []runtime.Value
	var err error
	if named, ok := x.(*syntax.NamedExpr); ok {
		e.vars[named.Target.ID], err = e.eval(named.Value)
		return e.vars[named.Target.ID], err
	}
	syntax.Children(x, func(child syntax.Node) {
		if err == nil {
			var v runtime.Value
			v, err = e.eval(child)
			parts = append(parts, v)
		}
	})
	if err != nil {
		return nil, err
	}
	switch x := x.(type) {
	case *syntax.Name:
		if v, ok := e.vars[x.ID]; ok {
			return v, nil
		}
		return runtime.GetAttr(e.th, e.th.Import(runtime.Builtins), x.ID)
	case *syntax.NoneLit:
		return runtime.None, nil
	case *syntax.BoolLit:
		return runtime.Bool(x.Value), nil
	case *syntax.IntLit:
		if x.Big != nil {
			return runtime.MakeBigInt(x.Big), nil
		}
		return runtime.MakeInt64(x.Value), nil
	case *syntax.FloatLit:
		return runtime.Float(x.Value), nil
	case *syntax.StrLit:
		return runtime.Str(x.Value), nil
	case *syntax.BytesLit:
		return runtime.Bytes(x.Value), nil
	case *syntax.UnaryOp:
		return runtime.Unary(e.th, runtime.Neg, parts[0])
	case *syntax.Tuple:
		return runtime.Tuple(parts), nil
	case *syntax.List:
		return runtime.NewList(parts), nil
	case *syntax.Set:
		return runtime.SetType.Call(e.th, []runtime.Value{runtime.Tuple(parts)}, nil)
	case *syntax.Attribute:
		return runtime.GetAttr(e.th, parts[0], x.Name)
	case *syntax.Keyword:
		return parts[0], nil
	case *syntax.Call:
		var kwargs []runtime.Kwarg
		for i, k := range x.Keywords {
			kwargs = append(kwargs, runtime.Kwarg{Name: k.Name, Value: parts[1+len(x.Args)+i]})
		}
		return runtime.Call(e.th, parts[0], parts[1:1+len(x.Args)], kwargs)
	}
	return nil, errors.New("the test's evaluator lacks this syntax")
}

func TestBuiltinsAgreeWithCPython(t *testing.T) {
	text, err := os.ReadFile("testdata/builtins.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		source, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		e := newCallEvaluator(t.Context())
		var got string
		v, err := e.run(source)
		if err == nil {
			got, err = runtime.Repr(e.th, v)
		}
		if exc := runtime.AsException(err); exc != nil {
			got = exc.Class.Name
		}
		if got != want {
			t.Errorf("%s: got %s (error %v), want %s", source, got, err, want)
		}
	}
}

func TestPrintWritesToStderr(t *testing.T) {
	e := newCallEvaluator(t.Context())
	_, err := e.run(`print(), print(1, "a", ["b"], sep=None), print(1, 2, sep="-", end="!", flush=True)`)
	if got, want := e.stderr.String(), "\n1 a ['b']\n1-2!"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestBuiltinsDoNotHideWhatIsUnsupported(t *testing.T) {
	for _, source := range []string{`eval`, `hasattr(int, "__mro__")`, `getattr(1, "__sizeof__", None)`} {
		v, err := newCallEvaluator(t.Context()).run(source)
		if _, ok := errors.AsType[*runtime.UnsupportedError](err); !ok {
			t.Errorf("%s: got %v, %v; want an unsupported error", source, v, err)
		}
	}
}

func TestEndlessBuiltinsStopWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, source := range []string{
		`any(iter(int, 1))`, `max(iter(int, 1))`, `sum(iter(int, 1))`, `sum(iter(float, 1))`,
		`sum(range(1000000000000000000))`, `next(filter(None, iter(int, 1)))`,
	} {
		if _, err := newCallEvaluator(ctx).run(source); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want cancellation", source, err)
		}
	}
}

func TestLongChainOfIteratorsIsARecursionError(t *testing.T) {
	e := newCallEvaluator(t.Context())
	e.vars["it"] = runtime.Tuple{runtime.None}
	var err error
	for i := 0; i < 20000 && err == nil; i++ {
		e.vars["it"], err = runtime.Builtins.Type("zip").Call(e.th, []runtime.Value{e.vars["it"]}, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, err := e.run(`next(it)`); !runtime.Raised(err, runtime.RecursionError) {
		t.Errorf("got %v, want a RecursionError", err)
	}
}

func TestOnlyStarFilesIndexIterators(t *testing.T) {
	for source, want := range map[string]string{
		`zip("ab", [1, 2, 3])`: "('b', 2)",
		`enumerate("ab", 1)`:   "(2, 'b')",
		`reversed("ab")`:       "'a'",
		`reversed([1, 2])`:     "1",
	} {
		e := newCallEvaluator(t.Context())
		it, err := e.run(source)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := runtime.GetItem(e.th, it, runtime.MakeInt(1)); !runtime.Raised(err, runtime.TypeError) {
			t.Errorf("%s[1] in Python: got %v, want a TypeError", source, err)
		}
		for _, index := range []int{1, -1} {
			item, err := runtime.StarGetItem(e.th, it, runtime.MakeInt(index))
			if err != nil {
				t.Fatalf("%s[%d]: %v", source, index, err)
			}
			if got, err := runtime.Repr(e.th, item); got != want {
				t.Errorf("%s[%d]: got %s, %v; want %s", source, index, got, err, want)
			}
		}
	}
}
