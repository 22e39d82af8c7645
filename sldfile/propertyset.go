package sldfile

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/htmlindex"
)

// The first bytes of the GUIDs of the two sections of an OLE property set that matter here.
const (
	userSection    = "\x05\xD5\xCD\xD5"
	summarySection = "\xE0\x85\x9F\xF2"
)

const (
	namesID       = 0
	codePageID    = 1
	utf16CodePage = 1200
)

func parseUserPropertySet(data []byte) ([]storedProperty, error) {
	return parsePropertySet(data, userSection)
}

// parsePropertySet reads one section of a stream in the format of [MS-OLEPS].
func parsePropertySet(data []byte, guid string) ([]storedProperty, error) {
	if len(data) == 0 {
		return nil, nil
	}
	header := cursor{data: data}
	header.take(24)
	for count := header.uint32(); count > 0 && !header.failed; count-- {
		if id, offset := header.take(16), header.uint32(); bytes.HasPrefix(id, []byte(guid)) {
			section := cursor{data: data}
			section.take(offset)
			return parseSection(section.data)
		}
	}
	return nil, header.err()
}

func parseSection(section []byte) ([]storedProperty, error) {
	index := cursor{data: section}
	index.uint32() // its size
	var ids []int
	values := map[int]*cursor{}
	for count := index.uint32(); count > 0 && !index.failed; count-- {
		id, value := index.uint32(), &cursor{data: section}
		value.take(index.uint32())
		ids, values[id] = append(ids, id), value
	}
	codePage := 65001
	if value := values[codePageID]; value != nil {
		value.take(4)
		codePage = value.uint16()
	}
	names := map[int]string{}
	if table := values[namesID]; table != nil {
		for count := table.uint32(); count > 0 && !table.failed; count-- {
			id, length := table.uint32(), table.uint32()
			if codePage == utf16CodePage {
				length = (2*length + 3) &^ 3
			}
			names[id] = decodeText(table.take(length), codePage)
		}
	}
	var stored []storedProperty
	budget := 4 * len(section) // honest values do not overlap, though they grow as UTF-8
	for _, id := range ids {
		if id != namesID && id != codePageID {
			value := readValue(values[id], codePage)
			if budget -= len(value); budget < 0 {
				return nil, damaged("its properties overlap")
			}
			stored = append(stored, storedProperty{id, names[id], value})
		}
		index.failed = index.failed || values[id].failed
	}
	return stored, index.err()
}

// readValue gives any value as text, and "" for a type that no custom property has.
func readValue(c *cursor, codePage int) string {
	const int16Type, int32Type, floatType, boolType, textType, wideTextType, timeType = 2, 3, 5, 11, 30, 31, 64
	switch c.uint32() & 0xFFFF {
	case int16Type:
		return strconv.Itoa(int(int16(c.uint16())))
	case int32Type:
		return strconv.Itoa(int(int32(c.uint32())))
	case floatType:
		return strconv.FormatFloat(math.Float64frombits(c.unsigned(8)), 'f', -1, 64)
	case boolType:
		if c.uint16() != 0 {
			return "Yes"
		}
		return "No"
	case textType:
		return decodeText(c.take(c.uint32()), codePage)
	case wideTextType:
		return fromUTF16(c.take(2 * c.uint32()))
	case timeType:
		const secondsFrom1601To1970 = 11644473600
		if ticks := c.unsigned(8); ticks != 0 {
			return time.Unix(int64(ticks/1e7)-secondsFrom1601To1970, 0).UTC().Format(time.RFC3339)
		}
	}
	return ""
}

func decodeText(data []byte, codePage int) string {
	label := "windows-" + strconv.Itoa(codePage)
	switch codePage {
	case utf16CodePage:
		return fromUTF16(data)
	case 932:
		label = "shift_jis"
	case 936:
		label = "gbk"
	case 949:
		label = "euc-kr"
	case 950:
		label = "big5"
	}
	if legacy, err := htmlindex.Get(label); err == nil {
		data, _ = legacy.NewDecoder().Bytes(data) // it substitutes, and never fails
	}
	text, _, _ := strings.Cut(string(data), "\x00")
	return text
}
