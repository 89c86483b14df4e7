package main

import (
	"runtime/debug"
	"testing"
)

func TestCommitOf(t *testing.T) {
	const revision = "0123456789abcdef0123456789abcdef01234567"
	for _, test := range []struct{ module, revision, modified, want string }{
		{"(devel)", "", "", ""},
		{"v0.1.0", "", "", ""},
		{"v0.2.0-rc.1", "", "", ""},
		{"v0.0.0-20260101000000-0123456789ab", "", "", "0123456789ab"},
		{"v0.1.0", revision, "false", "0123456789ab"},
		{"v0.1.0+dirty", revision, "true", "0123456789ab-dirty"},
	} {
		info := &debug.BuildInfo{
			Main:     debug.Module{Version: test.module},
			Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: test.revision}, {Key: "vcs.modified", Value: test.modified}},
		}
		if got := commitOf(info); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
