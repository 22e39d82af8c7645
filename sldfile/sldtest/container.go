package sldtest

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"slices"
	"sync"
	"unicode/utf16"
)

var deflaters = sync.Pool{New: func() any {
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed)
	return deflater
}}

// Pack writes streams as a file, with the false records that real files have as filler.
func Pack(streams map[string][]byte) []byte {
	const method, decoy = "\x14\x00\x06\x00\x08\x00", "fill\x00\x00\x00\x00\x01\x00\x01\x00\x2E\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	body, directory := record("head"+method+"filler"), []byte{}
	deflater, _ := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(deflater)
	for _, name := range slices.Sorted(maps.Keys(streams)) {
		var packed bytes.Buffer
		deflater.Reset(&packed)
		_, _ = deflater.Write(streams[name]) // a buffer takes all
		_ = deflater.Close()
		swapped := []byte(name)
		for i, b := range swapped {
			swapped[i] = b<<4 | b>>4
		}
		sizes := record(method, 0, crc32.ChecksumIEEE(streams[name]), packed.Len(), len(streams[name]), uint16(len(name)), uint16(0))
		directory = append(directory, record("dir_\x00\x00", sizes, make([]byte, 10), len(body), swapped)...)
		body = append(body, record("file", sizes, swapped, packed.Bytes())...)
	}
	directory = append(directory, record("dir_\x00\x00"+method, make([]byte, 40))...)
	count := uint16(len(streams))
	return record("test\x00\x00\x00\x04", body, directory, "end_", 0, count, count, len(directory), len(body), uint16(0), decoy)
}

// mfcString is a string as the binary streams hold one.
type mfcString string

// record joins fields in little-endian order. An int takes four bytes.
func record(fields ...any) []byte {
	var out []byte
	for _, field := range fields {
		switch value := field.(type) {
		case string:
			field = []byte(value)
		case int:
			field = uint32(value)
		case mfcString:
			units := utf16.Encode([]rune(string(value)))
			field = record("\xFF\xFE\xFF", uint8(len(units)), units)
			if len(units) >= 0xFF {
				field = record("\xFF\xFE\xFF\xFF", uint16(len(units)), units)
			}
		}
		var err error
		if out, err = binary.Append(out, binary.LittleEndian, field); err != nil {
			panic(err)
		}
	}
	return out
}
