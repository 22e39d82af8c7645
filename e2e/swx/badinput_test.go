package swx

import (
	"fmt"
	"slices"
	"testing"

	. "deskhand/e2e/harness"
	sw "deskhand/sldfile/sldtest"
)

func TestABadFileIsNamedWithItsCause(t *testing.T) {
	good := sw.New("good.SLDPRT").With(sw.Properties{"Description": "fine"})
	u := project(t, good)
	whole := good.Bytes()
	for name, c := range map[string]struct {
		content     []byte
		code, cause string
	}{
		"empty.SLDPRT":   {nil, "file_unreadable", "empty"},
		"cut.SLDPRT":     {whole[:len(whole)/2], "file_unreadable", "truncated"},
		"cut2013.SLDPRT": {[]byte("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1 and no more"), "file_unreadable", "truncated"},
		"text.SLDPRT":    {[]byte("solid cube"), "file_unreadable", "not a SOLIDWORKS file"},
		"lfs.SLDPRT":     {[]byte("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"), "git_lfs_pointer", "Git LFS"},
		"renamed.SLDPRT": {sw.New("x.SLDASM").Bytes(), "wrong_extension", "assembly"},
	} {
		u.Write(name, c.content)
		for _, verb := range []string{"bom", "document_info", "props_get", "preview", "references"} {
			u.Call(verb, Args{"filePath": name}).Refused(c.code, name, c.cause)
		}
		u.Call("pack_and_go", Args{"filePath": name, "outputPath": "pack"}).Refused(c.code, name, c.cause)

		save(u, ".", sw.New("top.SLDASM", sw.New(name), good))
		reply := bomOf(u, "top.SLDASM", nil).Has("totalInstances", 2).Has("parts.0.status", "unreadable").Has("parts.1.description", "fine")
		Contains(t, warnings(reply), name, c.cause)
	}
	u.Write("notes.txt", []byte("hello"))
	bomOf(u, "notes.txt", nil).Refused("unsupported_file", "notes.txt", "extension")
	bomOf(u, "nowhere/x.SLDASM", nil).Refused("file_not_found", "x.SLDASM")
	if slices.Contains(u.List("."), "pack") {
		t.Error("a refused pack left a folder")
	}
}

func TestACircularReference(t *testing.T) {
	a := sw.New("a.SLDASM")
	b := sw.New("b.SLDASM", a)
	u := project(t, b, sw.New("a.SLDASM", sw.New("b.SLDASM")))
	bomOf(u, "a.SLDASM", nil).Refused("circular_reference", "a.SLDASM > b.SLDASM > a.SLDASM")
	u.Call("references", Args{"filePath": "a.SLDASM"}).Has("complete", true)
	u.Call("where_used", Args{"filePath": "a.SLDASM"}).Has("usedBy.0.filePath", u.Path("b.SLDASM"))

	inner := sw.New("inner.SLDASM")
	save(u, ".", sw.New("within.SLDASM", inner.Add(sw.Component{Of: inner})))
	bomOf(u, "within.SLDASM", nil).Refused("circular_reference", "inner.SLDASM")
	u.Call("references", Args{"filePath": "within.SLDASM"}).Refused("file_unreadable", "within.SLDASM")
}

// nest gives an assembly of that many levels, each holding the one below several times.
func nest(levels, each int) *sw.Document {
	d := sw.New("part.SLDPRT")
	for level := range levels {
		d = sw.New(fmt.Sprintf("level%d.SLDASM", level+1), slices.Repeat([]*sw.Document{d}, each)...)
	}
	return d
}

func TestLimitsOnStructure(t *testing.T) {
	u := project(t, nest(6, 10), nest(60, 10), nest(101, 1))
	bomOf(u, "level6.SLDASM", nil).Has("totalInstances", 1_000_000)
	bomOf(u, "level60.SLDASM", nil).Refused("limit_exceeded", "instances")
	bomOf(u, "level101.SLDASM", nil).Refused("limit_exceeded", "100 levels")
}
