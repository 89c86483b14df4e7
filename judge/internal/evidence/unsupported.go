package evidence

import (
	"fmt"
	"path/filepath"
	"strings"
)

// Unsupported returns an error for a path that plainly asks for what cannot be
// shown yet. A model that was told "not found" or "binary" instead would mark
// the work down for a shortcoming of ours.
func Unsupported(path string) error {
	// Brackets are common in real file names, so they count only once no such file is found.
	if strings.ContainsAny(path, "*?") {
		return errGlob(path)
	}
	return checkKind(path)
}

func isGlob(path string) bool { return strings.ContainsAny(path, "*?[") }

func errGlob(path string) error {
	return fmt.Errorf("%s: globs are not supported yet; name the files or their folder", printable(path))
}

func checkKind(path string) error {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp":
		return fmt.Errorf("%s: showing a judge an image is not supported yet", printable(path))
	case ".pdf", ".docx", ".pptx", ".xlsx", ".xls", ".msg", ".epub", ".html", ".htm":
		return fmt.Errorf("%s: showing a judge this kind of document is not supported yet", printable(path))
	}
	return nil
}
