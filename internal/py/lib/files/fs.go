package files

import (
	"io/fs"
	"os"
	"os/user"
	"path"
	"strconv"
	"strings"
	"syscall"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// An Entry is a member of a folder.
type Entry struct {
	Name string      // as a str
	Type fs.FileMode // the type bits alone; a link is not followed
	sys  string
}

// IsDir reports whether the entry is a folder or, with follow, leads to one.
func (e Entry) IsDir(follow bool) bool {
	if follow && e.Type == fs.ModeSymlink {
		info, err := os.Stat(e.sys)
		return err == nil && info.IsDir()
	}
	return e.Type.IsDir()
}

// ReadDir lists a folder in the system's order, as Python does.
func ReadDir(th *runtime.Thread, folder runtime.Value) ([]Entry, error) {
	name, err := NameOf(th, folder)
	if err != nil {
		return nil, err
	}
	dir, err := OpenOS(th, name, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	found, err := dir.ReadDir(-1)
	if err != nil {
		return nil, name.Err(err)
	}
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{Name: Decode(entry.Name()), Type: entry.Type(), sys: name.Sys + "/" + entry.Name()}
	}
	return entries, th.Tick()
}

// Do makes a system call on one file.
func Do(th *runtime.Thread, file runtime.Value, call func(sys string) error) error {
	name, err := NameOf(th, file)
	if err != nil {
		return err
	}
	return name.Err(call(name.Sys))
}

// DoPair makes a system call, such as rename or link, on two files.
func DoPair(th *runtime.Thread, from, to runtime.Value, call func(from, to string) error) error {
	source, err := NameOf(th, from)
	if err != nil {
		return err
	}
	target, err := NameOf(th, to)
	if err != nil {
		return err
	}
	if err := call(source.Sys, target.Sys); err != nil {
		return runtime.NewOSError(err, source.Shown, target.Shown)
	}
	return nil
}

// Symlink is os.symlink. A relative target stays relative.
func Symlink(th *runtime.Thread, target, link runtime.Value) error {
	written, err := Encode(target)
	if err != nil {
		return err
	}
	return DoPair(th, target, link, func(_, link string) error { return os.Symlink(written, link) })
}

// Readlink is os.readlink. It returns a str.
func Readlink(th *runtime.Thread, link runtime.Value) (target string, err error) {
	err = Do(th, link, func(sys string) (err error) {
		target, err = os.Readlink(sys)
		return err
	})
	return Decode(target), err
}

// RealPath is os.path.realpath. It returns a str. Unless strict, it takes the
// rest of the path as written from the first step that fails.
func RealPath(th *runtime.Thread, file runtime.Value, strict bool) (string, error) {
	name, err := NameOf(th, file)
	if err != nil {
		return "", err
	}
	if name.Sys == "" {
		name.Sys = th.Env.Dir()
	}
	r := resolver{strict: strict, links: map[string]string{}}
	real, _, err := r.resolve("/", name.Sys)
	return Decode(path.Clean(real)), err
}

type resolver struct {
	strict bool
	links  map[string]string // where each link leads; "" while that is being found out
}

// resolve follows rest from a folder that is free of links.
func (r *resolver) resolve(at, rest string) (real string, looped bool, err error) {
	if path.IsAbs(rest) {
		at = "/"
	}
	for rest != "" && !looped {
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		if step == "" || step == "." || step == ".." {
			at = path.Join(at, step)
		} else if at, looped, err = r.enter(at, step); err != nil {
			return "", false, err
		}
	}
	return path.Join(at, rest), looped, nil
}

func (r *resolver) enter(folder, step string) (real string, looped bool, err error) {
	file := path.Join(folder, step)
	name := Name{Sys: file, Shown: runtime.Str(Decode(file))}
	info, err := os.Lstat(file)
	if err != nil && r.strict {
		return "", false, name.Err(err)
	}
	if err != nil || info.Mode().Type() != fs.ModeSymlink {
		return file, false, nil
	}
	switch known, seen := r.links[file]; {
	case known != "":
		return known, false, nil
	case seen && r.strict:
		return "", false, name.Err(syscall.ELOOP)
	case seen:
		return file, true, nil
	}
	target, err := os.Readlink(file)
	if err != nil {
		return "", false, name.Err(err)
	}
	r.links[file] = ""
	real, looped, err = r.resolve(folder, target)
	r.links[file] = real
	return real, looped, err
}

// ExpandUser is os.path.expanduser for a str.
func ExpandUser(th *runtime.Thread, file string) string {
	if !strings.HasPrefix(file, "~") {
		return file
	}
	login, _, _ := strings.Cut(file[1:], "/")
	home, isSet := th.Env.Lookup("HOME")
	if login != "" || !isSet {
		lookup, key := user.Lookup, login
		if login == "" {
			lookup, key = user.LookupId, strconv.Itoa(os.Getuid())
		}
		account, err := lookup(key)
		if err != nil {
			return file
		}
		home = account.HomeDir
	}
	if expanded := strings.TrimRight(Decode(home), "/") + file[1+len(login):]; expanded != "" {
		return expanded
	}
	return "/"
}
