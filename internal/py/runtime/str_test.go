package runtime

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rewardkit/rewardkit/internal/py/syntax"
)

// TestText runs testdata/text/*.txt. A line there is "expression => outcome",
// where the outcome is what CPython 3.12 gives: ascii() of the value, or the
// class of the exception, with start:end if a codec raised it.
func TestText(t *testing.T) {
	paths, err := filepath.Glob("testdata/text/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no test files: %v", err)
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		e := textEvaluator{t, NewThread(t.Context(), &Host{Stderr: io.Discard})}
		for i, line := range strings.Split(string(content), "\n") {
			if line == "" || line[0] == '#' {
				continue
			}
			source, want, _ := strings.Cut(line, " => ")
			if got := e.outcome(source); got != want {
				t.Errorf("%s:%d: %s gives %s, want %s", path, i+1, source, got, want)
			}
		}
	}
}

// A textEvaluator evaluates the few kinds of expression that TestText needs.
type textEvaluator struct {
	t  *testing.T
	th *Thread
}

func (e textEvaluator) outcome(source string) string {
	file, err := syntax.Parse("case.py", []byte(source))
	if err != nil {
		e.t.Fatal(err)
	}
	v, err := e.eval(file.Body[0].(*syntax.ExprStmt).X)
	switch exc := AsException(err); {
	case Raised(err, UnicodeDecodeError), Raised(err, UnicodeEncodeError):
		return fmt.Sprintf("%s %v:%v", exc.Class.Name, exc.Args[2], exc.Args[3])
	case exc != nil:
		return exc.Class.Name
	case err != nil:
		return "unsupported"
	}
	s, err := Convert(e.th, v, 'a')
	if err != nil {
		e.t.Fatal(err)
	}
	return s
}

// operands evaluates expressions that are not under test, and must not fail.
func (e textEvaluator) operands(exprs ...syntax.Expr) []Value {
	values := make([]Value, len(exprs))
	for i, x := range exprs {
		var err error
		if values[i], err = e.eval(x); err != nil {
			e.t.Fatal(err)
		}
	}
	return values
}

func (e textEvaluator) eval(x syntax.Expr) (Value, error) {
	switch x := x.(type) {
	case *syntax.NoneLit:
		return None, nil
	case *syntax.BoolLit:
		return Bool(x.Value), nil
	case *syntax.IntLit:
		if x.Big != nil {
			return MakeBigInt(x.Big), nil
		}
		return MakeInt64(x.Value), nil
	case *syntax.FloatLit:
		return Float(x.Value), nil
	case *syntax.StrLit:
		return Str(x.Value), nil
	case *syntax.BytesLit:
		return Bytes(x.Value), nil
	case *syntax.Tuple:
		return Tuple(e.operands(x.Elems...)), nil
	case *syntax.List:
		return NewList(e.operands(x.Elems...)), nil
	case *syntax.Dict:
		dict := NewDict()
		for i := range x.Keys {
			pair := e.operands(x.Keys[i], x.Values[i])
			if err := dict.Set(e.th, pair[0], pair[1]); err != nil {
				return nil, err
			}
		}
		return dict, nil
	case *syntax.Name:
		return textGlobal(x.ID), nil
	case *syntax.UnaryOp:
		return Unary(e.th, Neg, e.operands(x.X)[0])
	case *syntax.BinOp:
		pair := e.operands(x.X, x.Y)
		return Binary(e.th, map[syntax.Op]Op{syntax.Mod: Mod, syntax.Pow: Pow}[x.Op], pair[0], pair[1])
	case *syntax.Attribute:
		return GetAttr(e.th, e.operands(x.X)[0], x.Name)
	case *syntax.Call:
		var kwargs []Kwarg
		for _, keyword := range x.Keywords {
			kwargs = append(kwargs, Kwarg{keyword.Name, e.operands(keyword.Value)[0]})
		}
		return Call(e.th, e.operands(x.Func)[0], e.operands(x.Args...), kwargs)
	}
	panic(fmt.Sprintf("no evaluation for %T", x))
}

func textGlobal(name string) Value {
	format := func(th *Thread, _ Value, args []Value) (Value, error) {
		s, err := Format(th, args[0], string(args[1].(Str)))
		return Str(s), err
	}
	return map[string]Value{
		"str": StrType, "bytes": BytesType, "nan": Float(math.NaN()),
		"format": &Builtin{Sig: "value, spec", Fn: format},
	}[name]
}
