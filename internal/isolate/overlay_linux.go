package isolate

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/rewardkit/rewardkit/internal/proc"
)

// mountOverlay mounts a writable overlay of source on dir, with its changes
// kept in scratch. It returns how to undo that, or nil if it cannot be done.
func mountOverlay(env *proc.Env, source, scratch, dir string) (unmount func() error) {
	if env.Get("REWARDKIT_ISOLATION") == "copy" || strings.ContainsAny(source+scratch, `,:\"`) || hasMountsBelow(source) {
		return nil
	}
	upper, work := filepath.Join(scratch, "upper"), filepath.Join(scratch, "work")
	info, err := os.Stat(source)
	// The root of the overlay takes its owner and mode from upper.
	if err != nil || os.Mkdir(upper, 0o700) != nil || os.Mkdir(work, 0o700) != nil || copyAttributes(upper, info) != nil {
		return nil
	}
	// Without redirect_dir, renaming a folder of the submission fails, which it would not in a copy.
	options := "lowerdir=" + source + ",upperdir=" + upper + ",workdir=" + work + ",redirect_dir=on"
	if unix.Mount("rewardkit", dir, "overlay", 0, options) != nil {
		return nil
	}
	unmount = func() error { return unix.Unmount(dir, unix.MNT_DETACH) }

	// On a file system that it cannot write to, the kernel mounts read-only.
	var stat unix.Statfs_t
	if unix.Statfs(dir, &stat) != nil || stat.Flags&unix.ST_RDONLY != 0 {
		if unmount() == nil {
			return nil
		}
	}
	return unmount
}

// hasMountsBelow reports whether something is mounted inside dir, which an overlay would not show.
func hasMountsBelow(dir string) bool {
	mounts, err := os.ReadFile("/proc/self/mounts")
	escaped := strings.NewReplacer(" ", `\040`, "\t", `\011`, "\n", `\012`).Replace(strings.TrimSuffix(dir, "/"))
	return err != nil || strings.Contains(string(mounts), " "+escaped+"/")
}
