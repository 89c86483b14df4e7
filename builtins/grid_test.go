package builtins

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func testFile(name string) string { return string(must(os.ReadFile("testdata/" + name))) }

func TestTablesEqual(t *testing.T) {
	const typed = "zip,price,day,paid,2024\n007,2.50,2024-02-29,TRUE,06:30\na,3.0,2024-03-01T12:30:00,false\n"
	const plain = "id,n\na,1\nb,2\n"
	book := testFile("typed.xlsx")
	for _, c := range []struct {
		a, b    string
		options args
		reason  string
	}{
		{"\ufeffn,id,\r\n1.0,a,\r\n,,\r\n2,b\r\n", plain, nil, ""},
		{"id,n\na,1\nb,3\n", plain, nil, "row 3, column 'n' of a is '3', but row 3 of b has '2'"},
		{"id,n\na,1\nB,2\n", plain, nil, "letter case"},
		{"id,n\na,1\nb,2.1\n", plain, args{true, 0.1}, ""},
		{"id,n\na,\n", "id,n\na,0\n", args{true, 1}, "is '', but"},
		{"id,n\nb,2\na,1\n", plain, nil, "ordered=False"},
		{"id,n\nb,2\na,1\n", plain, args{false}, ""},
		{"id,n\nb,5\na,1\n", plain, args{false}, "row 2, column 'n' of a is '5', but row 3 of b has '2'"},
		{"n\n1\n1\n2\n", "n\n1\n2\n2\n", args{false}, "row 3 of a has no match left"},
		{"id,n\na,1\n", plain, nil, "a has 1 row after the header, but b has 2"},
		{"id,n\na,1\n", plain, args{false}, "row 3 of b, ['b', '2'], has no match"},
		{"ID,n\n", plain, nil, "no column 'id', which b has; the nearest is 'ID'"},
		{"id,n,x\n", plain, nil, "extra column 'x'"},
		{"id,n,n\n", plain, nil, "repeats the column 'n'"},
		{"id,n\na,1,x\nb,2\n", plain, nil, "the header has 2 columns"},
		{"id;n\na;1\n", plain, nil, "semicolons"},
		{"", "", nil, "no header"},
		{"n\n9007199254740993\n", "n\n9007199254740992\n", args{false}, "no match"},
		{"x,y\n1.0,5\n1.1,9\n", "x,y\n1.1,5\n1.0,9\n", args{false, 0.1}, ""},
		{book, typed, nil, ""},
		{typed, book, args{false}, ""},
		{book, book, args{false}, ""},
		{book, strings.Replace(typed, "007", "7", 1), nil, "is '007', but row 2 of b has '7'"},
		{book, strings.Replace(typed, "TRUE", "1", 1), nil, "is True"},
		{book, strings.Replace(typed, "12:30", "12:31", 1), nil, "row 4, column 'day'"},
		{testFile("formula.xlsx"), "sum\n", nil, "cell A2 of a is a formula with no cached value"},
		{book[:500], plain, nil, "cut short"},
		{strings.Repeat(",", maxGridCells) + "x", plain, nil, "limit of 5 million cells"},
	} {
		want := verdict{call: append(args{"tables_equal", "a", "b"}, c.options...), reason: c.reason}
		if c.reason == "" {
			want.score = 1
		}
		grade(t, submission(t, map[string]string{"a": c.a, "b": c.b}), []verdict{want})
	}
}

// TestPairingAgainstEveryOrder checks small tables, full of near ties, against a search of all pairings.
func TestPairingAgainstEveryOrder(t *testing.T) {
	var pairs func(a, b [][2]int) bool
	pairs = func(a, b [][2]int) bool {
		for j, r := range b {
			if x, y := a[0][0]-r[0], a[0][1]-r[1]; x*x <= 1 && y*y <= 1 && pairs(a[1:], slices.Concat(b[:j], b[j+1:])) {
				return true
			}
		}
		return len(a) == 0
	}
	random, ws := rand.New(rand.NewPCG(1, 2)), submission(t, nil)
	write := func(name string) (rows [][2]int) {
		text := "x,y\n"
		for range 7 {
			r := [2]int{random.IntN(4), random.IntN(4)}
			rows, text = append(rows, r), text+fmt.Sprintf("0.%d,0.%d\n", r[0], r[1])
		}
		must(0, os.WriteFile(ws.Resolve(name), []byte(text), 0o644))
		return rows
	}
	check := must(args{"tables_equal", "a", "b", false, 0.1}.bind())
	for range 500 {
		a, b := write("a"), write("b")
		if got := must(check.Run(t.Context(), ws)); (got.Score == 1) != pairs(a, b) {
			t.Fatalf("tenths %v and %v: got %+v", a, b, got)
		}
	}
}

func TestLargeTablesInAnyOrder(t *testing.T) {
	const rows = 50_000
	var a, b strings.Builder
	for i, j := range rand.New(rand.NewPCG(1, 2)).Perm(rows) {
		fmt.Fprintf(&a, "1.00%d,%d\n", i%7, i/2)
		fmt.Fprintf(&b, "1.00%d,%d\n", j%5, j/2)
	}
	grade(t, submission(t, map[string]string{"a": "x,y\n" + a.String(), "b": "x,y\n" + b.String()}), []verdict{
		{args{"tables_equal", "a", "b", false, 0.01}, 1, ""},
		{args{"tables_equal", "a", "b", false}, 0, "no match"},
	})
}
