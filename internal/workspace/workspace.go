// Package workspace is the one way to the submission: it resolves paths, and
// opens and decodes files.
package workspace

import "github.com/rewardkit/rewardkit/internal/proc"

// A Workspace is the folder that holds a submission, as one run sees it.
type Workspace struct {
	Dir   string    // absolute; it need not exist
	Suite string    // the absolute folder of the suite
	Env   *proc.Env // the run's variables and current folder
}
