package swx

import (
	"context"
	"slices"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/holes"
	"deskhand/internal/cad/inspect"
	"deskhand/internal/cad/report"
	"deskhand/internal/cad/scene"
	"deskhand/internal/solidworks/codes"
	"deskhand/sldfile"
)

type holesIn struct {
	fileArgs
	Configuration string `json:"configuration" doc:"by default the one that was active"`
}

type holesOut struct {
	report.Answer
	Holes []namedHole `json:"holes"`
}

type namedHole struct {
	holes.Hole
	Feature *string         `json:"feature" doc:"the feature that made it, which may be a pattern or a mirror; null if the file does not tell"`
	Callout *report.Callout `json:"callout,omitempty" doc:"that feature's choice in the hole wizard, which is only a label"`
}

func nameHoles(found []holes.Hole, features []sldfile.Feature) []namedHole {
	byID := map[int]sldfile.Feature{}
	for _, f := range features {
		byID[f.ID] = f
	}
	named := make([]namedHole, len(found))
	for i, hole := range found {
		named[i].Hole = hole
		if f, known := byID[hole.MadeBy]; known && hole.MadeBy != 0 {
			named[i].Feature, named[i].Callout = &f.Name, (*report.Callout)(f.Hole)
		}
	}
	return named
}

// table has a column for the features if any is known.
func (out holesOut) table() (header []string, rows [][]string) {
	// Table keeps the holes of one size together, and so must the names.
	firstOfSize := map[string]int{}
	for i, hole := range slices.Backward(out.Holes) {
		firstOfSize[hole.Size()] = i
	}
	grouped := slices.SortedStableFunc(slices.Values(out.Holes), func(a, b namedHole) int {
		return firstOfSize[a.Size()] - firstOfSize[b.Size()]
	})
	plain := make([]holes.Hole, len(grouped))
	for i, hole := range grouped {
		plain[i] = hole.Hole
	}
	if header, rows = holes.Table(plain); slices.ContainsFunc(out.Holes, func(h namedHole) bool { return h.Feature != nil }) {
		header = append(header, "Feature")
		for i, hole := range grouped {
			rows[i] = append(rows[i], design.OrBlank(hole.Feature))
		}
	}
	return header, rows
}

func (out holesOut) Print(p *text.Printer) {
	if len(out.Holes) == 0 {
		p.Line("No holes.")
	} else {
		p.Table(out.table())
		p.Note("Threads are not read: a tapped hole appears at the size that it is modelled with.")
	}
	printAnswer(p, out.Answer)
}

func holesVerb() verb.Verb {
	return verb.Def[holesIn, holesOut]{
		Name: "holes", AppOptional: true, Timeout: longRead,
		Summary: "List the round holes of a saved part: diameter, depth, position, axis, counterbore and countersink.",
		Details: "Sizes come from the exact bodies. Fillets, grooves and the ends of slots are not holes. Threads are not read.",
		Example: `{"filePath":"examples/sheave-block/SB-101.SLDPRT"}`,
		Plan:    readsFiles[holesIn],
		Run: func(ctx context.Context, call *verb.Call, in holesIn) (out holesOut, err error) {
			if kind := sldfile.KindOfName(in.path()); kind == sldfile.Assembly || kind == sldfile.Drawing {
				return out, verb.Fail(codes.WrongDocumentType, "%s is not a part", in.path()).WithHint("bom lists an assembly's parts.")
			}
			part, err := shapeArgs{Configuration: in.Configuration}.load(ctx, call, in.path(), scene.Needs{})
			if err != nil {
				return out, err
			}
			shape := part.Root.Shape
			if name := part.Root.Model.File.Name; !shape.Exact {
				return out, inspect.NoShape(name, []report.Unchecked{{Name: name, FileName: name, Why: shape.Inexact}})
			}
			features, _ := part.Features() // the holes stand without their names
			return holesOut{part.Answer(), nameHoles(holes.Of(shape), features)}, nil
		},
	}
}
