package raster

import (
	"encoding/binary"
	"image"
	"io"
)

// The decoders give no size for a variant that they cannot decode, such as an
// arithmetic-coded JPEG or a TIFF of floats. These functions do.

func jpegSize(content []byte) (image.Point, error) {
	const startOfScan = 0xda
	for rest := content[2:]; len(rest) >= 9; {
		marker := rest[1]
		isFrame := marker&0xf0 == 0xc0 && marker != 0xc4 && marker != 0xc8 && marker != 0xcc
		switch {
		case rest[0] != 0xff || marker == 0xff || marker <= 1 || 0xd0 <= marker && marker <= 0xd9:
			rest = rest[1:] // padding, or a marker that has no segment
		case isFrame:
			return image.Pt(int(binary.BigEndian.Uint16(rest[7:])), int(binary.BigEndian.Uint16(rest[5:]))), nil
		case marker == startOfScan:
			rest = nil
		default:
			rest = rest[min(len(rest), 2+int(binary.BigEndian.Uint16(rest[2:]))):]
		}
	}
	return image.Point{}, io.ErrUnexpectedEOF
}

func tiffSize(content []byte) (size image.Point, err error) {
	const entrySize, widthTag, heightTag, shortType = 12, 256, 257, 3
	var order binary.ByteOrder = binary.LittleEndian
	if content[0] == 'M' {
		order = binary.BigEndian
	}
	if len(content) < 8 || int(order.Uint32(content[4:]))+2 > len(content) {
		return size, io.ErrUnexpectedEOF
	}
	directory := content[order.Uint32(content[4:]):]
	entries := directory[2:]
	for range order.Uint16(directory) {
		if len(entries) < entrySize {
			return size, io.ErrUnexpectedEOF
		}
		value := int(order.Uint32(entries[8:]))
		if order.Uint16(entries[2:]) == shortType {
			value = int(order.Uint16(entries[8:]))
		}
		// The larger of repeated tags is the one that the limit must hold for.
		switch order.Uint16(entries) {
		case widthTag:
			size.X = max(size.X, value)
		case heightTag:
			size.Y = max(size.Y, value)
		}
		entries = entries[entrySize:]
	}
	return size, nil
}
