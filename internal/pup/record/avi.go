package record

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image/jpeg"
	"io"
	"slices"
	"time"
)

const (
	frameRate = 25
	// headerSize is everything before the first frame, which is written last.
	headerSize = 224
	// largestAVI is where many players stop reading.
	largestAVI = 1<<31 - 1<<26
)

var errFull = errors.New("the video has reached the largest size of an AVI")

// aviWriter writes Motion JPEG at a fixed rate. A page sends a picture only when it changes, and
// an empty frame tells the player to keep the last, so still time costs almost nothing.
type aviWriter struct {
	file          io.WriterAt
	end           int64
	index         []byte
	frames        int
	width, height int
	held          []byte // the newest picture, until its time is over
	last          []byte
}

// add shows a picture from the given time on.
func (a *aviWriter) add(picture []byte, at time.Duration) error {
	if a.end == 0 {
		config, err := jpeg.DecodeConfig(bytes.NewReader(picture))
		if err != nil {
			return err
		}
		a.width, a.height, a.end, at = config.Width, config.Height, headerSize, 0
	}
	if a.end > largestAVI {
		return errFull
	}
	err := a.fill(frameAt(at))
	a.held, a.last = picture, picture
	return err
}

func frameAt(at time.Duration) int { return int(at * frameRate / time.Second) }

// fill writes frames until there are count of them.
func (a *aviWriter) fill(count int) error {
	for ; a.frames < count; a.frames++ {
		const keyFrame = 0x10
		flags := 0
		if a.held != nil {
			flags = keyFrame
		}
		a.index = append(append(a.index, "00dc"...), words(flags, int(a.end)-headerSize+4, len(a.held))...)
		if err := a.append(chunk("00dc", a.held)); err != nil {
			return err
		}
		a.held = nil
	}
	return nil
}

func (a *aviWriter) append(data []byte) error {
	n, err := a.file.WriteAt(data, a.end)
	a.end += int64(n)
	return err
}

// finish completes a video of the given length.
func (a *aviWriter) finish(length time.Duration) error {
	if err := a.fill(frameAt(length)); err != nil {
		return err
	}
	a.held = a.last // some players end at the last real picture
	if err := a.fill(a.frames + 1); err != nil {
		return err
	}
	frameBytes := int(a.end) - headerSize
	if err := a.append(chunk("idx1", a.index)); err != nil {
		return err
	}
	const hasIndex, onePlaneOf24Bits = 0x10, 24<<16 | 1
	main := words(1e6/frameRate, 0, 0, hasIndex, a.frames, 0, 1, 0, a.width, a.height, 0, 0, 0, 0)
	stream := append([]byte("vidsMJPG"), words(0, 0, 0, 1, frameRate, 0, a.frames, 0, -1, 0, 0, a.height<<16|a.width)...)
	format := slices.Concat(words(40, a.width, a.height, onePlaneOf24Bits), []byte("MJPG"), words(a.width*a.height*3, 0, 0, 0, 0))
	header := slices.Concat(
		[]byte("RIFF"), words(int(a.end)-8), []byte("AVI "),
		chunk("LIST", []byte("hdrl"), chunk("avih", main), chunk("LIST", []byte("strl"), chunk("strh", stream), chunk("strf", format))),
		[]byte("LIST"), words(frameBytes+4), []byte("movi"))
	_, err := a.file.WriteAt(header, 0)
	return err
}

// chunk returns a RIFF chunk, padded to an even length.
func chunk(kind string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat([]byte(kind), words(len(body)), body, make([]byte, len(body)%2))
}

func words(values ...int) []byte {
	var encoded []byte
	for _, value := range values {
		encoded = binary.LittleEndian.AppendUint32(encoded, uint32(value))
	}
	return encoded
}
