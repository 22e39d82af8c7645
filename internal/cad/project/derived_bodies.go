package project

import (
	"context"
	"math"

	"deskhand/internal/cad/brep"
	"deskhand/internal/cad/parasolid"
	"deskhand/sldfile"
)

// solid is a body by its figures.
type solid struct {
	brep.Measures
	hidden bool
}

// likeness is how the bodies that a part took compare with those that its master now has.
type likeness int

const (
	sameBodies likeness = iota
	undecided
	otherBodies
)

func compareBodies(ctx context.Context, d sldfile.Derivation, master func() []solid) likeness {
	var copies []parasolid.Body
	for _, transmit := range d.Bodies {
		some, err := parasolid.List(ctx, transmit)
		if err != nil {
			return undecided
		}
		copies = append(copies, some...)
	}
	taken := measureAll(ctx, copies)
	if taken == nil {
		return undecided
	}
	present := master()
	if present == nil {
		return undecided
	}
	worst := sameBodies
	for _, s := range taken {
		worst = max(worst, s.among(present, d.IsMirrored))
	}
	for _, s := range present {
		if !d.IsPiece && !s.hidden && s.Solid.Amount > 0 && s.among(taken, d.IsMirrored) != sameBodies {
			worst = max(worst, undecided) // the body may be new, or the part may never have taken it
		}
	}
	return worst
}

// solidsOf gives nil if the part has no bodies, or if any cannot be read.
func solidsOf(ctx context.Context, file *sldfile.File, c sldfile.Configuration) []solid {
	bodies, _ := parasolid.Read(ctx, file, c)
	return measureAll(ctx, bodies)
}

func measureAll(ctx context.Context, bodies []parasolid.Body) (solids []solid) {
	defer func() {
		if recover() != nil { // one odd part must not sink an assembly
			solids = nil
		}
	}()
	for _, body := range bodies {
		exact, err := body.Decode()
		if err != nil {
			return nil
		}
		measures, err := exact.Measure(ctx)
		if err != nil {
			return nil
		}
		solids = append(solids, solid{measures, body.Hidden})
	}
	return solids
}

// among compares a body with the one that is most like it. A difference that measuring could explain decides nothing.
// Nor does a match with a mirror image, whose place and hand are not compared.
func (s solid) among(others []solid, mirrored bool) likeness {
	const rounding, measuring = 1e-9, 1e-6
	best := otherBodies
	for _, other := range others {
		switch difference := s.difference(other, mirrored); {
		case difference <= rounding && !mirrored:
			return sameBodies
		case difference <= measuring+s.Doubt+other.Doubt:
			best = undecided
		}
	}
	return best
}

// difference is the largest share by which a figure differs. The centre and the moments count too, since a hole that moves changes
// neither volume nor area. A mirror image keeps only the sum of its moments.
func (s solid) difference(other solid, mirrored bool) float64 {
	share := func(x, y, scale float64) float64 { return math.Abs(x-y) / max(scale, 1e-12) }
	a, b := s.Solid.Spread, other.Solid.Spread
	moment := a.XX + a.YY + a.ZZ
	largest := max(share(s.Area, other.Area, s.Area), share(s.Solid.Amount, other.Solid.Amount, s.Solid.Amount),
		share(moment, b.XX+b.YY+b.ZZ, moment))
	if mirrored {
		return largest
	}
	return max(largest, s.Solid.Center.Sub(other.Solid.Center).Length()/math.Sqrt(s.Area),
		share(a.XX, b.XX, moment), share(a.YY, b.YY, moment), share(a.XY, b.XY, moment), share(a.XZ, b.XZ, moment), share(a.YZ, b.YZ, moment))
}
