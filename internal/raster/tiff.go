package raster

import (
	"context"
	"encoding/binary"
	"image"
	"io"

	"golang.org/x/image/tiff"
)

// tiffTags returns the tags of the first image, each taken as one number.
func tiffTags(content []byte) (map[uint16]int, error) {
	const entrySize, shortType = 12, 3
	var order binary.ByteOrder = binary.LittleEndian
	if content[0] == 'M' {
		order = binary.BigEndian
	}
	if len(content) < 8 || int(order.Uint32(content[4:]))+2 > len(content) {
		return nil, io.ErrUnexpectedEOF
	}
	directory := content[order.Uint32(content[4:]):]
	entries, tags := directory[2:], map[uint16]int{}
	for range order.Uint16(directory) {
		if len(entries) < entrySize {
			return nil, io.ErrUnexpectedEOF
		}
		tag, value := order.Uint16(entries), int(order.Uint32(entries[8:]))
		if order.Uint16(entries[2:]) == shortType {
			value = int(order.Uint16(entries[8:]))
		}
		// The larger of repeated tags is the one that a limit must hold for.
		tags[tag] = max(tags[tag], value)
		entries = entries[entrySize:]
	}
	return tags, nil
}

// tiffSize also reads the variants that the decoder refuses, such as those of floats.
func tiffSize(content []byte) (image.Point, error) {
	const widthTag, heightTag = 256, 257
	tags, err := tiffTags(content)
	return image.Pt(tags[widthTag], tags[heightTag]), err
}

func decodeTIFF(ctx context.Context, f *File) (Pixels, error) {
	const (
		compressionTag, group3, group4 = 259, 3, 4
		photometricTag, blackIsZero    = 262, 1
	)
	tags, err := tiffTags(f.content)
	if err != nil {
		return nil, err
	}
	img, err := f.decodeImage(ctx, tiff.Decode)
	if err != nil {
		return nil, err
	}
	// The decoder takes a fax's zeros for white, whatever the file says.
	isFax := tags[compressionTag] == group3 || tags[compressionTag] == group4
	if gray, ok := img.(*image.Gray); ok && isFax && tags[photometricTag] == blackIsZero {
		for i, v := range gray.Pix {
			gray.Pix[i] = ^v
		}
	}
	return pixelsOf(img), nil
}
