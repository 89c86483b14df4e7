package py

import (
	"path/filepath"
	"slices"

	"github.com/rewardkit/rewardkit/internal/py/syntax"
)

// A pathGuesser works out the usual ways to spell a folder near __file__. A
// wrong guess changes no score: the import itself reads the real sys.path.
type pathGuesser struct {
	file   string
	values map[string]syntax.Expr // the last value assigned to each name, or what the function of that name returns
	steps  int
	failed bool // some call of folders found none
}

// maxGuessSteps ends the work on names that are defined in terms of themselves.
const maxGuessSteps = 200

func (g *pathGuesser) note(target, value syntax.Expr) {
	if name, ok := target.(*syntax.Name); ok {
		g.values[name.ID] = value
	}
}

// folders returns the absolute paths that x, or the items of x, may be.
func (g *pathGuesser) folders(x syntax.Expr) []string {
	g.steps = 0
	folders := slices.DeleteFunc(g.paths(x), func(path string) bool { return !filepath.IsAbs(path) })
	g.failed = g.failed || len(folders) == 0
	return folders
}

func (g *pathGuesser) paths(x syntax.Expr) []string {
	if g.steps++; g.steps > maxGuessSteps {
		return nil
	}
	switch x := x.(type) {
	case *syntax.StrLit:
		return []string{filepath.Clean(x.Value)}
	case *syntax.Name:
		if x.ID == "__file__" {
			return []string{g.file}
		}
		return g.paths(g.values[x.ID])
	case *syntax.List:
		return g.each(x.Elems)
	case *syntax.Tuple:
		return g.each(x.Elems)
	case *syntax.Field:
		return g.paths(x.X)
	case *syntax.FString:
		return g.join(x.Parts...)
	case *syntax.BinOp:
		if isSysPath(x.X) || isSysPath(x.Y) {
			return g.each([]syntax.Expr{x.X, x.Y})
		}
		return g.join(x.X, x.Y)
	case *syntax.Attribute:
		if x.Name == "parent" {
			return g.up(x.X, 1)
		}
	case *syntax.Subscript:
		parents, isAttribute := x.X.(*syntax.Attribute)
		if index, ok := x.Index.(*syntax.IntLit); ok && isAttribute && parents.Name == "parents" {
			return g.up(parents.X, min(index.Value, maxGuessSteps)+1)
		}
	case *syntax.Call:
		return g.call(x)
	}
	return nil
}

func (g *pathGuesser) call(x *syntax.Call) []string {
	var name string
	var receiver syntax.Expr
	switch fn := x.Func.(type) {
	case *syntax.Name:
		name = fn.ID
	case *syntax.Attribute:
		name, receiver = fn.Name, fn.X
	}
	switch {
	case name == "resolve" || name == "absolute" || name == "as_posix":
		return g.paths(receiver)
	case len(x.Args) == 0:
		return g.paths(x.Func)
	case len(x.Args) == 2 && (name == "get" || name == "getenv"):
		return g.paths(x.Args[1])
	}
	switch name {
	case "str", "Path", "join", "abspath", "realpath", "normpath", "fspath":
		return g.join(x.Args...)
	case "dirname":
		return g.up(x.Args[0], 1)
	case "joinpath":
		return g.join(append([]syntax.Expr{receiver}, x.Args...)...)
	case "with_name":
		return g.join(receiver, &syntax.StrLit{Value: ".."}, x.Args[0])
	}
	return nil
}

func (g *pathGuesser) each(xs []syntax.Expr) []string {
	var all []string
	for _, x := range xs {
		all = append(all, g.paths(x)...)
	}
	return all
}

func (g *pathGuesser) up(x syntax.Expr, levels int64) []string {
	paths := g.paths(x)
	for i := range paths {
		for range levels {
			paths[i] = filepath.Dir(paths[i])
		}
	}
	return paths
}

func (g *pathGuesser) join(parts ...syntax.Expr) []string {
	heads := []string{""}
	for _, part := range parts {
		var joined []string
		for _, tail := range g.paths(part) {
			for _, head := range heads {
				joined = append(joined, filepath.Join(head, tail))
			}
		}
		heads = joined[:min(len(joined), maxGuessSteps)]
	}
	return heads
}
