package etree

import (
	"slices"
	"strings"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

func find(th *thread, self value, args []value) (value, error) {
	found, err := search(th, self.(*element), args[0], args[1])
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

func findAll(th *thread, self value, args []value) (value, error) {
	found, err := search(th, self.(*element), args[0], args[1])
	return list(found), err
}

func findText(th *thread, self value, args []value) (value, error) {
	found, err := search(th, self.(*element), args[0], args[2])
	switch {
	case len(found) == 0:
		return args[1], err
	case runtime.IsNone(found[0].text):
		return runtime.Str(""), err
	}
	return found[0].text, err
}

// iterFind searches at once, where CPython searches as it goes. That shows only
// if elements change meanwhile.
func iterFind(th *thread, self value, args []value) (value, error) {
	namespaces := args[1]
	if runtime.IsNone(namespaces) {
		namespaces = runtime.NewDict() // rules out the short cut for a plain tag
	}
	found, err := search(th, self.(*element), args[0], namespaces)
	before := *runtime.State[edits](th)
	return runtime.NewIterator(runtime.GeneratorType, func(th *thread) (value, error) {
		if *runtime.State[edits](th) != before {
			return nil, runtime.Unsupported("changing elements during iterfind()")
		}
		if len(found) == 0 {
			return nil, nil
		}
		e := found[0]
		found = found[1:]
		return e, nil
	}), err
}

func search(th *thread, root *element, pathArg, namespaces value) ([]*element, error) {
	path, ok := pathArg.(runtime.Str)
	prefixes, isDict := runtime.AsDict(namespaces)
	if !ok || !isDict && !runtime.IsNone(namespaces) {
		return nil, runtime.Unsupported("a search with other than a str and a dict")
	}
	if !isDict && isPlainTag(string(path)) {
		return slices.DeleteFunc(slices.Clone(root.children), func(e *element) bool { return e.tag != string(path) }), nil
	}
	steps, err := compile(string(path), prefixes)
	if err != nil {
		return nil, err
	}
	found := []*element{root}
	for _, step := range steps {
		s := &selection{th: th, root: root}
		for _, e := range found {
			step(s, e)
			if s.err == nil {
				s.err = th.Tick()
			}
			if s.err == nil {
				s.err = runtime.CheckSize(len(s.found), 64)
			}
			if s.err != nil {
				return nil, s.err
			}
		}
		found = s.found
	}
	return found, nil
}

// isPlainTag reports whether CPython takes path for a tag without parsing it.
func isPlainTag(path string) bool {
	if len(path) >= 3 && (strings.HasPrefix(path, "{}") || strings.HasPrefix(path, "{*}")) {
		return false
	}
	inBraces := false
	for _, c := range path {
		if c == '{' || c == '}' {
			inBraces = c == '{'
		} else if !inBraces && strings.ContainsRune("/*[@.", c) {
			return false
		}
	}
	return true
}

// A step adds to a selection what one element of the last selection leads to.
type step func(s *selection, e *element)

// A selection is the result of a step, with what the step remembers.
type selection struct {
	th     *thread
	root   *element
	found  []*element
	err    error
	chosen map[family]*element
}

// A family is the children of one parent that have one tag.
type family struct {
	parent *element
	tag    string
}

func (s *selection) addIf(e *element, ok bool) {
	if ok {
		s.found = append(s.found, e)
	}
}

// choose calls pick once for each family, and reports whether this was the time.
func (s *selection) choose(f family, pick func() *element) (chosen *element, first bool) {
	chosen, known := s.chosen[f]
	if !known {
		if s.chosen == nil {
			s.chosen = map[family]*element{}
		}
		chosen = pick()
		s.chosen[f] = chosen
	}
	return chosen, !known
}

func (s *selection) search(e *element, path string) []*element {
	found, err := search(s.th, e, runtime.Str(path), runtime.None)
	if err != nil {
		s.err = err
	}
	return found
}

// hasText reports whether all the text inside e is want.
func (s *selection) hasText(e *element, want string) bool {
	for next := e.texts(); ; {
		piece, err := next(s.th)
		if err != nil {
			s.err = err
		}
		if piece == nil || err != nil {
			return want == ""
		}
		var ok bool
		if want, ok = strings.CutPrefix(want, string(piece.(runtime.Str))); !ok {
			return false
		}
	}
}

func matches(pattern, tag string) bool {
	switch {
	case pattern == "*", pattern == "{*}*":
		return true
	case pattern == "{}*":
		return tag[0] != '{'
	case strings.HasPrefix(pattern, "{*}"):
		return tag == pattern[3:] || strings.HasSuffix(tag, pattern[2:])
	case strings.HasSuffix(pattern, "}*"):
		return strings.HasPrefix(tag, pattern[:len(pattern)-1])
	}
	return tag == strings.TrimPrefix(pattern, "{}")
}

func children(pattern string) step {
	return func(s *selection, e *element) {
		for _, child := range e.children {
			s.addIf(child, matches(pattern, child.tag))
		}
	}
}

func descendants(pattern string) step {
	return func(s *selection, e *element) {
		c := cursor{root: e, at: e}
		for below := c.next(); below != nil && s.err == nil; below = c.next() {
			s.addIf(below, below != e && matches(pattern, below.tag))
			s.err = s.th.Tick()
		}
	}
}

func parents(s *selection, e *element) {
	if e != s.root {
		s.addIf(s.choose(family{parent: e.parent}, func() *element { return e.parent }))
	}
}

// position keeps the elements at an index of their family, from the end if negative.
func position(index int) step {
	return func(s *selection, e *element) {
		if e == s.root {
			return
		}
		chosen, _ := s.choose(family{e.parent, e.tag}, func() *element {
			members, i := s.search(e.parent, e.tag), index
			if i < 0 {
				i += len(members)
			}
			if i < 0 || i >= len(members) {
				return nil
			}
			return members[i]
		})
		s.addIf(e, chosen == e)
	}
}
