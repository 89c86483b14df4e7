package document

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf16"
)

const (
	compoundMagic = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	endOfChain    = 0xfffffffe // a sector number; the one above it means none
	entrySize     = 128
)

var errCompound = errors.New("it is damaged or cut short")

// A compound is a Compound File (MS-CFB), the container of XLS and MSG: a small
// file system whose streams are chains of sectors. Each sector and directory
// entry can be read once, so no cycle or sharing makes it larger than it is.
type compound struct {
	large, small sectors
	directory    []byte
	listed       map[uint32]bool
}

// sectors is an area of sectors of one size, and the table that chains them.
type sectors struct {
	area, table []byte
	size        int
	read        map[uint32]bool
}

// A compoundEntry is the directory's record of a stream or a folder.
type compoundEntry []byte

func le16(b []byte) int    { return int(binary.LittleEndian.Uint16(b)) }
func le32(b []byte) uint32 { return binary.LittleEndian.Uint32(b) }

func fromUTF16(b []byte) string {
	units := make([]uint16, len(b)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(b[2*i:])
	}
	return string(utf16.Decode(units))
}

// openCompound returns the file and the entries of its root.
func openCompound(content []byte) (*compound, map[string]compoundEntry, error) {
	if !bytes.HasPrefix(content, []byte(compoundMagic)) {
		return nil, nil, errors.New("it is another kind of file under that name")
	}
	if len(content) < 512 {
		return nil, nil, errCompound
	}
	size := 1 << min(le16(content[30:]), 16)
	if size != 512 && size != 4096 || len(content) < size {
		return nil, nil, errCompound
	}
	c := &compound{
		large:  sectors{area: content[size:], size: size, read: map[uint32]bool{}},
		small:  sectors{size: 64, read: map[uint32]bool{}},
		listed: map[uint32]bool{},
	}
	// The header lists the first sectors of the table, and ends each further
	// piece of that list with the place of the next.
	list, next := content[76:512], le32(content[68:])
	for range le32(content[44:]) {
		if len(list) == 0 {
			piece := c.large.take(next)
			if len(piece) < size {
				return nil, nil, errCompound
			}
			list, next = piece[:size-4], le32(piece[size-4:])
		}
		piece := c.large.take(le32(list))
		if piece == nil {
			return nil, nil, errCompound
		}
		c.large.table, list = append(c.large.table, piece...), list[4:]
	}
	if c.directory = c.large.chain(le32(content[48:])); len(c.directory) < entrySize {
		return nil, nil, errCompound
	}
	c.small.table, c.small.area = c.large.chain(le32(content[60:])), c.large.chain(le32(c.directory[116:]))
	root, err := c.list(c.directory[:entrySize])
	return c, root, err
}

// take returns a sector, or nil if there is none or it was read before.
func (s *sectors) take(n uint32) []byte {
	start := int(n) * s.size
	if start >= len(s.area) || s.read[n] {
		return nil
	}
	s.read[n] = true
	return s.area[start:min(start+s.size, len(s.area))]
}

// chain returns the sectors from n on, as far as they are sound.
func (s *sectors) chain(n uint32) []byte {
	var content []byte
	for n < endOfChain {
		sector := s.take(n)
		if content = append(content, sector...); len(sector) < s.size || int(n) >= len(s.table)/4 {
			break
		}
		n = le32(s.table[4*int(n):])
	}
	return content
}

// list returns the entries of a folder by their names in upper case.
func (c *compound) list(folder compoundEntry) (map[string]compoundEntry, error) {
	entries := map[string]compoundEntry{}
	for pending := []uint32{le32(folder[76:])}; len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		if n >= endOfChain {
			continue
		}
		if int(n) >= len(c.directory)/entrySize || c.listed[n] {
			return nil, errCompound
		}
		c.listed[n] = true
		entry := c.directory[int(n)*entrySize:][:entrySize]
		name, _, _ := strings.Cut(fromUTF16(entry[:min(le16(entry[64:]), 64)]), "\x00")
		entries[strings.ToUpper(name)] = entry
		pending = append(pending, le32(entry[68:]), le32(entry[72:]))
	}
	return entries, nil
}

// stream returns the content of an entry.
func (c *compound) stream(entry compoundEntry) ([]byte, error) {
	const smallBelow = 4096
	size, source := int(le32(entry[120:])), &c.large
	if size == 0 {
		return nil, nil
	} else if size < smallBelow {
		source = &c.small
	}
	content := source.chain(le32(entry[116:]))
	if len(content) < size {
		return nil, errCompound
	}
	return content[:size], nil
}
