package raster

import (
	"context"
	"encoding/binary"
	"errors"
	"image"
	"io"

	"golang.org/x/image/bmp"
)

// Offsets in the header of a BMP file.
const (
	bmpHeaderSize  = 14
	bmpWidth       = 18
	bmpHeight      = 22
	bmpCompression = 30
)

func bmpSize(content []byte) (image.Point, error) {
	le := binary.LittleEndian
	if len(content) < bmpHeight+4 {
		return image.Point{}, io.ErrUnexpectedEOF
	}
	switch le.Uint32(content[bmpHeaderSize:]) {
	case 12: // OS/2
		return image.Pt(int(le.Uint16(content[bmpWidth:])), int(le.Uint16(content[bmpWidth+2:]))), nil
	case 40, 52, 56, 64, 108, 124:
		height := int(int32(le.Uint32(content[bmpHeight:]))) // negative when rows run from the top
		return image.Pt(int(int32(le.Uint32(content[bmpWidth:]))), max(height, -height)), nil
	}
	return image.Point{}, errors.New("its header is of no known kind")
}

func decodeBMP(ctx context.Context, f *File) (Pixels, error) {
	img, err := f.decodeImage(ctx, bmp.Decode)
	if err != nil {
		return nil, err
	}
	// Without bit masks, the fourth byte of a pixel is padding and not alpha.
	if img, ok := img.(*image.NRGBA); ok && binary.LittleEndian.Uint32(f.content[bmpCompression:]) == 0 {
		for i := 3; i < len(img.Pix); i += 4 {
			img.Pix[i] = 255
		}
	}
	return pixelsOf(img), nil
}
