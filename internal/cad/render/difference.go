package render

import (
	"cmp"
	"image/color"
	"math"
	"slices"
)

// Revision puts a solid on one side of a difference. Such solids are not drawn as they are. Each line of sight is followed through
// them, and shows the material that only the one side has, that only the other has, or that both have.
type Revision int8

// The revisions. An ordinary item has none.
const (
	Before Revision = 1 << iota
	After
	both = Before | After
)

// The colours of material in a difference.
var (
	Removed = color.RGBA{0xE0, 0x31, 0x31, 0xFF}
	Added   = color.RGBA{0x1F, 0xB5, 0x5A, 0xFF}
)

// hit is where a line of sight enters or leaves a solid. Its normal faces the viewer.
type hit struct {
	sample
	// next is the number of another hit on that line, counted from 1, or 0.
	next   int32
	leaves bool
}

// collect keeps a hit of the line through the sample at.
func (l *layer) collect(at int, s sample, leaves bool) {
	l.hits = append(l.hits, hit{s, l.lastHit[at], leaves})
	l.lastHit[at] = int32(len(l.hits))
}

// colorOf also knows the three materials of a difference, which are numbered after the items.
func (p *panel) colorOf(item int32) color.RGBA {
	switch Revision(max(0, int(item)-len(p.items))) {
	case Before:
		return Removed
	case After:
		return Added
	case both:
		return Subdued
	}
	return p.items[item-1].Color
}

// resolveHits turns the hits of the layer all into samples, and adds those of changes to highlighted as well.
func (b band) resolveHits(all, highlighted *layer) {
	var line []hit
	for at, number := range all.lastHit {
		for line = line[:0]; number != 0; number = all.hits[number-1].next {
			line = append(line, all.hits[number-1])
		}
		if len(line) < 2 {
			continue
		}
		slices.SortFunc(line, func(p, q hit) int { return cmp.Compare(q.depth, p.depth) })
		first, change := b.follow(line)
		if s := &all.samples[at]; first.item != 0 && (s.item == 0 || first.depth > s.depth) {
			*s = first
		}
		highlighted.samples[at] = change
	}
}

// follow gives the first material along a line of sight, and the first change.
// A change that is thinner than the error of the triangles is no change.
func (b band) follow(hits []hit) (first, change sample) {
	const sameSurface = 1e-3 // samples
	var inside [both]int
	for i, h := range hits[:len(hits)-1] {
		item := &b.items[h.item-1]
		// A line through the edge between two triangles hits both.
		isRepeat := slices.ContainsFunc(hits[max(0, i-4):i], func(earlier hit) bool {
			return earlier.item == h.item && earlier.leaves == h.leaves && earlier.depth-h.depth < sameSurface
		})
		switch {
		case isRepeat:
		case h.leaves:
			inside[item.Revision]--
		default:
			inside[item.Revision]++
		}
		var material Revision
		for side := Before; side <= After; side++ {
			if inside[side] > 0 {
				material |= side
			}
		}
		next := hits[i+1]
		thickness := float64(h.depth-next.depth) * math.Abs(float64(max(h.at, next.at))) / (b.scale * oversampling)
		isChange := material != both && thickness > max(item.Tolerance, b.items[next.item-1].Tolerance)
		if material == 0 || material != both && !isChange {
			continue
		}
		h.item = int32(len(b.items)) + int32(material)
		if first = cmp.Or(first, h.sample); isChange {
			return first, h.sample
		}
	}
	return first, change
}

// Difference gives the items of a picture of what was removed and added, or nil if no solid has changed.
// It takes those of the two revisions, in which what has changed is highlighted.
func Difference(before, after []Item) (items []Item) {
	changed := false
	for side, some := range [][]Item{before, after} {
		for _, item := range some {
			if item.Highlighted && item.Mesh.IsSolid() {
				item.Revision, changed = []Revision{Before, After}[side], true
				items = append(items, item)
			} else if !item.Highlighted && side == 1 {
				items = append(items, item)
			}
		}
	}
	if !changed {
		return nil
	}
	return items
}
