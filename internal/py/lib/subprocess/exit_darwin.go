package subprocess

// awaitExit returns when the child has ended. This system lets nobody signal
// the group of a zombie, so nothing is lost by reaping it.
func (c *child) awaitExit() { c.reap() }
