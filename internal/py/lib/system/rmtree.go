package system

import (
	"golang.org/x/sys/unix"

	"github.com/rewardkit/rewardkit/internal/py/lib/files"
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// A treeRemoval is what rmtree does about errors. The zero value raises them.
type treeRemoval struct {
	ignoreErrors   bool
	onError, onExc value
}

func rmtree(th *thread, _ value, args []value) (value, error) {
	path, _, err := pathText(args[0])
	if err != nil {
		return nil, err
	}
	r := treeRemoval{ignoreErrors: runtime.Truth(args[1]), onError: args[2], onExc: args[3]}
	if _, err := call(th, OS.Func("lstat"), args[0]); err != nil {
		return nil, r.handle(th, err, "lstat", args[0])
	}
	return nil, r.remove(th, path, args[0])
}

// remove removes a folder, which a handler is told about as shown.
func (r treeRemoval) remove(th *thread, path string, shown value) error {
	if isLink(th, path) {
		return r.handle(th, runtime.Errorf(runtime.OSError, "Cannot call rmtree on a symbolic link"), "", shown)
	}
	entries, err := files.ReadDir(th, runtime.Str(path))
	if err != nil {
		return r.handle(th, err, "", shown)
	}
	for _, entry := range entries {
		if member := runtime.Str(join(path, entry.Name)); entry.IsDir(false) {
			err = r.remove(th, string(member), member)
		} else {
			err = r.handle(th, files.Do(th, member, unix.Unlink), "unlink", member)
		}
		if err != nil {
			return err
		}
	}
	return r.handle(th, files.Do(th, runtime.Str(path), unix.Rmdir), "rmdir", shown)
}

// handle deals with the error of a function of os. The function has no name
// where releases of CPython differ in which one they blame.
func (r treeRemoval) handle(th *thread, err error, function string, path value) error {
	switch {
	case !isOSError(err):
		return err
	case r.ignoreErrors:
		return nil
	case runtime.IsNone(r.onError) && runtime.IsNone(r.onExc):
		return err
	case function == "":
		return runtime.Unsupported("passing this error of rmtree() to a handler (%v)", err)
	}
	outer := th.Handling
	th.Handling = runtime.AsException(err)
	defer func() { th.Handling = outer }()
	if runtime.IsNone(r.onExc) {
		_, err = call(th, r.onError, OS.Func(function), path, excInfo(th))
	} else {
		_, err = call(th, r.onExc, OS.Func(function), path, th.Handling)
	}
	return err
}
