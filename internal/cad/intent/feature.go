// Package intent tells how a saved design is built: its features, the dimensions and equations that drive them, and its mates.
// Lengths are millimetres and angles degrees, whatever the document's units.
package intent

import (
	"cmp"
	"slices"
	"strings"

	"deskhand/internal/cad/report"
	"deskhand/sldfile"
)

// Feature is a line of the tree.
type Feature struct {
	sldfile.Feature
	// Type is the name that SOLIDWORKS's API has for its kind, or "Unknown".
	Type string
	// Absorbed is set for a sketch that is under the feature before it.
	Absorbed bool
	// sheetMetal is set for the one that has the part's settings.
	sheetMetal *report.SheetMetal
}

// Features arranges a tree as SOLIDWORKS shows it, without the folders and lights that every document has.
func Features(tree *sldfile.FeatureTree) []Feature {
	sketches, owners := map[int]sldfile.Feature{}, map[int]int{}
	for _, f := range tree.Features {
		if f.IsSketch {
			sketches[f.ID] = f
		}
	}
	for _, f := range tree.Features {
		for _, id := range f.Sketches {
			if _, exists := sketches[id]; exists && !f.IsSketch && !isHousekeeping(f) {
				owners[id] = cmp.Or(owners[id], f.ID)
			}
		}
	}
	listed := []Feature{}
	for _, f := range tree.Features {
		if isHousekeeping(f) || owners[f.ID] != 0 {
			continue
		}
		listed = append(listed, Feature{Feature: f, Type: typeOf(f.Class)})
		for _, id := range f.Sketches {
			if sketch, waiting := sketches[id]; waiting && owners[id] == f.ID {
				listed = append(listed, Feature{Feature: sketch, Type: typeOf(sketch.Class), Absorbed: true})
				delete(sketches, id)
			}
		}
	}
	addSheetMetal(listed)
	return listed
}

// addSheetMetal takes the settings from the part's template, if it has one. The features under that keep values that no longer hold.
func addSheetMetal(features []Feature) {
	kind := "SheetMetal"
	if slices.ContainsFunc(features, func(f Feature) bool { return f.Type == "TemplateSheetMetal" }) {
		kind = "TemplateSheetMetal"
	}
	for i, f := range features {
		if f.Type == kind {
			features[i].sheetMetal = sheetMetalOf(f.Dimensions)
		}
	}
}

// sheetMetalOf takes no rounded figure: 0.06 in is no gauge to order.
func sheetMetalOf(dimensions []sldfile.Dimension) *report.SheetMetal {
	var sheet report.SheetMetal
	for _, d := range dimensions {
		switch value, known := ValueOf(d); {
		case !known || d.Rounded:
		case d.Name == "D1" && d.Quantity == sldfile.Length:
			sheet.BendRadiusMm = &value.Amount
		case d.Name == "D2" && d.Quantity == sldfile.Number:
			sheet.KFactor = &value.Amount
		case strings.TrimRight(d.Name, "0123456789") != "D" && d.Quantity == sldfile.Length: // its name is translated
			sheet.ThicknessMm = &value.Amount
		}
	}
	return &sheet
}

func isHousekeeping(f sldfile.Feature) bool {
	return strings.HasSuffix(f.Class, "Folder_c") || strings.HasSuffix(f.Class, "Light_c") || f.Class == "moDetailCabinet_c" ||
		strings.HasSuffix(f.Name, "___EndTag___")
}

// typeOf relies on the API's names being those of the classes, less their affixes.
func typeOf(class string) string {
	return cmp.Or(strings.TrimSuffix(strings.TrimPrefix(class, "mo"), "_c"), "Unknown")
}

// Details gives the feature's dimensions and settings.
func (f Feature) Details() report.Details {
	details := report.Details{Dimensions: map[string]string{}, Callout: (*report.Callout)(f.Hole), SheetMetal: f.sheetMetal}
	for _, d := range f.Dimensions {
		if value, known := ValueOf(d); known && d.Rounded {
			details.Dimensions[d.Name] = "~" + value.String()
		} else if known {
			details.Dimensions[d.Name] = value.String()
		}
	}
	return details
}

// KFactor is that of a sheet-metal part's settings. It is nil if they give another kind of allowance, or if there are none.
func KFactor(tree *sldfile.FeatureTree) *float64 {
	for _, f := range Features(tree) {
		if f.sheetMetal != nil {
			return f.sheetMetal.KFactor
		}
	}
	return nil
}
