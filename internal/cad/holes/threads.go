package holes

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/report"
	"deskhand/sldfile"
)

// plainClasses make a bore with no thread of its own. An imported or derived body may have had one that did not come with it.
var plainClasses = []string{"moICE_c", "moCut_c", "moExtrusion_c", "moRevCut_c", "moRevolution_c", "moSketchHole", "moSMBaseFlange_c"}

// describe gives holes their features and threads.
func describe(all []Hole, features []sldfile.Feature) {
	byID, hasModelledThread := map[int]sldfile.Feature{}, false
	var threads []cosmeticThread
	for _, f := range features {
		if byID[f.ID] = f; f.Suppressed != nil && *f.Suppressed {
			continue
		}
		if hasModelledThread = hasModelledThread || f.Class == "moSweepThread_c"; f.Thread != nil {
			threads = append(threads, cosmeticThreadOf(f))
		}
	}
	delete(byID, 0)
	depths := map[int]*float64{}
	for i := range all {
		hole, seed := &all[i], byID[all[i].seed]
		if maker, known := byID[hole.maker]; known {
			hole.Feature, hole.Callout = &maker.Name, (*report.Callout)(seed.Hole)
		}
		noted := slices.IndexFunc(threads, hole.has)
		if noted >= 0 {
			hole.Thread, hole.ThreadDepthMm, depths[hole.seed] = &threads[noted].name, threads[noted].depth, threads[noted].depth
		}
		if seed.Tapped {
			hole.Thread = new(threadOf(seed.Hole))
		}
		isPlain := seed.Hole != nil || slices.Contains(plainClasses, seed.Class) && !slices.ContainsFunc(threads, hole.mayHave)
		hole.ThreadKnown = hole.Thread != nil || isPlain && !hasModelledThread
	}
	for i, hole := range all { // a copy of a tapped hole has no cosmetic thread of its own
		if hole.Thread != nil && hole.maker != hole.seed {
			all[i].ThreadDepthMm = cmp.Or(hole.ThreadDepthMm, depths[hole.seed])
		}
	}
}

// threadOf adds to the size where that alone would call for the wrong tap, as with an insert or a tapered pipe thread.
func threadOf(callout *sldfile.HoleCallout) string {
	switch {
	case strings.HasPrefix(callout.Standard, "Helicoil"):
		return callout.Size + " for a Helicoil, " + callout.Type
	case !strings.ContainsAny(callout.Size, "M-"):
		return callout.Size + " " + callout.Type
	}
	return callout.Size
}

// cosmeticThread is in millimetres. Its diameter is that of its edge, or 0 if that is not known.
type cosmeticThread struct {
	name         string
	center, axis mesh.Vector
	diameter     float64
	depth        *float64
}

func cosmeticThreadOf(f sldfile.Feature) cosmeticThread {
	t := cosmeticThread{
		center: vectorOf(f.Thread.Center).Scale(1000), axis: vectorOf(f.Thread.Axis), diameter: 2000 * f.Thread.Radius,
	}
	unnamed := "of no stated size"
	for _, d := range f.Dimensions {
		switch mm := mesh.Round(1000*d.Value, 4); {
		case d.Quantity != sldfile.Length:
		case d.Name == "D1":
			t.depth = &mm
		case d.Name == "D2" && mm > t.diameter:
			unnamed = fmt.Sprintf("Ø%g", mm)
		}
	}
	t.name = cmp.Or(f.Thread.Name, unnamed)
	return t
}

func vectorOf(v [3]float64) mesh.Vector { return mesh.Vector{X: v[0], Y: v[1], Z: v[2]} }

// mayHave allows for a thread that was copied with its hole, or whose record is of an earlier place.
func (h Hole) mayHave(t cosmeticThread) bool {
	return t.diameter == 0 || math.Abs(t.diameter-h.DiameterMm) < near
}

// has requires the thread's edge to lie on the narrowest bore.
func (h Hole) has(t cosmeticThread) bool {
	axis, fromMouth := vectorOf(h.Axis), t.center.Sub(vectorOf(h.PositionMm))
	depth := fromMouth.Dot(axis)
	return math.Abs(t.diameter-h.DiameterMm) < near && t.axis.Cross(axis).Length() < 1e-4 && fromMouth.Cross(axis).Length() < 10*near &&
		depth > -10*near && depth < h.DepthMm+10*near
}
