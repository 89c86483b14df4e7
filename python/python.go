// Package python holds the source of the rewardkit package for Python, which
// the Python engine hands to its child.
package python

import "embed"

// Files is the folder rewardkit.
//
//go:embed rewardkit/*.py rewardkit/criteria/*.py rewardkit/_engine/*.py
var Files embed.FS

// Trajectory is the module rewardkit.criteria._trajectory, which the embedded
// interpreter runs too, so that both engines read a trajectory alike.
//
//go:embed rewardkit/criteria/_trajectory.py
var Trajectory string
