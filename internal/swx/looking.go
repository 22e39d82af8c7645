package swx

import (
	"cmp"
	"context"
	"strings"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/report"
	"deskhand/internal/solidworks/client"
	"deskhand/internal/solidworks/live"
	"deskhand/internal/swx/explain"
	"deskhand/sldfile"
)

func (sw *solidworks) lookingVerbs() []verb.Verb {
	return []verb.Verb{sw.getFeatures(), sw.measureVerb()}
}

type featuresOut struct{ report.Tree }

func (out featuresOut) ExitCode() int { return exitCodeOf(out.OK == nil || *out.OK) }

func stateOf(suppressed *bool, problem *report.Problem) string {
	switch {
	case problem != nil && problem.Warning:
		return "warning: " + problem.Cause
	case problem != nil:
		return "error: " + problem.Cause
	case suppressed == nil:
		return text.Unknown
	case *suppressed:
		return "suppressed"
	}
	return ""
}

func (out featuresOut) Print(p *text.Printer) {
	var rows [][]string
	for _, f := range out.Features {
		rows = append(rows, []string{strings.Repeat("  ", f.Level) + f.Name, f.Type, stateOf(f.Suppressed, f.Problem), f.Summary()})
	}
	header := []string{"Feature", "Type", "State", "Details"}
	if out.Source != fromFile {
		header = header[:len(header)-1]
		for i := range rows {
			rows[i] = rows[i][:len(header)]
		}
	}
	p.Table(header, rows)
	printArrangement(p, out.Assembly)
	if out.Assembly != nil && len(out.Assembly.Mates) > 0 {
		printMates(p, out.Assembly.Mates)
	}
	printAnswer(p, out.Answer)
}

func printMates(p *text.Printer, mates []report.MateInfo) {
	var rows [][]string
	for _, m := range mates {
		rows = append(rows, []string{m.Name, m.Type, m.Expression, m.Ties(), stateOf(m.Suppressed, m.Problem)})
	}
	p.Line("")
	p.Table([]string{"Mate", "Type", "Value", "Components", "State"}, rows)
}

// savedArgs is the arguments of a verb that explains a document, from its file or from SOLIDWORKS.
type savedArgs struct {
	fileOrLive
	Configuration string `json:"configuration" doc:"from a file: by default the one that was active"`
}

// explained answers from the file if that is to answer, and otherwise asks SOLIDWORKS.
func explained[In, Out any, Reply interface {
	*Out
	Header() *report.Answer
}](
	ctx context.Context, sw *solidworks, call *verb.Call, in savedArgs, op live.Op[In, Out], args In,
	read func(*explain.Document) (Out, error),
) (out Out, err error) {
	onDisk, doubts := sw.useFile(ctx, call, in.fileOrLive)
	if sldfile.KindOfName(in.path()) == sldfile.Drawing && call.Plan.Needs != verb.Files {
		onDisk = false
	}
	switch {
	case !onDisk && in.Configuration == "":
		return client.Ask(ctx, sw.Client, call, op, in.request(), args)
	case !onDisk && !in.eitherWay():
		return out, verb.Fail(verb.CodeInvalidArguments, "configuration applies only to a saved file").WithHint("Give a filePath, and no source.")
	case !onDisk:
		doubts = []string{"This is what was last saved, though SOLIDWORKS has the file open."}
	}
	document, err := explain.Open(in.path(), in.Configuration)
	if err != nil {
		return out, err
	}
	defer document.Close()
	out, err = read(document)
	*Reply(&out).Header() = document.Answer(doubts...)
	return out, err
}

func printArrangement(p *text.Printer, a *report.Arrangement) {
	if a == nil || len(a.Components) == 0 {
		return
	}
	var rows [][]string
	for _, c := range a.Components {
		held := map[string]string{
			"fixed": "fixed", "full": "fully mated", "under": "can move", "over": "over-defined",
		}[*cmp.Or(c.Constraint, new(""))]
		if c.PositionMm == nil {
			held = c.State
		}
		rows = append(rows, []string{c.Name, c.Configuration, triple(c.PositionMm), triple(c.Rotation), cmp.Or(held, text.Unknown)})
	}
	p.Line("")
	p.Table([]string{"Component", "Configuration", "Position mm", "Rotation", "State"}, rows)
}

func (sw *solidworks) getFeatures() verb.Verb {
	return verb.Def[savedArgs, featuresOut]{
		Name: "get_features", AppOptional: true, Timeout: client.SlowLimit,
		Summary: "List the feature tree of a part or assembly, saved or open, and an assembly's mates with the components that they tie.",
		Details: "A file also gives dimensions, hole callouts and sheet-metal settings. Only SOLIDWORKS gives errors, and what can still move. " +
			"Nothing is rebuilt. The CLI exits with 1 if a feature has an error.",
		Plan: withEffect[savedArgs](verb.Read),
		Run: func(ctx context.Context, call *verb.Call, in savedArgs) (featuresOut, error) {
			tree, err := explained(ctx, sw, call, in, live.GetFeatures, live.None{}, (*explain.Document).Features)
			return featuresOut{tree}, err
		},
	}
}
