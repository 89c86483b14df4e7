package llm

import (
	"fmt"
	"slices"
	"strings"
)

// The input tokens assumed for a model that we do not know: in general, and at a host of open models.
const defaultContext, openContext = 200_000, 128_000

// Limits are what a model takes in one request. Where the model is unknown
// they are those that most models share. No number is 0 but MaxImages.
type Limits struct {
	InputTokens int

	ImageTypes    []string // media types; empty if it takes no images
	MaxImages     int
	MaxImageSide  int // in pixels, however many images there are
	MaxImageBytes int // of one image, before base64

	AudioTypes []string // media types; empty if it takes no audio

	MaxMediaBytes int // of all images and audio together, before base64
}

// Limits tells what the model takes.
func (m *Model) Limits() Limits { return m.traits.limits }

// admit refuses media that the model does not take, which a wire would garble or drop.
func (l Limits) admit(parts []Part) error {
	for _, p := range parts {
		if p.MediaType != "" && !slices.Contains(l.ImageTypes, p.MediaType) && !slices.Contains(l.AudioTypes, p.MediaType) {
			return fmt.Errorf("does not take %s", p.MediaType)
		}
	}
	return nil
}

// commonLimits are Claude's, which are the tightest of the large providers'.
// It takes larger images only in requests with few, and scales them down anyway.
func commonLimits() Limits {
	return Limits{
		ImageTypes:    []string{"image/png", "image/jpeg", "image/gif", "image/webp"},
		MaxImages:     100,
		MaxImageSide:  2000,
		MaxImageBytes: 3_750_000,
		MaxMediaBytes: 20 << 20,
	}
}

func commonAudio() []string { return []string{"audio/wav", "audio/mpeg"} }

func claudeLimits(id string) Limits {
	l := commonLimits()
	if _, rest, isClaude := strings.Cut(id, "claude"); version(rest) >= 406 {
		l.InputTokens, l.MaxImages = 1_000_000, 600
	} else if isClaude {
		l.InputTokens = 200_000
	}
	return l
}

func openAILimits(id string) Limits {
	l := commonLimits()
	switch {
	case id == "gpt-4" || strings.HasPrefix(id, "gpt-4-0613"):
		l.InputTokens, l.ImageTypes = 8192, nil
	case strings.HasPrefix(id, "gpt-3"):
		l.InputTokens, l.ImageTypes = 16_385, nil
	case hasAnyPrefix(id, "o1-mini", "o1-preview", "gpt-oss"):
		l.InputTokens, l.ImageTypes = 128_000, nil
	case strings.HasPrefix(id, "o3-mini"):
		l.InputTokens, l.ImageTypes = 200_000, nil
	case hasAnyPrefix(id, "o1", "o3", "o4", "codex-mini"):
		l.InputTokens = 200_000
	case !hasAnyPrefix(id, "gpt-", "chatgpt-"):
		return l
	case strings.Contains(id, "-audio"):
		l.InputTokens, l.ImageTypes, l.AudioTypes = 128_000, nil, commonAudio()
	case strings.HasPrefix(id, "gpt-4.1"):
		l.InputTokens = 1_000_000
	case version(id) < 500 || strings.Contains(id, "-chat"):
		l.InputTokens = 128_000
	// From here on, 128,000 tokens of the context are kept for the output.
	case version(id) < 504 || containsAny(id, "-mini", "-nano", "-codex"):
		l.InputTokens = 272_000
	default:
		l.InputTokens = 872_000
	}
	l.MaxImages, l.MaxImageSide, l.MaxImageBytes = 500, 8000, l.MaxMediaBytes
	if l.ImageTypes == nil {
		l.MaxImages = 0
	}
	return l
}

func geminiLimits(id string) Limits {
	l := Limits{
		ImageTypes:    []string{"image/png", "image/jpeg", "image/webp"},
		MaxImages:     3000,
		MaxImageSide:  8000,
		MaxImageBytes: 7_000_000,
		AudioTypes:    append(commonAudio(), "audio/mp4", "audio/aac", "audio/ogg", "audio/flac", "audio/webm", "audio/aiff"),
		MaxMediaBytes: 12_000_000, // A request is at most 20 MB, with its base64 and its text.
	}
	if strings.Contains(id, "gemini") {
		l.InputTokens = 1_000_000
	}
	return l
}
