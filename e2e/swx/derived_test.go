package swx

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"

	. "deskhand/e2e/harness"
	sw "deskhand/sldfile/sldtest"
)

func TestAStaleDerivedPartIsNeverComplete(t *testing.T) {
	u := project(t, sw.New("top.SLDASM", sw.New("1690-20-8312.SLDPRT")))
	const stale = "may be out of date: it derives from 1690-20-8300 Geometry.SLDPRT"
	part := corpusFile(t, packAndGo+"1690-20-8312.SLDPRT")
	for _, name := range []string{"stale.step", "stale.stl", "stale.dxf"} {
		reply := u.Call("export", with(part, Args{"outputPath": name})).Has("complete", false)
		Contains(t, fmt.Sprint(reply.Get("omitted")), stale)
	}
	shop := u.Call("release", with(part, Args{"outputPath": "shop"})).Has("complete", false).
		Has("files", []string{"BOM.xlsx", "review.html", "manifest.json"})
	Contains(t, fmt.Sprint(shop.Get("leftOut")), stale)
	overlaps := u.Call("interference", Args{"filePath": "top.SLDASM", "searchPaths": []string{Shared(t, "corpus", packAndGo)}})
	Contains(t, fmt.Sprint(overlaps.Has("count", nil).Get("unchecked")), stale)

	var current struct{ Warnings []string }
	u.Call("export", with(corpusFile(t, packAndGo+"1690-20-8311.SLDPRT"), Args{"outputPath": "current.step"})).Has("complete", true).
		Into(&current)
	Equal(t, "warnings about a part that is up to date", current.Warnings, nil)
}

// derive writes a part that took a body from its master, by a feature of that kind, when the master had the stamp seen.
// The masters here all have 100 now.
func derive(u *User, part *sw.Document, kind string, taken sw.Solid, seen uint32, more string) {
	const id = 30
	le := binary.LittleEndian
	record := slices.Concat([]byte(more), le.AppendUint32(nil, seen), []byte{1, 0}, make([]byte, 25),
		le.AppendUint64(nil, math.Float64bits(1)), make([]byte, 11), le.AppendUint32(nil, id), make([]byte, 30), sw.Partition(sw.Transmit(taken)))
	part.Streams = map[string][]byte{"Contents/Config-0-ResolvedFeatures": record}
	name := part.Path[len(sw.Home):]
	rewrite(u, u.Write(name, part.Bytes()), name, func(_ string, data []byte) []byte {
		return bytes.Replace(data, []byte(`swFeatureType="Stock"`),
			fmt.Appendf(nil, `swFeatureType="%s" swConfigurationName="Default" swID="%d"`, kind, id), 1)
	})
}

func TestAMastersBodiesSettleWhetherAPartIsStale(t *testing.T) {
	plate := func(holeAt float64) sw.Solid {
		return sw.Extruded(0, 3, sw.Polygon(sw.Loop{{X: -20, Y: -9}, {X: 20, Y: -9}, {X: 20, Y: 9}, {X: -20, Y: 9}}), sw.Round(holeAt, 0, 4))
	}
	const sure, maybe, sketches = "is out of date", "may be out of date", "moDerivedFeatRef_w"
	for name, c := range map[string]struct {
		kind, more string
		seen       uint32
		now        []sw.Solid
		want       string
	}{
		"untouched":                  {"Stock", sketches, 100, []sw.Solid{plate(5)}, ""},
		"only saved again":           {"Stock", "", 98, []sw.Solid{plate(5)}, ""},
		"a sketch may have moved":    {"Stock", sketches, 98, []sw.Solid{plate(5)}, maybe},
		"a hole moved":               {"Stock", "", 98, []sw.Solid{plate(-5)}, sure},
		"changed as often elsewhere": {"Stock", "", 100, []sw.Solid{plate(6)}, sure},
		"a new body":                 {"Stock", "", 98, []sw.Solid{plate(5), sw.Block(1, 1, 1)}, maybe},
		"a mirror image":             {"MirrorStock", "", 100, []sw.Solid{plate(-5)}, ""},
		"the other hand":             {"MirrorStock", "", 98, []sw.Solid{plate(5)}, maybe},
		"another piece changed":      {"SplitBody", "", 98, []sw.Solid{plate(5), sw.Block(1, 1, 1)}, ""},
		"its own piece changed":      {"SplitBody", "", 98, []sw.Solid{plate(6)}, maybe},
		"cut only after the split":   {"SplitBody", "", 100, []sw.Solid{plate(6)}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			master := sw.New("master.SLDPRT").Holding(c.now...)
			u := project(t, master)
			derive(u, sw.New("part.SLDPRT", master).Holding(plate(5)), c.kind, plate(5), c.seen, c.more)
			reply := u.Call("export", Args{"filePath": "part.SLDPRT", "outputPath": "part.step"}).Has("complete", c.want == "")
			findings := lines(u.Call("check", nil), "findings", "rule", "message")
			if c.want == "" {
				Equal(t, "findings", len(findings), 0)
				return
			}
			Contains(t, fmt.Sprint(reply.Get("omitted")), "it "+c.want)
			Contains(t, fmt.Sprint(findings), "stale-derived-part|"+c.want+": it derives from master.SLDPRT")
		})
	}
}

func TestStalenessPassesDownAChainOfMasters(t *testing.T) {
	block := sw.Block(4, 5, 6)
	first := sw.New("first.SLDPRT").Holding(sw.Block(4, 5, 7))
	second := sw.New("second.SLDPRT", first).Holding(block)
	u := project(t)
	derive(u, second, "Stock", block, 100, "")
	derive(u, sw.New("third.SLDPRT", second).Holding(block), "Stock", block, 100, "")
	Contains(t, warnings(u.Call("export", Args{"filePath": "second.SLDPRT", "outputPath": "alone.step"}).Has("complete", true)),
		"derives from first.SLDPRT, and could not be checked")
	save(u, ".", first)
	Contains(t, warnings(u.Call("export", Args{"filePath": "third.SLDPRT", "outputPath": "third.step"}).Has("complete", false)),
		"second.SLDPRT, which is itself out of date")
}
