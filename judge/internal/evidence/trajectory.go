package evidence

import (
	"context"
	"errors"

	"github.com/rewardkit/rewardkit/internal/workspace"
)

// A Transcript is a trajectory, read whole and not yet fitted to a model.
type Transcript struct {
	Path string // absolute, for a judge that reads the file itself
}

// Trajectory reads an ATIF file, which is found as by [Submission]. One that is
// missing or broken is an error, which names it.
func Trajectory(ctx context.Context, ws *workspace.Workspace, path string) (*Transcript, error) {
	return nil, errors.New("trajectories are not supported yet")
}
