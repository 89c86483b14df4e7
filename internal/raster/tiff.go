package raster

import (
	"encoding/binary"
	"image"
	"io"
)

// tiffSize also reads the variants that the decoder refuses, such as those of floats.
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
