package diag

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Nearest returns the candidate that word most likely misspells, or "" when
// none is close. Letter case, the Unicode normal form, white space at the ends
// and "-" for "_" count for nothing.
func Nearest(word string, candidates []string) string {
	folded := fold(word)
	best, limit := "", max(1, (len(folded)+1)/3)
	for _, candidate := range candidates {
		if candidate == word {
			continue
		}
		if d := distance(folded, fold(candidate)); d <= limit && d < len(folded) {
			best, limit = candidate, d-1
		}
	}
	return best
}

func fold(word string) []rune {
	return []rune(strings.ReplaceAll(strings.ToLower(norm.NFC.String(strings.TrimSpace(word))), "-", "_"))
}

// distance counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b.
func distance(a, b []rune) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, above, row = above, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			cost := 1
			if a[i-1] == b[j-1] {
				cost = 0
			}
			row[j] = min(above[j]+1, row[j-1]+1, above[j-1]+cost)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
