package syntax

import (
	"errors"
	"flag"
	"fmt"
	"math/big"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rewardkit/rewardkit/internal/diag"
)

var update = flag.Bool("update", false, "rewrite the trees in testdata/trees.txt")

const (
	chunkSeparator = "---\n"
	treeSeparator  = "=>\n"
)

func readChunks(t testing.TB, path string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(text), chunkSeparator)
}

// wantError checks that err is at a place, given as "line:column", and includes a message.
func wantError(t *testing.T, source string, err error, place, message string) {
	t.Helper()
	d, _ := errors.AsType[diag.Diagnostic](err)
	if d.Pos.String() != "a.py:"+place || !strings.Contains(d.Msg, message) {
		t.Errorf("%.200q: got error %v, want %s: %s", source, err, place, message)
	}
}

func TestErrors(t *testing.T) {
	for _, chunk := range readChunks(t, "testdata/errors.txt") {
		var source, place, message string
		for i, line := range strings.SplitAfter(chunk, "\n") {
			if code, want, ok := strings.Cut(line, "### "); ok && line[0] != '#' {
				column, text, _ := strings.Cut(strings.TrimSpace(want), " ")
				line, place, message = code+"\n", strconv.Itoa(i+1)+":"+column, text
			}
			source += line
		}
		if _, err := Parse("a.py", []byte(source)); place != "" {
			wantError(t, source, err, place, message)
		} else if err != nil {
			t.Errorf("%q: %v", source, err)
		}
	}
}

// dump shows a tree without its positions and its zero fields, and counts the nodes that Walk visits.
func dump(v reflect.Value, nodes *int) string {
	switch x := v.Interface().(type) {
	case *Name:
		*nodes++
		return x.ID
	case *big.Int, Op:
		return fmt.Sprint(x)
	case string:
		return strconv.Quote(x)
	}
	var parts []string
	switch v.Kind() {
	case reflect.Interface:
		if !v.IsNil() {
			return dump(v.Elem(), nodes)
		}
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, dump(v.Index(i), nodes))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Pointer:
		*nodes++
		for field, value := range v.Elem().Fields() {
			if field.Type == reflect.TypeFor[Pos]() || value.IsZero() {
				continue
			}
			count := nodes
			if field.Name == "Name" || field.Type == reflect.TypeFor[[]*Name]() {
				count = new(int) // a name that is only bound or declared
			}
			parts = append(parts, field.Name+"="+dump(value, count))
		}
		return v.Elem().Type().Name() + "(" + strings.Join(parts, " ") + ")"
	}
	return fmt.Sprint(v.Interface())
}

// dumpFile gives a line for each statement, and checks that Walk misses no node.
func dumpFile(t *testing.T, file *File) string {
	t.Helper()
	var lines strings.Builder
	nodes, visited := 1, 0
	for _, s := range file.Body {
		lines.WriteString(dump(reflect.ValueOf(s), &nodes) + "\n")
	}
	Walk(file, func(Node) bool { visited++; return true })
	if visited != nodes {
		t.Errorf("%q: Walk visits %d nodes, want %d", file.Source, visited, nodes)
	}
	return lines.String()
}

