package sldfile

import "math"

// placement turns, scales and moves.
type placement struct {
	rows  [3][3]float64
	move  [3]float64
	scale float64
}

func unmoved() placement {
	return placement{rows: [3][3]float64{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, scale: 1}
}

func (t *placement) read(in *cursor) bool {
	*t = unmoved()
	turned := in.byte()
	for i := 0; i < 3 && turned != 0; i++ {
		if t.rows[i] = in.triple(); turned != 1 || !isUnitLength(t.rows[i]) {
			return false
		}
	}
	t.move, t.scale = in.triple(), in.real()
	return in.byte() <= 1 && t.scale > 1e-5 && t.scale < 1e5 && !in.failed
}

func (t *placement) turn(p [3]float64) (q [3]float64) {
	for i := range q {
		q[i] = p[0]*t.rows[0][i] + p[1]*t.rows[1][i] + p[2]*t.rows[2][i]
	}
	return q
}

func (t *placement) apply(p [3]float64) [3]float64 {
	q := t.turn(p)
	for i := range q {
		q[i] = t.scale*q[i] + t.move[i]
	}
	return q
}

// then does t first, and outer after it.
func (t placement) then(outer placement) placement {
	rows := [3][3]float64{outer.turn(t.rows[0]), outer.turn(t.rows[1]), outer.turn(t.rows[2])}
	return placement{rows, outer.apply(t.move), t.scale * outer.scale}
}

// unscaled gives the rigid motion that t makes before it scales.
func (t placement) unscaled() (rigid Transform) {
	for i := range 3 {
		copy(rigid[4*i:], t.rows[i][:])
		rigid[12+i] = t.move[i] / t.scale
	}
	rigid[15] = 1
	return rigid
}

func isUnitLength(v [3]float64) bool { return math.Abs(v[0]*v[0]+v[1]*v[1]+v[2]*v[2]-1) < 2e-6 }
