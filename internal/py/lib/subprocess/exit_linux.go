package subprocess

import "golang.org/x/sys/unix"

// awaitExit returns when the child has ended, and leaves it to be reaped.
func (c *child) awaitExit() {
	var err error = unix.EINTR
	for err == unix.EINTR {
		err = unix.Waitid(unix.P_PID, c.process.Pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil)
	}
	if err != nil {
		c.reap()
	}
}
