package builtins

import (
	"strings"
	"testing"
)

func BenchmarkFileContains(b *testing.B) {
	for name, lines := range map[string]int{"small": 20, "large": 1 << 20} {
		b.Run(name, func(b *testing.B) {
			content := strings.Repeat("a line of a log\n", lines) + "the result\n"
			ws := submission(b, map[string]string{"log": content})
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				if got := must(must(args{"file_contains", "log", "result"}.bind()).Run(b.Context(), ws)); got.Score != 1 {
					b.Fatal(got.Reasoning)
				}
			}
		})
	}
}
