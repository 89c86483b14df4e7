package llm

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
func (m *Model) Limits() Limits {
	return Limits{
		InputTokens: 200_000, ImageTypes: []string{"image/png", "image/jpeg", "image/gif", "image/webp"},
		MaxImages: 100, MaxImageSide: 2000, MaxImageBytes: 3_750_000, MaxMediaBytes: 20_000_000,
	}
}
