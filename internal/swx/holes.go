package swx

import (
	"context"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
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
	Holes []holes.Hole `json:"holes"`
}

func (out holesOut) Print(p *text.Printer) {
	if len(out.Holes) == 0 {
		p.Line("No holes.")
	} else {
		holes.Table(out.Holes).Print(p)
	}
	printAnswer(p, out.Answer)
}

func holesVerb() verb.Verb {
	return verb.Def[holesIn, holesOut]{
		Name: "holes", AppOptional: true, Timeout: longRead,
		Summary: "List the round holes of a saved part: diameter, depth, position, axis, counterbore, countersink and thread.",
		Details: "Sizes come from the exact bodies. Fillets, grooves and the ends of slots are not holes. " +
			"Threads come from the hole wizard and cosmetic threads.",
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
			return holesOut{part.Answer(), holes.Of(part.Project, shape)}, nil
		},
	}
}
