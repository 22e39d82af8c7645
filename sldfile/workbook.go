package sldfile

import (
	"bytes"
	"errors"
	"strings"
)

// Workbooks gives the XLSX files that are embedded in a document. A design table is one.
func (f *File) Workbooks() (workbooks [][]byte, err error) {
	room := MaxOtherBytes
	add := func(from container, name string) error {
		data, err := from.read(name, room)
		if err == nil {
			workbooks, room = append(workbooks, data), room-len(data)
		}
		return err
	}
	// Until 2014 each embedded object is a folder of the file.
	for _, name := range f.streams.names() {
		if strings.HasPrefix(name, "Embedding ") && strings.HasSuffix(name, "/Package") {
			if err := add(f.streams, name); err != nil {
				return nil, err
			}
		}
	}
	// Since then each is a compound file within one stream, after its length.
	items, err := f.optional("Contents/OleItems", MaxBulkBytes)
	for err == nil {
		at := bytes.Index(items, []byte(compoundMark))
		if at < 4 {
			break
		}
		in := cursor{data: items[at-4:]}
		var object *compound
		if object, err = openCompound(bytes.NewReader(in.take(in.uint32()))); err == nil {
			if err = add(object, "Package"); errors.Is(err, ErrAbsent) {
				err = nil
			}
		}
		items = in.data
	}
	return workbooks, err
}
