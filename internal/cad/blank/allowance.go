package blank

import "math"

// allowance gives the length that a bend has in the blank. Its angle is in radians.
type allowance func(innerRadius, thickness, angle float64) float64

func kFactor(k float64) allowance {
	return func(innerRadius, thickness, angle float64) float64 { return (innerRadius + k*thickness) * angle }
}

func bendAllowance(mm float64) allowance { return func(_, _, _ float64) float64 { return mm } }

// bendDeduction is taken from the flanges as measured on the outside: to their sharp corner, or past a right angle to the bend's tangent.
func bendDeduction(mm float64) allowance {
	return func(innerRadius, thickness, angle float64) float64 {
		return 2*(innerRadius+thickness)*math.Tan(min(angle, math.Pi/2)/2) - mm
	}
}
