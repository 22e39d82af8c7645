package sldfile

import (
	"strings"
	"unicode/utf16"
)

// cursor reads a binary stream. Past its end it gives zeros, and err tells of it afterwards.
type cursor struct {
	data   []byte
	failed bool
}

// stringMark starts each string that MFC has serialized.
const stringMark = "\xFF\xFE\xFF"

func (c *cursor) err() error {
	if c.failed {
		return damaged("a record is cut short")
	}
	return nil
}

func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.data) {
		c.data, c.failed = nil, true
		return nil
	}
	taken := c.data[:n]
	c.data = c.data[n:]
	return taken
}

func (c *cursor) unsigned(size int) uint64 {
	var padded [8]byte
	copy(padded[:], c.take(size))
	return little.Uint64(padded[:])
}

func (c *cursor) byte() int   { return int(c.unsigned(1)) }
func (c *cursor) uint16() int { return int(c.unsigned(2)) }
func (c *cursor) uint32() int { return int(c.unsigned(4)) }

// skip passes over text if that comes next.
func (c *cursor) skip(text string) bool {
	if len(c.data) < len(text) || string(c.data[:len(text)]) != text {
		return false
	}
	c.take(len(text))
	return true
}

func (c *cursor) string() string {
	if !c.skip(stringMark) {
		c.take(-1)
	}
	units := c.byte()
	if units == 0xFF {
		units = c.uint16()
	}
	return fromUTF16(c.take(2 * units))
}

func fromUTF16(data []byte) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = little.Uint16(data[2*i:])
	}
	return strings.TrimRight(string(utf16.Decode(units)), "\x00")
}
