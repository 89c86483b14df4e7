package system

import (
	"slices"
	"strings"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// translate is fnmatch.translate. What lies between two stars becomes an
// atomic group, so that the expression never backtracks.
func translate(_ *thread, _ value, args []value) (value, error) {
	pattern, ok := args[0].(runtime.Str)
	if !ok {
		return nil, runtime.Unsupported("translating a %s", runtime.TypeName(args[0]))
	}
	if strings.ToValidUTF8(string(pattern), "") != string(pattern) {
		return nil, runtime.Unsupported("translating a pattern with a surrogate")
	}
	pieces := betweenStars([]rune(string(pattern)))
	var out strings.Builder
	for i, piece := range pieces {
		switch {
		case i == 0:
			out.WriteString(piece)
		case i == len(pieces)-1:
			out.WriteString(".*" + piece)
		case piece != "":
			out.WriteString("(?>.*?" + piece + ")")
		}
	}
	return str("(?s:" + out.String() + `)\Z`)
}

// betweenStars splits a pattern at its stars, and translates each piece.
func betweenStars(pattern []rune) (pieces []string) {
	var piece strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c, size := pattern[i], setSize(pattern[i:]); {
		case c == '*':
			pieces = append(pieces, piece.String())
			piece.Reset()
		case c == '?':
			piece.WriteByte('.')
		case size > 0:
			piece.WriteString(translateSet(pattern[i+1 : i+size-1]))
			i += size - 1
		case strings.ContainsRune("()[]{}+-|^$\\.&~# \t\n\r\v\f", c):
			piece.WriteString(`\` + string(c))
		default:
			piece.WriteRune(c)
		}
	}
	return append(pieces, piece.String())
}

// setSize returns the length, with its brackets, of the set that begins pattern, or 0.
func setSize(pattern []rune) int {
	if pattern[0] != '[' || len(pattern) < 3 {
		return 0
	}
	second := 2 // The first member may be a bracket.
	if pattern[1] == '!' {
		second++
	}
	if more := slices.Index(pattern[second:], ']'); more >= 0 {
		return second + more + 1
	}
	return 0
}

func translateSet(set []rune) string {
	escaper := strings.NewReplacer(`\`, `\\`, "-", `\-`, "&", `\&`, "~", `\~`, "|", `\|`)
	var runs []string
	for _, run := range splitAtRanges(set) {
		runs = append(runs, escaper.Replace(string(run)))
	}
	switch members := strings.Join(runs, "-"); {
	case members == "":
		return "(?!)"
	case members == "!":
		return "."
	case members[0] == '!':
		return "[^" + members[1:] + "]"
	case members[0] == '^' || members[0] == '[':
		return `[\` + members + "]"
	default:
		return "[" + members + "]"
	}
}

// splitAtRanges splits a set at the hyphens that make ranges, and drops the ranges that are empty.
func splitAtRanges(set []rune) (runs [][]rune) {
	start, at := 0, 1
	if set[0] == '!' {
		at++
	}
	for ; at < len(set)-1; at++ {
		if set[at] == '-' {
			runs = append(runs, set[start:at])
			start, at = at+1, at+2
		}
	}
	runs = append(runs, set[start:])
	for i := len(runs) - 1; i > 0; i-- {
		if before := runs[i-1]; before[len(before)-1] > runs[i][0] {
			runs = slices.Replace(runs, i-1, i+1, slices.Concat(before[:len(before)-1], runs[i][1:]))
		}
	}
	return runs
}
