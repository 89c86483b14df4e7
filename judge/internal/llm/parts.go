package llm

import (
	"encoding/base64"
	"strings"
)

func (p Part) isImage() bool { return strings.HasPrefix(p.MediaType, "image/") }
func (p Part) isAudio() bool { return strings.HasPrefix(p.MediaType, "audio/") }

// format names the media type as a file's extension would.
func (p Part) format() string {
	if p.MediaType == "audio/mpeg" {
		return "mp3"
	}
	_, subtype, _ := strings.Cut(p.MediaType, "/")
	return subtype
}

func (p Part) dataURL() string {
	return "data:" + p.MediaType + ";base64," + base64.StdEncoding.EncodeToString(p.Data)
}

// joinText is the text of a message, for a protocol that takes it in one piece.
func joinText(parts []Part) string {
	var texts []string
	for _, part := range parts {
		if part.MediaType == "" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}
