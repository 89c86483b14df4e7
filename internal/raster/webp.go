package raster

import (
	"context"
	"image"
	"image/color"

	"golang.org/x/image/webp"
)

func decodeWebP(ctx context.Context, f *File) (Pixels, error) {
	img, err := f.decodeImage(ctx, webp.Decode)
	if err != nil {
		return nil, err
	}
	switch img := img.(type) {
	case *image.YCbCr:
		return eachPixel(func(x, y int) color.NRGBA { return lossyPixel(img, x, y, 255) }), nil
	case *image.NYCbCrA:
		return eachPixel(func(x, y int) color.NRGBA { return lossyPixel(&img.YCbCr, x, y, img.A[img.AOffset(x, y)]) }), nil
	}
	return pixelsOf(img), nil
}

// lossyPixel converts as libwebp does: chroma is interpolated between its four
// nearest samples, and luma runs from 16 to 235, not over JPEG's full range.
func lossyPixel(img *image.YCbCr, x, y int, alpha uint8) color.NRGBA {
	neighbour := func(i, size int) int { return max(0, min(i/2-1+2*(i%2), (size-1)/2)) }
	nearX, farX := x/2, neighbour(x, img.Rect.Dx())
	nearRow, farRow := y/2*img.CStride, neighbour(y, img.Rect.Dy())*img.CStride
	chroma := func(plane []uint8) int {
		near, far := int(plane[nearRow+nearX]), int(plane[farRow+farX])
		return (9*near + 3*int(plane[nearRow+farX]) + 3*int(plane[farRow+nearX]) + far + 8) >> 4
	}
	luma, u, v := int(img.Y[y*img.YStride+x])*19077>>8, chroma(img.Cb), chroma(img.Cr)
	channel := func(fixed int) uint8 { return uint8(max(0, min(fixed>>6, 255))) }
	return color.NRGBA{
		R: channel(luma + v*26149>>8 - 14234),
		G: channel(luma - u*6419>>8 - v*13320>>8 + 8708),
		B: channel(luma + u*33050>>8 - 17685),
		A: alpha,
	}
}
