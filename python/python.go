// Package python holds the source of the rewardkit package for Python, which
// the Python engine hands to its child.
package python

import "embed"

// Files is the folder rewardkit.
//
//go:embed rewardkit/*.py rewardkit/criteria/*.py rewardkit/_engine/*.py
var Files embed.FS
