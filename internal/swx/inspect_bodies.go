package swx

import (
	"context"
	"fmt"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/live"
)

type bodiesOut struct{ live.Bodies }

func (b bodiesOut) Print(p *text.Printer) {
	var rows [][]string
	for _, body := range b.Bodies.Bodies {
		size := text.Unknown
		if s := body.SizeMm; s != nil {
			size = fmt.Sprintf("%.6g x %.6g x %.6g", s[0], s[1], s[2])
		}
		rows = append(rows, []string{body.Owner, body.Name, figure(body.VolumeMm3, 1), figure(body.AreaMm2, 1), size})
	}
	p.Table([]string{"Owner", "Body", "Volume mm³", "Area mm²", "Size mm"}, rows)
	printUnchecked(p, b.Unchecked)
	printAnswer(p, b.Answer)
}

func printUnchecked(p *text.Printer, unchecked []live.Unchecked) {
	for _, u := range unchecked {
		p.Note("Not checked: %s (%s)", u.Name, u.Why)
	}
}

func (sw *solidworks) inspectBodies() verb.Verb {
	return verb.Def[fileOrLive, bodiesOut]{
		Name: "inspect_bodies", Everyday: true, AppOptional: true, Timeout: slow,
		Summary: "Measure each solid body of a part or assembly: volume, area, size and faces.",
		Example: `{"filePath":"bracket.SLDPRT"}`,
		Plan:    planned[fileOrLive](verb.Read),
		Run: func(ctx context.Context, call *verb.Call, in fileOrLive) (bodiesOut, error) {
			out, err := measure(ctx, sw, call, live.InspectBodies, in, live.None{})
			return bodiesOut{out}, err
		},
	}
}
