package live

import (
	"fmt"
	"math"
	"slices"

	"deskhand/internal/swx/script"
	"deskhand/internal/swx/sldworks"
)

// slack is how far, in millimetres, a description may be off.
const slack = 0.01

// least keeps the things whose score is the lowest.
func least[T any](things []T, score func(T) float64) []T {
	lowest := math.Inf(1)
	for _, thing := range things {
		lowest = min(lowest, score(thing))
	}
	return keep(things, func(thing T) bool { return score(thing) < lowest+slack/10 })
}

func keep[T any](things []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(things, func(thing T) bool { return !wanted(thing) })
}

type flatFace struct {
	sldworks.Face
	low, high sldworks.Vector
	at        float64
}

// chooseFaces returns faces that all lie in one plane.
func chooseFaces(bodies []sldworks.Body, d script.Faces) ([]sldworks.Face, error) {
	normal, axis := sldworks.Vector(d.Normal.Vector()), d.Normal.Index
	var faces []flatFace
	var levels []float64
	for _, body := range bodies {
		for _, f := range body.Faces() {
			if near(f.Normal().Dot(normal), 1) {
				low, high := f.Box()
				faces = append(faces, flatFace{f, low, high, (low[axis] + high[axis]) / 2})
				levels = append(levels, tidy(faces[len(faces)-1].at))
			}
		}
	}
	if d.At != nil {
		faces = keep(faces, func(f flatFace) bool { return math.Abs(f.at-*d.At) < slack })
	}
	if d.Near != nil {
		faces = least(faces, func(f flatFace) float64 {
			var gap sldworks.Vector
			for i, p := range d.Near {
				gap[i] = max(f.low[i]-p, 0, p-f.high[i])
			}
			return gap.Length()
		})
	}
	if d.Size != 0 {
		faces = least(faces, func(f flatFace) float64 { return -float64(d.Size) * f.Area() })
	}
	var chosen []sldworks.Face
	for _, f := range least(faces, func(f flatFace) float64 { return -f.at * normal[axis] }) {
		chosen = append(chosen, f.Face)
	}
	if chosen == nil {
		slices.Sort(levels)
		return nil, fmt.Errorf("no flat face matches %s; those facing that way are at %v", d.Text, slices.Compact(levels))
	}
	return chosen, nil
}

type curvedEdge struct {
	sldworks.Edge
	sldworks.Curve
}

func chooseEdges(bodies []sldworks.Body, d script.Edges) (chosen []sldworks.Edge, err error) {
	var all []sldworks.Edge
	if d.Face == nil {
		for _, body := range bodies {
			all = append(all, body.Edges()...)
		}
	} else {
		faces, err := chooseFaces(bodies, *d.Face)
		if err != nil {
			return nil, err
		}
		for _, f := range faces {
			all = append(all, f.Edges()...)
		}
	}
	var edges []curvedEdge
	for _, e := range all {
		if c := e.Curve(); matches(c, d) {
			edges = append(edges, curvedEdge{e, c})
		}
	}
	if d.Near != nil {
		edges = least(edges, func(e curvedEdge) float64 { return distance(e.Curve, *d.Near) })
	}
	for _, e := range edges {
		chosen = append(chosen, e.Edge)
	}
	if len(chosen) == 0 || d.Count != 0 && d.Count != len(chosen) {
		return nil, fmt.Errorf("%d of %d edges match %s", len(chosen), len(all), d.Text)
	}
	return chosen, nil
}

func matches(c sldworks.Curve, d script.Edges) bool {
	run := c.To.Minus(c.From)
	return (d.Parallel == nil || c.Straight && near(math.Abs(run[d.Parallel.Index]), run.Length())) &&
		(d.Length == 0 || c.Straight && math.Abs(run.Length()-d.Length) < slack) &&
		(d.Diameter == 0 || math.Abs(2*c.Radius-d.Diameter) < slack)
}

// distance is to a whole circle's centre, and to the chord of any other edge.
func distance(c sldworks.Curve, p sldworks.Vector) float64 {
	run := c.To.Minus(c.From)
	if run.Length() < slack/10 {
		if c.Radius > 0 {
			return p.Minus(c.Centre).Length()
		}
		return p.Minus(c.From).Length()
	}
	t := min(max(p.Minus(c.From).Dot(run)/run.Dot(run), 0), 1)
	return p.Minus(c.From.Plus(run.Times(t))).Length()
}
