package sldfile

import (
	"iter"
	"math"
)

func (c *cursor) real() float64   { return math.Float64frombits(c.unsigned(8)) }
func (c *cursor) single() float64 { return float64(math.Float32frombits(uint32(c.unsigned(4)))) }

// bounded fails for a number that no sheet could hold, and for NaN.
func (c *cursor) bounded(x float64) float64 {
	if !(math.Abs(x) < 1e4) {
		c.take(-1)
		return 0
	}
	return x
}

func (c *cursor) triple() [3]float64 {
	return [3]float64{c.bounded(c.real()), c.bounded(c.real()), c.bounded(c.real())}
}

func (c *cursor) pair() Point { return Point{c.bounded(c.real()), c.bounded(c.real())} }

// place reads a point in space, and drops its depth.
func (c *cursor) place() Point {
	p := c.pair()
	c.take(8)
	return p
}

// stringStarts yields a cursor at each place where a string may start. Its data runs to the end.
func stringStarts(data []byte) iter.Seq[cursor] {
	return func(yield func(cursor) bool) {
		for at := range stringsIn(data) {
			if !yield(cursor{data: data[at:]}) {
				return
			}
		}
	}
}

// serialized spells a short ASCII text as the streams do.
func serialized(text string) []byte {
	out := append([]byte(stringMark), byte(len(text)))
	for i := range len(text) {
		out = append(out, text[i], 0)
	}
	return out
}
