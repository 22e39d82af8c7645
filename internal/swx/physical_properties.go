package swx

import (
	"context"
	"maps"
	"slices"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/live"
)

type physicalIn struct {
	fileOrLive
	Names []string `json:"names" arg:"commas" doc:"components, such as sub-1/bolt-2; those at the top level by default"`
}

type physicalOut struct{ live.Physicals }

func (o physicalOut) Print(p *text.Printer) {
	row := func(name string, of live.Physical) []string {
		return []string{name, figure(of.MassKg, 4), figure(of.VolumeCm3, 3), figure(of.AreaCm2, 2), orBlank(of.Material)}
	}
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(o.Properties)) {
		rows = append(rows, row(name, o.Properties[name]))
	}
	if len(rows) != 1 {
		rows = append(rows, row("Total", o.Total))
	}
	p.Table([]string{"Name", "Mass kg", "Volume cm³", "Area cm²", "Material"}, rows)
	printUnchecked(p, o.Unchecked)
	printAnswer(p, o.Answer)
}

func (sw *solidworks) physicalProperties() verb.Verb {
	return verb.Def[physicalIn, physicalOut]{
		Name: "physical_properties", AppOptional: true, Timeout: slow,
		Summary: "Give the mass, volume, area and centre of mass of a part, or of an assembly and each of its components.",
		Details: "A part with no material has no mass here, where SOLIDWORKS would weigh it as water.",
		Example: `{"filePath":"gearbox.SLDASM"}`,
		Plan:    planned[physicalIn](verb.Read),
		Run: func(ctx context.Context, call *verb.Call, in physicalIn) (physicalOut, error) {
			out, err := measure(ctx, sw, call, live.PhysicalProperties, in.fileOrLive, in.Names)
			return physicalOut{out}, err
		},
	}
}
