package swx

import (
	"context"
	"maps"
	"slices"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/inspect"
	"deskhand/internal/cad/report"
	"deskhand/internal/solidworks/client"
	"deskhand/internal/solidworks/live"
)

type physicalIn struct {
	fileOrLive
	Names []string `json:"names" arg:"commas" doc:"components, such as sub-1/bolt-2; those at the top level by default"`
	shapeArgs
	weighing
}

type physicalOut struct{ report.Physicals }

func (o physicalOut) Print(p *text.Printer) {
	row := func(name string, of report.Physical) []string {
		stored := ""
		if of.StoredMassKg != nil {
			stored = figure(of.StoredMassKg, 4)
		}
		return []string{name, figure(of.MassKg, 4), stored, figure(of.VolumeCm3, 3), figure(of.AreaCm2, 2), design.OrBlank(of.Material)}
	}
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(o.Properties)) {
		rows = append(rows, row(name, o.Properties[name]))
	}
	if len(rows) != 1 {
		rows = append(rows, row("Total", o.Total))
	}
	p.Table([]string{"Name", "Mass kg", "Stored kg", "Volume cm³", "Area cm²", "Material"}, rows)
	if center := o.Total.CenterOfMass; center != nil {
		p.Line("Centre of mass: %v mm", *center)
	}
	if inertia := o.Total.Inertia; inertia != nil {
		p.Line("Principal moments of inertia: %.6g kg·mm²", inertia.PrincipalMoments)
	}
	if size := o.Total.SizeMm; size != nil {
		p.Line("Size: %g x %g x %g mm", size[0], size[1], size[2])
	}
	if partial := o.Total.PartialMassKg; partial != nil {
		p.Line("Without what is left out, the mass is %s kg.", figure(partial, 4))
	}
	printLeftOut(p, "Left out", o.Unchecked)
	printAnswer(p, o.Answer)
}

func (sw *solidworks) physicalProperties() verb.Verb {
	return verb.Def[physicalIn, physicalOut]{
		Name: "physical_properties", AppOptional: true, Timeout: client.SlowLimit,
		Summary: "Give the mass, volume, area, size, centre of mass and inertia of a part, or of an assembly and each of its components.",
		Details: "A part with no material has no mass here, where SOLIDWORKS would weigh it as water.",
		Example: `{"filePath":"examples/sheave-block/SB-100.SLDASM"}`,
		Plan:    withEffect[physicalIn](verb.Read),
		Run: func(ctx context.Context, call *verb.Call, in physicalIn) (physicalOut, error) {
			switch saved, err := sw.fromFiles(ctx, call, in.fileOrLive, in.shapeArgs, inspect.ForFigures, in.weighing.needsFile()); {
			case err != nil:
				return physicalOut{}, err
			case saved != nil:
				out, err := saved.Physicals(in.overrides(), in.Names)
				return physicalOut{out}, err
			}
			out, err := client.Ask(ctx, sw.Client, call, live.PhysicalProperties, in.request(), in.Names)
			return physicalOut{out}, err
		},
	}
}
