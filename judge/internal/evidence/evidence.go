// Package evidence turns the paths that a judge names into what a model is shown.
//
// [Submission] and [Reference] read files and folders, through the workspace's
// guard, into a [Bundle]. Nothing is left out silently: in place of what cannot
// be shown an item says why, and so does a warning. [Bundle.Fence] sets the
// items between tags that their text cannot close.
//
// What a submission does to its files is never an error here; it is for the
// model to judge. An error is the machine's doing, or the context's.
package evidence

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/rewardkit/rewardkit/internal/workspace"
)

// maxBundle bounds the memory that a folder of many files can take. No model reads as much.
const maxBundle = 24 << 20

// A Bundle is the content of some paths, in the order given.
type Bundle struct {
	Items    []Item
	Warnings []string
	size     int
}

// An Item is one file, or a remark in place of one.
type Item struct {
	Label string // the path, as the judge's author wrote it
	Text  string
}

// Submission reads the work to be graded. A relative path starts at the
// workspace or, if nothing is there, at the current folder.
func Submission(ctx context.Context, ws *workspace.Workspace, paths []string) (*Bundle, error) {
	return gather(ctx, ws, ws.Dir, paths)
}

// Reference reads a reference solution. A relative path starts at dir or, if
// nothing is there, at the current folder.
func Reference(ctx context.Context, ws *workspace.Workspace, dir, path string) (*Bundle, error) {
	return gather(ctx, ws, dir, []string{path})
}

func gather(ctx context.Context, ws *workspace.Workspace, dir string, paths []string) (*Bundle, error) {
	// Maps move what the author wrote, once, and not the folders that relative paths start at.
	unmapped := *ws
	unmapped.Maps = nil
	r := reader{ws: &unmapped, bundle: new(Bundle)}
	for _, path := range paths {
		abs := ws.Resolve(path)
		if !strings.HasPrefix(path, "/") {
			abs = r.find(dir, path)
		}
		if err := r.add(ctx, path, abs); err != nil {
			return nil, err
		}
	}
	return r.bundle, nil
}

// A reader fills a bundle. Its methods take a label and the absolute path that it stands for.
type reader struct {
	ws     *workspace.Workspace
	bundle *Bundle
}

// find returns the absolute form of a relative path.
func (r reader) find(dir, path string) string {
	first, second := dir+"/"+path, r.ws.Env.Abs(path)
	if _, err := r.ws.Stat(first); !isMissing(err) {
		return first
	}
	if _, err := r.ws.Stat(second); isMissing(err) {
		return first
	}
	return second
}

func (r reader) add(ctx context.Context, label, abs string) error {
	info, err := r.ws.Stat(abs)
	switch {
	case err != nil:
		if isMissing(err) && isGlob(label) {
			return errGlob(label)
		}
		return r.leaveOut(label, err)
	case info.IsDir():
		return r.addFolder(ctx, label, abs)
	}
	return r.addFile(ctx, label, abs)
}

// addFolder adds the files directly in a folder, and names its subfolders.
func (r reader) addFolder(ctx context.Context, label, abs string) error {
	entries, err := os.ReadDir(abs)
	if err != nil {
		return r.leaveOut(label, err)
	}
	label = strings.TrimSuffix(label, "/") + "/"
	before := len(r.bundle.Items)
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") {
			continue
		}
		if info, err := r.ws.Stat(abs + "/" + name); err == nil && info.IsDir() {
			r.remark(label+name+"/", "a subfolder, whose files are not shown")
		} else if err := r.addFile(ctx, label+name, abs+"/"+name); err != nil {
			return err
		}
	}
	if len(r.bundle.Items) == before {
		r.remark(label, "a folder with no files to show")
	}
	return nil
}

func (r reader) addFile(ctx context.Context, label, abs string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if _, err := r.ws.Stat(abs); err != nil {
		return r.leaveOut(label, err)
	}
	if err := checkKind(label); err != nil {
		return err
	}
	if r.bundle.size >= maxBundle {
		r.remark(label, fmt.Sprintf("not shown: the files before it fill the limit of %d MiB", maxBundle>>20))
		return nil
	}
	text, omitted, err := readText(ctx, r.ws, abs)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return r.leaveOut(label, err)
	case omitted > 0:
		r.warn(label, fmt.Sprintf("longer than %d MiB, so %d bytes in its middle are not shown", maxText>>20, omitted))
	case text == "":
		text = "[empty file]"
	}
	r.bundle.Items = append(r.bundle.Items, Item{label, text})
	r.bundle.size += len(text)
	return nil
}

// leaveOut tells of a file that was not read, unless the cause says nothing about the file.
func (r reader) leaveOut(label string, cause error) error {
	problem := "cannot be read: " + cause.Error()
	if wsErr, ok := errors.AsType[*workspace.Error](cause); ok {
		problem = wsErr.Problem
	}
	switch {
	case workspace.IsFault(cause):
		return fmt.Errorf("%s %s", printable(label), problem)
	case isMissing(cause):
		r.remark(label, "not found")
	default:
		r.remark(label, "not shown: it "+problem)
	}
	return nil
}

// remark puts a line in place of a file's content, and warns of it.
func (r reader) remark(label, remark string) {
	r.bundle.Items = append(r.bundle.Items, Item{label, "[" + remark + "]"})
	r.warn(label, remark)
}

func (r reader) warn(label, warning string) {
	r.bundle.Warnings = append(r.bundle.Warnings, printable(label)+": "+warning)
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
