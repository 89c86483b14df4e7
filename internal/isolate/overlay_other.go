//go:build !linux

package isolate

import "github.com/rewardkit/rewardkit/internal/proc"

// mountOverlay returns nil: only Linux has overlay mounts.
func mountOverlay(*proc.Env, string, string, string) func() error { return nil }
