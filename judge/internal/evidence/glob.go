package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxEntries is how many names one folder may hold, and one glob may look at.
const maxEntries = 200_000

func isGlob(path string) bool { return strings.ContainsAny(path, "*?[{") }

// isPassedOver reports whether a name is matched only by spelling it out.
func isPassedOver(name string) bool {
	return name == ".git" || name == "node_modules" || name == "__pycache__"
}

// addGlob adds the matches of a pattern, in the order of their paths.
//
// The folders before the first wildcard are found like any path. A pattern
// with none stays in dir: were it to fall back on the current folder, a
// submission with no match would be graded on whatever lies there.
func (r reader) addGlob(ctx context.Context, dir, pattern string) error {
	base := pattern[:strings.LastIndexByte(pattern[:strings.IndexAny(pattern, "*?[{")], '/')+1]
	if base != "" {
		dir = r.find(dir, base)
	}
	g := globber{reader: r, wantFolders: strings.HasSuffix(pattern, "/")}
	for segment := range strings.SplitSeq(pattern[len(base):], "/") {
		if segment != "" && segment != "." {
			g.segments = append(g.segments, segment)
		}
	}
	if g.segments[len(g.segments)-1] == "**" {
		g.segments, g.wantFolders = append(g.segments, "*"), false
	}
	if err := g.walk(ctx, base, dir, g.reach(nil, 0)); err != nil {
		return err
	}
	switch {
	case g.stopped:
		r.remark(pattern, fmt.Sprintf("the search stopped after %d matches among %d names; any later match is not shown", g.matches, g.entries))
	case g.matches == 0:
		r.bundle.Items = append(r.bundle.Items, Item{Label: pattern, Text: "[not found]"})
		r.warn(pattern, "not found: no file matches")
	}
	return nil
}

// A globber walks the folders that a pattern can match in. It lists each once,
// keeping the places in the pattern that the path so far can have reached.
// Since ** follows no link, no cycle of links can keep it going.
type globber struct {
	reader
	segments    []string // the last is not **
	wantFolders bool     // the pattern ends in a slash

	entries, matches int
	stopped          bool
}

// reach adds a place to places, and those after it that ** gets to by matching no folder.
func (g *globber) reach(places []int, place int) []int {
	if !slices.Contains(places, place) {
		places = append(places, place)
	}
	if g.segments[place] == "**" {
		return g.reach(places, place+1)
	}
	return places
}

// step tells what a name makes of places: whether it ends the pattern, where
// it leads by a segment of its own, and where by being one more folder of a **.
func (g *globber) step(places []int, name string) (isMatch bool, named, starred []int) {
	for _, place := range places {
		switch segment := g.segments[place]; {
		case segment == "**":
			if !isPassedOver(name) {
				starred = append(starred, place)
			}
		case segment != name && (isPassedOver(name) || !doublestar.MatchUnvalidated(segment, name)):
		case place == len(g.segments)-1:
			isMatch = true
		default:
			named = g.reach(named, place+1)
		}
	}
	return isMatch, named, starred
}

// walk searches the folder abs, whose label is empty or ends in a slash.
func (g *globber) walk(ctx context.Context, label, abs string, places []int) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	entries, err := g.list(abs)
	if isMissing(err) {
		return nil
	} else if err != nil {
		return g.leaveOut(cmp.Or(label, "./"), err)
	}
	for _, entry := range entries {
		if g.stopped = g.entries >= maxEntries || g.matches >= maxListed; g.stopped {
			return nil
		}
		g.entries++
		if err := g.visit(ctx, label, abs, entry, places); err != nil {
			return err
		}
	}
	return nil
}

func (g *globber) visit(ctx context.Context, label, dir string, entry fs.DirEntry, places []int) error {
	isMatch, next, starred := g.step(places, entry.Name())
	label, abs := label+entry.Name(), dir+"/"+entry.Name()
	isLink := entry.Type()&fs.ModeSymlink != 0
	if !g.isFolder(dir, entry) {
		if isMatch && !g.wantFolders {
			g.matches++
			return g.addFile(ctx, label, abs)
		}
		if isLink && (isMatch || len(next)+len(starred) > 0) {
			// What the guard refuses may be a folder with matches in it.
			if _, err := g.ws.Stat(abs); errors.Is(err, fs.ErrPermission) {
				return g.leaveOut(label, err)
			}
		}
		return nil
	}

	label += "/"
	if !isLink {
		for _, place := range starred {
			next = g.reach(next, place)
		}
	}
	switch {
	case isMatch && g.wantFolders:
		g.matches++
		if err := g.addFolder(ctx, label, abs); err != nil {
			return err
		}
	case isLink && len(starred) > 0:
		g.remark(label, "a link to a folder, which ** does not follow")
	case isMatch && len(next) == 0:
		g.matches++
		g.remark(label, subfolder)
	}
	if len(next) == 0 {
		return nil
	}
	return g.walk(ctx, label, abs, next)
}
