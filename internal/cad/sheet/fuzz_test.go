package sheet

import (
	"bytes"
	"path/filepath"
	"testing"

	"deskhand/e2e/harness"
	"deskhand/sldfile"
	"deskhand/sldfile/sldtest"
)

// FuzzSheets overwrites a few bytes of a real drawing, since whole streams are too long for the fuzzer to vary quickly.
// It fails by a panic or a hang, in reading, checking or painting.
func FuzzSheets(f *testing.F) {
	names := []string{"Contents/DisplayLists", "Contents/VBLists", "Images/Sheet_0", "SheetPreviews/SheetNames"}
	var drawings [][][]byte
	for i, path := range []string{"Casing/AMBOVENT-2-10.SLDDRW", "drawings/1690-8350.SLDDRW"} {
		file := harness.Must(sldfile.Open(filepath.Join(harness.Shared(f, "exports", "ambovent-drawings"), path)))
		drawings = append(drawings, nil)
		for _, name := range names {
			drawings[i] = append(drawings[i], harness.Must(file.Stream(name)))
		}
		file.Close()
		f.Add(uint8(i), uint8(i), uint32(7400), []byte{0, 0, 0, 0, 0, 0, 0x59, 0x40})
	}
	f.Fuzz(func(t *testing.T, drawing, stream uint8, at uint32, patch []byte) {
		streams := map[string][]byte{"_MO_VERSION_13000/History": nil}
		for i, content := range drawings[int(drawing)%len(drawings)] {
			if streams[names[i]] = content; i == int(stream)%2 {
				streams[names[i]] = bytes.Clone(content)
				copy(streams[names[i]][int(at)%len(content):], patch)
			}
		}
		data := sldtest.Pack(streams)
		sheets, _ := read(t.Context(), harness.Must(sldfile.New(bytes.NewReader(data), int64(len(data)))))
		for _, s := range sheets {
			s.Image(100, 100)
		}
	})
}
