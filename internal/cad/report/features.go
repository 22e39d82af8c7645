package report

import (
	"maps"
	"slices"
	"strings"
)

type Tree struct {
	Answer
	OK       *bool        `json:"ok" doc:"no feature has an error, as of the last rebuild; warnings do not count. null from a file"`
	Features []TreeItem   `json:"features"`
	Assembly *Arrangement `json:"assembly,omitempty" doc:"an assembly's components, its mates, and what can still move"`
}

// TreeItem is a line of the feature tree.
type TreeItem struct {
	FeatureInfo
	Level      int      `json:"level,omitempty" doc:"above 0 for what is under the feature before it"`
	Suppressed *bool    `json:"suppressed" doc:"null where a file does not tell"`
	Problem    *Problem `json:"problem,omitempty"`
	Details
}

type FeatureInfo struct {
	Name string `json:"name"`
	Type string `json:"type" doc:"the API's type name, the same in every language; Unknown where a file does not tell"`
}

// Problem is what is wrong with a feature.
type Problem struct {
	Code    int32  `json:"code" doc:"a swFeatureError_e value"`
	Cause   string `json:"cause"`
	Warning bool   `json:"warning"`
}

// Details are what a file tells of a feature, besides its name and kind.
type Details struct {
	Dimensions map[string]string `json:"dimensions,omitempty" doc:"from a file: those whose values are known; ~ marks one that has only the digits displayed"`
	Callout    *Callout          `json:"hole,omitempty" doc:"from a file: the hole wizard's choice; the true sizes are its sketches' dimensions"`
	SheetMetal *SheetMetal       `json:"sheetMetal,omitempty" doc:"from a file; a body can override these, so see the cut list too"`
}

// Summary is the details on one line.
func (d Details) Summary() string {
	var words []string
	if d.Callout != nil {
		words = append(words, d.Callout.String())
	}
	for _, name := range slices.Sorted(maps.Keys(d.Dimensions)) {
		words = append(words, name+"="+d.Dimensions[name])
	}
	return strings.Join(words, " ")
}

// Callout is in the author's language.
type Callout struct {
	Standard string `json:"standard"`
	Type     string `json:"type"`
	Size     string `json:"size"`
}

func (c Callout) String() string { return c.Size + " " + c.Type + " (" + c.Standard + ")" }

// SheetMetal is the settings of a sheet-metal part.
type SheetMetal struct {
	ThicknessMm  *float64 `json:"thicknessMm"`
	BendRadiusMm *float64 `json:"bendRadiusMm"`
	KFactor      *float64 `json:"kFactor"`
}
