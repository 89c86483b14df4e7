// Package cpython runs check files in a child process of the machine's Python.
package cpython

import (
	"context"
	"errors"
	"io"

	"github.com/rewardkit/rewardkit/engine/criterion"
	"github.com/rewardkit/rewardkit/engine/internal/registry"
	"github.com/rewardkit/rewardkit/internal/diag"
)

// Options configure an [Engine].
type Options struct {
	Python     string // the program; see [Find]
	Registry   *registry.Registry
	Workspace  *criterion.Workspace
	Stderr     io.Writer
	Shown      func(path string) string
	CheckFiles []string
}

// An Engine is the Python child of one suite.
type Engine struct{ Options }

// Start starts the child.
func Start(context.Context, Options) (*Engine, error) {
	return nil, errors.New("the Python engine is not available")
}

// Load runs the top level of a check file.
func (e *Engine) Load(context.Context, string) diag.List { return nil }

// Warnings returns the warnings since the last call.
func (e *Engine) Warnings() diag.List { return nil }

// Close ends the child.
func (e *Engine) Close() {}
