package judge

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestHideStaysInTheView(t *testing.T) {
	root := t.TempDir()
	remains := map[string]bool{
		"view/skills/a": false, "view/sub/skills/a": false, "view/sub/.claude/skills/a": false,
		"view/sub/.claude/notes": true, "view/other/skills/a": true, "outside/skills/a": true,
	}
	for name := range remains {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	remains["view/.claude/skills/a"] = false
	if err := os.Symlink(root+"/outside", root+"/view/.claude"); err != nil {
		t.Fatal(err)
	}
	if err := hide(root+"/view", "sub", []string{"skills", ".claude/skills"}); err != nil {
		t.Fatal(err)
	}
	for name, want := range remains {
		if _, err := os.Stat(filepath.Join(root, name)); (err == nil) != want {
			t.Errorf("%s remains: %t, want %t", name, err == nil, want)
		}
	}
}
