package system

import (
	"slices"
	"strings"

	"github.com/rewardkit/rewardkit/internal/py/lib/files"
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// Fnmatch is fnmatch.
var Fnmatch = &runtime.ModuleDef{
	Name: "fnmatch",
	Funcs: []runtime.Builtin{
		{Name: "filter", Sig: "names, pat", Fn: filterNames},
		{Name: "fnmatch", Sig: "name, pat", Fn: func(_ *thread, _ value, args []value) (value, error) {
			return matchPaths(args[0], args[1])
		}},
		{Name: "fnmatchcase", Sig: "name, pat", Fn: func(_ *thread, _ value, args []value) (value, error) {
			return matchTexts(args[0], args[1])
		}},
		{Name: "translate", Sig: "pat", Fn: translate},
	},
	Missing: fnmatchMissing,
}

// Glob is glob.
var Glob = &runtime.ModuleDef{
	Name: "glob",
	Funcs: []runtime.Builtin{
		{Name: "escape", Sig: "pathname", Fn: func(_ *thread, _ value, args []value) (value, error) {
			return mapPath(args[0], strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]").Replace)
		}},
		{Name: "glob", Sig: globSig, Fn: glob},
		{Name: "has_magic", Sig: "s", Fn: globHasMagic},
		{Name: "iglob", Sig: globSig, Fn: iglob},
	},
	Missing: globMissing,
}

const globSig = "pathname, *, root_dir=None, dir_fd=!, recursive=False, include_hidden=False"

func matchTexts(name, pattern value) (runtime.Bool, error) {
	switch name := name.(type) {
	case runtime.Str:
		if pattern, ok := pattern.(runtime.Str); ok {
			return runtime.Bool(files.Match(string(name), string(pattern), false)), nil
		}
	case runtime.Bytes:
		if pattern, ok := pattern.(runtime.Bytes); ok {
			return runtime.Bool(files.Match(latin1(name), latin1(pattern), false)), nil
		}
	}
	return false, runtime.Errorf(runtime.TypeError, "cannot match a %s with a %s pattern", runtime.TypeName(name), runtime.TypeName(pattern))
}

func latin1(b runtime.Bytes) string {
	var s strings.Builder
	for _, c := range []byte(b) {
		s.WriteRune(rune(c))
	}
	return s.String()
}

func matchPaths(name, pattern value) (_ runtime.Bool, err error) {
	if name, err = files.FSPath(name); err != nil {
		return false, err
	}
	if pattern, err = files.FSPath(pattern); err != nil {
		return false, err
	}
	return matchTexts(name, pattern)
}

func filterNames(th *thread, _ value, args []value) (value, error) {
	pattern, err := files.FSPath(args[1])
	if err != nil {
		return nil, err
	}
	kept := runtime.NewList(nil)
	return kept, runtime.ForEach(th, args[0], func(name value) error {
		matches, err := matchTexts(name, pattern)
		if matches {
			return kept.Append(name)
		}
		return err
	})
}

func hasMagic(pattern string) bool { return strings.ContainsAny(pattern, "*?[") }

func globHasMagic(_ *thread, _ value, args []value) (value, error) {
	pattern, err := runtime.StrArg(args[0], "pattern")
	return runtime.Bool(hasMagic(pattern)), err
}

// A globber finds matches in CPython's order.
type globber struct {
	th                *thread
	root              string
	recursive, hidden bool
}

func glob(th *thread, _ value, args []value) (_ value, err error) {
	if _, isPath := args[0].(runtime.PathLike); isPath {
		return nil, runtime.Errorf(runtime.TypeError, "the pattern must be a str, not %s", runtime.TypeName(args[0]))
	}
	pattern, err := strPath(args[0])
	g := globber{th: th, recursive: runtime.Truth(args[3]), hidden: runtime.Truth(args[4])}
	if err == nil && !runtime.IsNone(args[1]) {
		g.root, err = strPath(args[1])
	}
	if err != nil {
		return nil, err
	}
	found, err := g.find(pattern, false)
	if len(found) > 0 && found[0] == "" {
		found = found[1:]
	}
	return runtime.StrList(found), err
}

// iglob looks for all the matches when it is asked for the first.
func iglob(_ *thread, _ value, args []value) (value, error) {
	args = slices.Clone(args)
	var found runtime.Iterator
	return runtime.NewIterator(runtime.GeneratorType, func(th *thread) (value, error) {
		if found == nil {
			list, err := glob(th, nil, args)
			if err != nil {
				return nil, err
			}
			found, _ = runtime.Iter(th, list) // It is a list.
		}
		return found.Next(th)
	}), nil
}

func (g *globber) find(pattern string, foldersOnly bool) (found []string, err error) {
	if err := g.th.PushFrame(); err != nil {
		return nil, err
	}
	defer g.th.PopFrame()
	head, tail := split(pattern)
	if !hasMagic(pattern) {
		if tail != "" && kindOf(g.th, join(g.root, pattern), false) != 0 || tail == "" && isDir(g.th, g.below(head)) {
			found = append(found, pattern)
		}
		return found, nil
	}
	folders := []string{head}
	if hasMagic(head) {
		if folders, err = g.find(head, true); err != nil {
			return nil, err
		}
	}
	for _, folder := range folders {
		names, err := g.findIn(g.below(folder), tail, foldersOnly)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			found = append(found, join(folder, name))
		}
	}
	return found, nil
}

func (g *globber) below(folder string) string {
	if folder == "" {
		return g.root
	}
	return join(g.root, folder)
}

// findIn matches one step of a pattern.
func (g *globber) findIn(folder, step string, foldersOnly bool) ([]string, error) {
	switch {
	case step == "**" && g.recursive:
		var found []string
		if folder == "" || isDir(g.th, folder) {
			found = append(found, "")
		}
		return g.appendTree(found, folder, "", foldersOnly)
	case hasMagic(step):
		entries, err := g.list(folder, foldersOnly, g.hidden || step[0] == '.')
		return slices.DeleteFunc(namesOf(entries), func(name string) bool { return !files.Match(name, step, false) }), err
	case step == "" && isDir(g.th, folder), step != "" && kindOf(g.th, join(folder, step), false) != 0:
		return []string{step}, nil
	}
	return nil, nil
}

// appendTree adds all that is below a folder. It follows links, as CPython
// does, until the system finds too many in one path.
func (g *globber) appendTree(found []string, folder, prefix string, foldersOnly bool) ([]string, error) {
	entries, err := g.list(folder, foldersOnly, g.hidden)
	for i := 0; i < len(entries) && err == nil; i++ {
		name := entries[i].Name
		if found = append(found, prefix+name); entries[i].IsDir(true) {
			found, err = g.appendTree(found, join(folder, name), prefix+name+"/", foldersOnly)
		}
		if err == nil {
			err = runtime.CheckSize(len(found), 256)
		}
	}
	return found, err
}

func (g *globber) list(folder string, foldersOnly, hidden bool) ([]files.Entry, error) {
	entries, err := files.ReadDir(g.th, runtime.Str(join(".", folder)))
	return slices.DeleteFunc(entries, func(entry files.Entry) bool {
		return !hidden && entry.Name[0] == '.' || foldersOnly && !entry.IsDir(true)
	}), unlessOSError(err)
}
