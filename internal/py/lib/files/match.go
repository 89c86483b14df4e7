package files

import (
	"slices"
	"unicode"

	"github.com/rewardkit/rewardkit/internal/py/data"
)

// Match is fnmatch.fnmatchcase, or with fold the same for either case.
// Neither a slash nor a leading dot is special.
func Match(name, pattern string, fold bool) bool {
	text, pat := runes(name), runes(pattern)
	afterStar, starEnd := -1, 0 // where to go on when the last * takes one character more
	for t, p := 0, 0; t < len(text) || p < len(pat); {
		if p < len(pat) && pat[p] == '*' {
			p++
			afterStar, starEnd = p, t
			continue
		}
		if p < len(pat) && t < len(text) {
			if size, ok := matchOne(pat[p:], text[t], fold); ok {
				t, p = t+1, p+size
				continue
			}
		}
		if afterStar < 0 || starEnd == len(text) {
			return false
		}
		starEnd++
		t, p = starEnd, afterStar
	}
	return true
}

// matchOne matches c against the element that begins pat, and returns that element's length.
func matchOne(pat []rune, c rune, fold bool) (size int, ok bool) {
	if pat[0] == '?' {
		return 1, true
	}
	if pat[0] == '[' && len(pat) > 2 {
		first := 1
		if pat[1] == '!' {
			first++
		}
		// The first member may be a bracket. A set that never closes is plain text.
		if more := slices.Index(pat[first+1:], ']'); more >= 0 {
			end := first + 1 + more
			return end + 1, inSet(pat[first:end], c, fold) != (first == 2)
		}
	}
	return 1, inSet(pat[:1], c, fold)
}

func inSet(set []rune, c rune, fold bool) bool {
	for len(set) > 0 {
		low, high, size := set[0], set[0], 1
		if len(set) > 2 && set[1] == '-' {
			high, size = set[2], 3
		}
		for r := c; ; {
			if low <= r && r <= high {
				return true
			}
			if r = unicode.SimpleFold(r); !fold || r == c {
				break
			}
		}
		set = set[size:]
	}
	return false
}

func runes(s string) []rune {
	out := make([]rune, 0, len(s))
	for s != "" {
		r, size := data.DecodeRune(s)
		out, s = append(out, r), s[size:]
	}
	return out
}
