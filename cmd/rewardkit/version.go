package main

import (
	"runtime/debug"
	"strings"
)

// release is the one source of the version: scripts/binaries.py reads this line.
const release = "0.1.0"

// commit is set by the linker in a packaged binary, in the form that commitOf returns.
var commit string

// version returns the release, followed by the commit where that is known.
func version() string {
	known := commit
	if known == "" {
		if info, ok := debug.ReadBuildInfo(); ok {
			known = commitOf(info)
		}
	}
	if known == "" {
		return release
	}
	return release + " (" + known + ")"
}

// commitOf returns the abbreviated commit that the go command recorded, or "".
func commitOf(info *debug.BuildInfo) string {
	const digits = 12
	var revision, dirty string
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			revision = setting.Value[:min(digits, len(setting.Value))]
		case setting.Key == "vcs.modified" && setting.Value == "true":
			dirty = "-dirty"
		}
	}
	if revision != "" {
		return revision + dirty
	}
	// A module fetched at an untagged commit has a pseudo-version, which ends in that commit.
	if parts := strings.Split(info.Main.Version, "-"); len(parts) >= 3 && len(parts[len(parts)-1]) == digits {
		return parts[len(parts)-1]
	}
	return ""
}
