package sldfile

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zlib"
	"github.com/richardlehane/mscfb"
)

// compound is the container of 2014 and earlier: Microsoft's Compound File Binary format.
type compound struct {
	order   []string
	entries []*mscfb.File
}

const compoundMark = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"

// zippedSuffix marks a stream that is compressed. Without it, names match the newer container's.
const zippedSuffix = "__ZLB"

func openCompound(r io.ReaderAt) (c *compound, err error) {
	defer damagedOnPanic(&err)
	reader, err := mscfb.New(r)
	if err != nil {
		return nil, damaged("%v", err)
	}
	c = &compound{}
	for _, entry := range reader.File {
		if !entry.FileInfo().IsDir() {
			name := strings.Join(append(slices.Clone(entry.Path), entry.Name), "/")
			c.order, c.entries = append(c.order, strings.TrimSuffix(name, zippedSuffix)), append(c.entries, entry)
		}
	}
	return c, nil
}

func (c *compound) names() []string { return c.order }

func (c *compound) read(name string, limit int) (data []byte, err error) {
	defer damagedOnPanic(&err)
	at := slices.Index(c.order, name)
	if at < 0 {
		return nil, ErrAbsent
	}
	entry := c.entries[at]
	if entry.Size > int64(limit) {
		return nil, tooLarge(limit)
	}
	if entry.Size <= 0 {
		return nil, nil
	}
	if _, err = entry.Seek(0, io.SeekStart); err == nil {
		data, err = io.ReadAll(entry)
	}
	if err != nil {
		return nil, damaged("%v", err)
	}
	if strings.HasSuffix(entry.Name, zippedSuffix) {
		return unzipBlocks(data, limit)
	}
	return data, nil
}

// blockInflaters are kept, since a part has many small packets and an inflater is large.
var blockInflaters sync.Pool

// unzipBlocks joins the zlib blocks that follow a 16-byte signature.
func unzipBlocks(stream []byte, limit int) ([]byte, error) {
	in := cursor{data: stream}
	in.take(16)
	var joined []byte
	inflater, _ := blockInflaters.Get().(io.ReadCloser)
	for len(in.data) > 0 {
		size, block := in.uint32(), in.take(in.uint32())
		if size == 0 {
			break
		}
		if size > limit-len(joined) {
			return nil, tooLarge(limit)
		}
		var err error
		if inflater == nil {
			inflater, err = zlib.NewReader(bytes.NewReader(block))
		} else {
			err = inflater.(zlib.Resetter).Reset(bytes.NewReader(block), nil)
		}
		if err != nil || size > bestDeflateRatio*len(block) {
			return nil, damaged("a compressed block is wrong")
		}
		// Asking for one byte more reaches the block's checksum.
		joined = slices.Grow(joined, size+1)
		if n, err := io.ReadFull(inflater, joined[len(joined):][:size+1]); n != size || !errors.Is(err, io.ErrUnexpectedEOF) ||
			inflater.Close() != nil {
			return nil, damaged("a compressed block is wrong")
		}
		joined = joined[:len(joined)+size]
	}
	if inflater != nil {
		blockInflaters.Put(inflater)
	}
	return joined, in.err()
}

// damagedOnPanic covers the library, which indexes by numbers that it has read.
func damagedOnPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged("%v", cause)
	}
}
