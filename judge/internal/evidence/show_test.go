package evidence

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rewardkit/rewardkit/judge/internal/llm"
)

func roomy() llm.Limits {
	return llm.Limits{
		InputTokens: 200_000, ImageTypes: []string{typePNG, typeJPEG, typeGIF}, AudioTypes: []string{"audio/wav"},
		MaxImages: 10, MaxImageSide: 400, MaxImageBytes: 1 << 20, MaxMediaBytes: 4 << 20,
	}
}

// noise returns an image file that compresses badly.
func noise(t *testing.T, mediaType string, width, height, frames int) string {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	var greys color.Palette
	for level := range 256 {
		greys = append(greys, color.Gray{Y: uint8(level)})
	}
	img := image.NewPaletted(image.Rect(0, 0, width, height), greys)
	for i := range img.Pix {
		img.Pix[i] = uint8(random.Uint32())
	}
	var out bytes.Buffer
	var err error
	switch mediaType {
	case typePNG:
		err = png.Encode(&out, img)
	case typeJPEG:
		err = jpeg.Encode(&out, img, nil)
	default:
		err = gif.EncodeAll(&out, &gif.GIF{Image: []*image.Paletted{img, img}[:frames], Delay: make([]int, frames)})
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// render writes parts as one text, with the type and size of each attachment.
func render(t *testing.T, parts []llm.Part) string {
	t.Helper()
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text)
		if isImage(part.MediaType) {
			img, format, err := image.Decode(bytes.NewReader(part.Data))
			if err != nil || "image/"+format != part.MediaType {
				t.Fatalf("a part of type %s holds %q: %v", part.MediaType, format, err)
			}
			fmt.Fprintln(&text, format, img.Bounds().Max)
		} else if part.MediaType != "" {
			fmt.Fprintln(&text, part.MediaType)
		}
	}
	return text.String()
}

func TestImages(t *testing.T) {
	small := noise(t, typePNG, 40, 20, 1)
	const sideways = "\xff\xd8\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	for name, test := range map[string]struct {
		content string
		limit   func(*llm.Limits)
		want    string
	}{
		"as it is":  {content: small, want: "png (40,20)"},
		"still GIF": {content: noise(t, typeGIF, 40, 20, 1), want: "gif (40,20)"},
		"animated":  {content: noise(t, typeGIF, 40, 20, 2), want: "[only the first frame of the animation is shown]\npng (40,20)"},
		"wide":      {content: noise(t, typePNG, 1000, 1, 1), want: "[scaled down from 1000×1 to 400×1 pixels]\npng (400,1)"},
		"photo":     {content: sideways + noise(t, typeJPEG, 800, 40, 1)[2:], want: "[scaled down from 800×40 to 400×20 pixels]\njpeg (20,400)"},
		"cut short": {content: small[:len(small)/2], want: "[not shown: the PNG image cannot be decoded: "},
		"other type": {
			content: noise(t, typeGIF, 40, 20, 1), want: "png (40,20)",
			limit: func(l *llm.Limits) { l.ImageTypes = []string{typePNG} },
		},
		"heavy": {
			content: noise(t, typePNG, 400, 400, 1), want: "[scaled down from 400×400 to ",
			limit: func(l *llm.Limits) { l.MaxImageBytes = 30_000 },
		},
		"text model": {content: small, want: "[not shown: the model takes no images]", limit: func(l *llm.Limits) { l.ImageTypes = nil }},
	} {
		t.Run(name, func(t *testing.T) {
			bundle, err := Submission(t.Context(), layOut(t, map[string]string{"app/out.dat": test.content}), []string{"out.dat"})
			if err != nil {
				t.Fatal(err)
			}
			limits := roomy()
			if test.limit != nil {
				test.limit(&limits)
			}
			shown, err := Exhibit{Submission: bundle}.Show(t.Context(), limits, "")
			got := render(t, shown.Submission)
			if err != nil || !strings.HasPrefix(got, "<submission>\n--- out.dat ---\n"+test.want) || !strings.HasSuffix(got, "\n</submission>") {
				t.Errorf("got %s, %v", got, err)
			}
			if len(shown.Warnings) != strings.Count(test.want, "[") {
				t.Errorf("got the warnings %q", shown.Warnings)
			}
			for _, part := range shown.Submission {
				if len(part.Data) > limits.MaxImageBytes {
					t.Errorf("an image has %d bytes", len(part.Data))
				}
			}
		})
	}
}

func TestImagesShareOneRequest(t *testing.T) {
	heavy := noise(t, typePNG, 300, 300, 1)
	ws := layOut(t, map[string]string{"app/a.png": heavy, "app/b.png": heavy, "tests/good.png": heavy})
	files, _ := Submission(t.Context(), ws, []string{"*.png"})
	reference, _ := Reference(t.Context(), ws, ws.Suite, "good.png")
	limits := roomy()
	limits.MaxImages, limits.MaxMediaBytes = 2, len(heavy)
	shown, err := Exhibit{Submission: files, Reference: reference}.Show(t.Context(), limits, "")
	if err != nil || len(shown.Submission) != 3 || len(shown.Reference) != 3 {
		t.Fatalf("got the warnings %q, %v", shown.Warnings, err)
	}
	if total := len(shown.Submission[1].Data) + len(shown.Reference[1].Data); total > limits.MaxMediaBytes {
		t.Errorf("the images have %d bytes", total)
	}
	if got := shown.Submission[2].Text; got != "--- b.png ---\n[not shown: the model takes at most 2 images]\n</submission>" {
		t.Errorf("got %s", got)
	}
}

func TestOrient(t *testing.T) {
	img := image.NewRGBA(image.Rect(0, 0, 3, 2))
	for i := range 6 {
		img.Pix[4*i] = byte('a' + i)
	}
	var got []string
	for orientation := 1; orientation <= 8; orientation++ {
		var letters []byte
		for i := range 6 {
			letters = append(letters, orient(img, orientation).Pix[4*i])
		}
		got = append(got, string(letters))
	}
	want := []string{"abcdef", "cbafed", "fedcba", "defabc", "adbecf", "daebfc", "fcebda", "cfbead"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDocuments(t *testing.T) {
	ws := layOut(t, map[string]string{
		"app/page.html": "<h1>Title</h1>", "app/broken.docx": "no archive",
		"app/long.html": "<p>START" + strings.Repeat(" word", maxText/4) + " END",
	})
	got, err := Submission(t.Context(), ws, []string{"page.html", "broken.docx", "long.html"})
	if err != nil {
		t.Fatal(err)
	}
	page, broken, long := got.Items[0].Text, got.Items[1].Text, got.Items[2].Text
	if !strings.HasPrefix(page, "# Title") || !strings.HasPrefix(broken, "[not shown: cannot be read as") || len(got.Warnings) != 2 {
		t.Errorf("got %q and %q, with the warnings %q", page, broken, got.Warnings)
	}
	if len(long) > maxText+100 || !strings.HasPrefix(long, "START") || !strings.Contains(long, "bytes not shown") || !strings.Contains(long, "END") {
		t.Errorf("a long document is shown as %d bytes", len(long))
	}
}
