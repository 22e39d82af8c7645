package report

import (
	"slices"
	"strings"
)

// Arrangement is the top level of an assembly.
type Arrangement struct {
	Components    []Arranged `json:"components"`
	Mates         []MateInfo `json:"mates" doc:"null if a file does not hold them"`
	Unconstrained []string   `json:"unconstrained" doc:"components that can still move or turn, or of which that is not known; null from a file"`
}

type Arranged struct {
	ComponentInfo
	PositionMm *[3]float64 `json:"positionMm" doc:"of its origin"`
	Rotation   *[3]float64 `json:"rotation" doc:"degrees about x, then y, then z"`
	Constraint *string     `json:"constraint" enum:"fixed,full,under,over"`
}

type ComponentInfo struct {
	Name          string `json:"name"`
	FileName      string `json:"fileName"`
	Configuration string `json:"configuration"`
	State         string `json:"state" enum:"resolved,lightweight,suppressed,missing,wrong file,unsuppressed" doc:"a file tells only suppressed from unsuppressed"`
}

type MateInfo struct {
	Name       string     `json:"name"`
	Type       string     `json:"type" enum:"coincident,concentric,parallel,tangent,distance,angle,width,other,unknown"`
	Components []string   `json:"components"`
	Suppressed *bool      `json:"suppressed" doc:"null where a file does not tell"`
	Problem    *Problem   `json:"problem,omitempty"`
	Expression string     `json:"expression,omitempty" doc:"its distance or angle, such as 10mm, if that is known"`
	Kind       string     `json:"kind,omitempty" doc:"the API's type name, which tells the others apart"`
	Candidates [][]string `json:"candidates,omitempty" doc:"from a file: it also ties one component of each list; those are in the same place"`
	Unnamed    int        `json:"unnamed,omitempty" doc:"from a file: sides with no component found, as for the assembly's own planes"`
}

// Ties words what the mate holds together.
func (m MateInfo) Ties() string {
	sides := slices.Clone(m.Components)
	for _, candidates := range m.Candidates {
		sides = append(sides, "("+strings.Join(candidates, " or ")+")")
	}
	return strings.Join(append(sides, slices.Repeat([]string{"?"}, m.Unnamed)...), ", ")
}
