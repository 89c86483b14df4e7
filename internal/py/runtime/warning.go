package runtime

import (
	"context"
	"slices"
)

type warningsKey struct{}

// WithWarnings returns a context whose threads add their warnings to list.
func WithWarnings(ctx context.Context, list *[]string) context.Context {
	return context.WithValue(ctx, warningsKey{}, list)
}

// Warn tells whoever reads the thread's result something that Python code cannot see.
func (th *Thread) Warn(message string) {
	if list, ok := th.Context.Value(warningsKey{}).(*[]string); ok && !slices.Contains(*list, message) {
		*list = append(*list, message)
	}
}
