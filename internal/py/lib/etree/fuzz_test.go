package etree

import (
	"testing"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// FuzzParse checks that any document and path are survived, and that a tree is linked both ways.
func FuzzParse(f *testing.F) {
	f.Add(`<?xml version="1.0" encoding="latin-1"?><!DOCTYPE a [<!ENTITY e "x&#38;lt;">]><a b="&e;">&e;<c/>t</a>`, ".//c[1]/..")
	f.Add(`<n:a xmlns:n="u" xmlns="v"><!-- c --><?p?><b n:k='1'><![CDATA[<]]></b></n:a>`, "{*}b[@{u}k='1'][last()-1][.!='x']")
	f.Add("\xff\xfe<\x00a\x00/\x00>\x00", "*")
	f.Fuzz(func(t *testing.T, document, path string) {
		th := runtime.NewThread(t.Context(), &runtime.Host{})
		root, err := parse(th, runtime.Bytes(document))
		if err != nil {
			return
		}
		for todo := []*element{root}; len(todo) > 0; todo = append(todo[1:], todo[0].children...) {
			for i, child := range todo[0].children {
				if child.parent != todo[0] || child.index != i || child.tag == "" {
					t.Fatalf("child %d of %s is not in its place", i, todo[0].tag)
				}
			}
		}
		_, _ = findAll(th, root, []value{runtime.Str(path), runtime.None})
	})
}
