package suite

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A folder lists the files of one folder that may be inputs, by absolute path and in sorted order.
type folder struct {
	path       string
	files      []string // .star, .py and .toml
	subfolders []*folder

	definesOnly bool // its own files lend definitions, and are no inputs
}

func isCheckFile(path string) bool {
	return strings.HasSuffix(path, ".star") || strings.HasSuffix(path, ".py")
}

// all yields the folder and those below it, parent first.
func (f *folder) all() iter.Seq[*folder] {
	return func(yield func(*folder) bool) { f.visit(yield) }
}

func (f *folder) visit(yield func(*folder) bool) bool {
	return yield(f) && !slices.ContainsFunc(f.subfolders, func(sub *folder) bool { return !sub.visit(yield) })
}

// discover reads the suite's folders.
func (l *loader) discover() *folder {
	root := l.Workspace.Suite
	info, err := os.Stat(root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		l.diagnostics.Errorf(l.posOf(root), "the suite's folder does not exist")
	case err != nil:
		l.cannotRead(root, err)
	case !info.IsDir():
		l.diagnostics.Errorf(l.posOf(root), "a suite is a folder, and this is a file")
	default:
		return l.readFolder(root, []fs.FileInfo{info})
	}
	return &folder{path: root}
}

// readFolder reads the folder at path, the last of lineage.
func (l *loader) readFolder(path string, lineage []fs.FileInfo) *folder {
	f := &folder{path: path}
	entries, err := os.ReadDir(path)
	if err != nil {
		l.cannotRead(path, err)
	}
	for _, entry := range entries {
		name, child := entry.Name(), filepath.Join(path, entry.Name())
		wanted := isCheckFile(name) || strings.HasSuffix(name, ".toml")
		if strings.HasPrefix(name, ".") {
			continue
		}
		if entry.Type().IsRegular() && !wanted {
			l.warnIfMisnamed(child)
			continue
		}
		info, err := os.Stat(child)
		switch {
		case err != nil:
			if wanted || entry.IsDir() {
				l.cannotRead(child, err)
			}
		case info.IsDir():
			loops := slices.ContainsFunc(lineage, func(above fs.FileInfo) bool { return os.SameFile(above, info) })
			if !strings.HasPrefix(name, "__") && !loops && !l.isWorkspace(child, info) {
				f.subfolders = append(f.subfolders, l.readFolder(child, append(lineage, info)))
			}
		case wanted && info.Mode().IsRegular():
			f.files = append(f.files, child)
		case wanted:
			l.diagnostics.Errorf(l.posOf(child), "not a regular file")
		case info.Mode().IsRegular():
			l.warnIfMisnamed(child)
		}
	}
	return f
}

// isWorkspace keeps a submission that lies inside the suite from adding criteria to it.
// A link in the workspace's place, which the guard refuses, takes no folder out of the suite.
func (l *loader) isWorkspace(path string, info fs.FileInfo) bool {
	workspace, err := l.Workspace.Stat(".")
	if err != nil || !os.SameFile(workspace, info) {
		return false
	}
	l.diagnostics.Warnf(l.posOf(path), "this folder is the workspace, so it is not read as part of the suite")
	return true
}

func (l *loader) cannotRead(path string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	l.diagnostics.Errorf(l.posOf(path), "cannot be read: %v", err)
}
