package sldfile

import (
	"math"
	"slices"
)

// CosmeticThread is a thread that is only noted on a cylinder. Its feature has the depth as D1, and the other diameter as D2.
type CosmeticThread struct {
	// Name is its size in a standard, or else the text of its callout, or "".
	Name string
	// Center, Axis and Radius are those of the edge at which it starts, in metres. Radius is 0 if they were not found.
	Center, Axis [3]float64
	Radius       float64
}

// cosmeticThreadIn reads the record after a node. The edge has no fixed place in it, and is known by its unit axis.
func cosmeticThreadIn(body []byte) *CosmeticThread {
	const within, edgeBytes, numbersBefore = 4000, 7 * 8, 3 * 8
	body = body[:min(len(body), within)]
	for at := numbersBefore; at+edgeBytes <= len(body); at++ {
		number := func(i int) float64 { return math.Float64frombits(little.Uint64(body[at+8*i:])) }
		t := &CosmeticThread{Center: [3]float64{number(0), number(1), number(2)}, Axis: [3]float64{number(3), number(4), number(5)}}
		t.Radius = number(6)
		isUnit := math.Abs(t.Axis[0]*t.Axis[0]+t.Axis[1]*t.Axis[1]+t.Axis[2]*t.Axis[2]-1) < 1e-9
		isFarOff := slices.ContainsFunc(t.Center[:], func(x float64) bool { return !(math.Abs(x) < 1e3) })
		if isUnit && !isFarOff && t.Radius > 1e-5 && t.Radius < 0.9 {
			t.Name = threadName(body[at+edgeBytes:])
			return t
		}
	}
	return &CosmeticThread{}
}

// threadName chooses among the strings after the edge: standard, type, size, class and callout.
func threadName(data []byte) string {
	const size, callout = 2, 4
	var texts []string
	for at := range stringsIn(data) {
		in := cursor{data: data[at:]}
		if texts = append(texts, in.string()); len(texts) > callout {
			if texts[0] != "" && texts[size] != "" {
				return texts[size]
			}
			return texts[callout]
		}
	}
	return ""
}

// isTapped goes by the kind of hole, which stands 8 bytes before the callout. The callout's own words are translated.
func isTapped(body []byte, callout *HoleCallout) bool {
	const straightTap, pipeTap, kindAt = 3, 4, 8
	for at := range stringsIn(body) {
		in := cursor{data: body[at:]}
		if at >= kindAt && in.string() == callout.Standard && in.string() == callout.Type {
			kind := little.Uint32(body[at-kindAt:])
			return kind == straightTap || kind == pipeTap
		}
	}
	return false
}