func TestTrees(t *testing.T) {
	const path = "testdata/trees.txt"
	chunks := readChunks(t, path)
	for i, chunk := range chunks {
		source, want, _ := strings.Cut(chunk, treeSeparator)
		file, err := Parse("a.star", []byte(source))
		if err != nil {
			t.Fatalf("%q: %v", source, err)
		}
		got := dumpFile(t, file)
		if diff := cmp.Diff(want, got); diff != "" && !*update {
			t.Errorf("%q (-want +got):\n%s", source, diff)
		}
		chunks[i] = source + treeSeparator + got
	}
	if *update {
		if err := os.WriteFile(path, []byte(strings.Join(chunks, chunkSeparator)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestPositions(t *testing.T) {
	file, err := Parse("a.py", []byte("é = (a) + '''\n€''' f'{b}'\n@c\ndef f(): pass"))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	Walk(file, func(n Node) bool {
		got = append(got, fmt.Sprint(reflect.TypeOf(n).Elem().Name(), n.Start().In("")))
		return true
	})
	want := strings.Fields(`File:1:1 Assign:1:1 Name:1:1 BinOp:1:5 Name:1:6 FString:1:11 StrLit:2:6
		Field:2:8 Name:2:9 FunctionDef:4:1 Name:3:2 Pass:4:10`)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEncodings(t *testing.T) {
	for _, test := range []struct{ source, want string }{
		{"\xef\xbb\xbf'é'", "é"},
		{"'''a\r\nb\rc'''\r\n", "a\nb\nc"},
		{"'a' \\\r\n 'b'", "ab"},
		{"  \f'a'\f\n  ", "a"},
		{"\xff\xfe'\x00\xe9\x00\x3d\xd8\x00\xde'\x00\r\x00\n\x00", "é😀"},
		{"\xfe\xff\x00'\x00\xe9\x00'", "é"},
		{"#!python\n# -*- coding: Latin_1 -*-\n'\xe9'", "é"},
		{"# vim: fileencoding=utf-8\n'é'", "é"},
		{"'é'\n# coding: latin-1", "é"},
		{"\n\n# coding: latin-1\n'é'", "é"},
	} {
		file, err := Parse("a.py", []byte(test.source))
		if err != nil {
			t.Errorf("%q: %v", test.source, err)
		} else if got := file.Body[0].(*ExprStmt).X.(*StrLit).Value; got != test.want {
			t.Errorf("%q: got %q, want %q", test.source, got, test.want)
		}
	}
	for _, test := range []struct{ source, place, message string }{
		{"a\nb\x00", "2:2", "null bytes"},
		{"a\r\n'é\xff'", "2:3", "invalid UTF-8"},
		{"\xff\xfea\x00b", "1:2", "invalid UTF-16"},
		{"\xff\xfe\x3d\xd8a\x00", "1:1", "invalid UTF-16"},
		{"\n# coding: shift_jis", "2:1", `"shift_jis" is not supported`},
		{"\xef\xbb\xbf# coding: latin-1", "1:1", "contradicts"},
		{"# coding: ascii\n'é'", "2:2", "not ASCII"},
		{"a \\", "1:3", "unexpected end of file"},
		{"if a:\n", "1:6", "expected an indented block"},
	} {
		_, err := Parse("a.py", []byte(test.source))
		wantError(t, test.source, err, test.place, test.message)
	}
}

func TestLimits(t *testing.T) {
	nest := func(n int, before, middle, after string) string {
		return strings.Repeat(before, n) + middle + strings.Repeat(after, n)
	}
	for _, test := range []struct {
		fits                  int
		before, middle, after string
	}{
		{200, "(", "a", ")"},
		{200, "[", "a", "]"},
		{200, "f'{", "a", "}'"},
		{1000, "", "a", "+a"},
		{1000, "", "a", "**a"},
		{1000, "", "a", ".a"},
		{1000, "", "a", "()"},
		{1000, "", "a", " and a"},
		{1000, "", "a", "<a"},
		{1000, "", "a", " if a else a"},
		{1000, "-", "a", ""},
		{1000, "not ", "a", ""},
		{1000, "lambda:", "a", ""},
		{1000, "@a\n", "def f(): a", ""},
		{1000, "", "if a: a\n", "elif a: a\n"},
		{1000, "", "try: a\n", "except a: a\n"},
		{2, "(", "a", strings.Repeat("+a", 1000) + ")"},
	} {
		if _, err := Parse("a.py", []byte(nest(test.fits, test.before, test.middle, test.after))); err != nil {
			t.Errorf("%.80v: %v", test, err)
		}
		_, err := Parse("a.py", []byte(nest(test.fits*20, test.before, test.middle, test.after)))
		if err == nil || !strings.Contains(err.Error(), "nested too deeply") {
			t.Errorf("%.80v, 20 times as deep: got error %v", test, err)
		}
	}
	var blocks string
	for i := range 101 {
		blocks += strings.Repeat(" ", i) + "if a:\n"
	}
	for _, test := range []struct{ source, place, message string }{
		{blocks, "101:101", "nested too deeply"},
		{nest(201, "(", "", ")"), "1:201", "nested too deeply"},
		{strings.Repeat("9", 4301), "1:1", "4301 digits"},
		{strings.Repeat("\n", MaxSize+1), "1:1", "too large"},
	} {
		_, err := Parse("a.py", []byte(test.source))
		wantError(t, test.source, err, test.place, test.message)
	}
}

func FuzzParse(f *testing.F) {
	for _, chunk := range append(readChunks(f, "testdata/errors.txt"), readChunks(f, "testdata/trees.txt")...) {
		source, _, _ := strings.Cut(chunk, treeSeparator)
		f.Add([]byte(source))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		file, err := Parse("a.py", source)
		if err == nil {
			dumpFile(t, file)
		} else if d, _ := errors.AsType[diag.Diagnostic](err); d.Pos.Line < 1 || d.Pos.Col < 1 {
			t.Errorf("error without a position: %v", err)
		}
	})
}
