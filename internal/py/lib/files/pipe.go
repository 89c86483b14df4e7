package files

import (
	"cmp"
	"context"
	"os"
	"time"
)

// DropReadAhead forgets what the file has taken from its device and not yet given out.
func (f *File) DropReadAhead() {
	f.ahead = ""
	if f.text != nil {
		f.text.restart(true)
	}
}

// ReadRest is f.read() for a caller that has drained the device itself. If rest
// was cut short, a last character that is incomplete is left out.
func (f *File) ReadRest(rest string, cut bool) (string, error) {
	if err := f.accept(rest, !cut); err != nil {
		return "", err
	}
	return f.take(len(f.ahead)), nil
}

// waitOn runs an operation that may block, and breaks it off when the thread's context ends.
func waitOn(th *thread, device Device, operation func(Device) error) (err error) {
	if pipe, ok := device.(*os.File); ok {
		// A device that takes no deadline cannot be interrupted.
		defer context.AfterFunc(th.Context, func() { _ = pipe.SetDeadline(time.Now()) })()
	}
	th.Blocking(func() { err = operation(device) })
	return cmp.Or(context.Cause(th.Context), err)
}
