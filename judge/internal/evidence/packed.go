package evidence

// Packed is a bundle or a transcript in a form that survives JSON, to be shown
// on another machine. It is not yet fitted to a model, and holds no path to read.
type Packed struct {
	Label    string       `json:"label,omitempty"` // of a transcript
	Items    []packedItem `json:"items"`
	Warnings []string     `json:"warnings,omitempty"`
}

// A packedItem holds bytes, since a file's name need not be UTF-8.
type packedItem struct {
	Label     []byte `json:"label"`
	Text      []byte `json:"text,omitempty"`
	MediaType string `json:"media_type,omitempty"`
	Media     []byte `json:"media,omitempty"`
}

// Pack returns the bundle's content.
func (b *Bundle) Pack() Packed {
	p := Packed{Warnings: b.Warnings}
	for _, item := range b.Items {
		packed := packedItem{Label: []byte(item.Label), Text: []byte(item.Text)}
		if item.media != nil {
			packed.MediaType, packed.Media = item.media.mediaType, item.media.content
		}
		p.Items = append(p.Items, packed)
	}
	return p
}

// Pack returns the transcript's content, without its Path.
func (t *Transcript) Pack() Packed {
	p := t.steps.Pack()
	p.Label = t.label
	return p
}

// Bundle undoes [Bundle.Pack].
func (p Packed) Bundle() *Bundle {
	b := &Bundle{Warnings: p.Warnings}
	for _, packed := range p.Items {
		item := Item{Label: string(packed.Label), Text: string(packed.Text)}
		if packed.MediaType != "" {
			item.media = &media{mediaType: packed.MediaType, content: packed.Media}
		}
		b.Items = append(b.Items, item)
	}
	return b
}

// Transcript undoes [Transcript.Pack].
func (p Packed) Transcript() *Transcript { return &Transcript{label: p.Label, steps: p.Bundle()} }
