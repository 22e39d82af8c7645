package swx

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/check"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/revision"
	"deskhand/internal/cad/summary"
	"deskhand/internal/table"
)

type checkIn struct {
	Root    verb.Path `json:"root" alias:"path" arg:"positional" doc:"the project's folder; by default the current one"`
	Since   string    `json:"since" doc:"a git revision: report only what is new since then, new clashes among it"`
	Clashes bool      `json:"clashes" doc:"also look for overlapping parts in each top assembly"`
	All     bool      `json:"all" doc:"list every finding, those of the house rules too"`
	searchArgs
	OutputPath verb.OutputPath `json:"outputPath" doc:"a new .xml file for a JUnit report, or an .md file for a summary with pictures"`
}

func (in checkIn) Validate() error {
	if !summary.IsName(in.OutputPath) && requireExtension(in.OutputPath, ".xml") != nil {
		return fmt.Errorf("outputPath must end in .xml or .md, and %s does not", in.OutputPath)
	}
	return nil
}

type checkOut struct {
	Source string `json:"source"`
	Root   string `json:"root"`
	Since  string `json:"since,omitempty" doc:"the commit that was compared with"`
	All    bool   `json:"all,omitempty"`
	check.Report
}

func checkVerb() verb.Verb {
	return verb.Def[checkIn, checkOut]{
		Name: "check", AppOptional: true, Timeout: longRead,
		Summary: "Find what breaks a project, or what a change broke: missing or damaged files, duplicate numbers, stale parts and clashes.",
		Details: "House rules, such as a drawing for each part, are only counted. `swx.toml` sets each rule to error, warning, count or off.",
		Example: `{"root": "examples/sheave-block", "outputPath": "check.xml"}`,
		Plan:    func(in checkIn) verb.Plan { return summary.Plan(in.OutputPath) },
		Run:     runCheck,
	}
}

// withoutLinks spells a path as git does.
func withoutLinks(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	return resolved, project.Explain(path, err)
}

func runCheck(ctx context.Context, call *verb.Call, in checkIn) (out checkOut, err error) {
	out = checkOut{Source: fromFile, Root: project.Spell(cmp.Or(string(in.Root), call.Caller.Dir)), All: in.All}
	if in.Since != "" {
		if out.Root, err = withoutLinks(out.Root); err != nil {
			return out, err
		}
	}
	proj, err := in.openFolder(ctx, call, out.Root)
	if err != nil {
		return out, err
	}
	options := check.Options{All: in.All, Clashes: in.Clashes}
	if in.Since != "" {
		options.Since, err = revision.Open(ctx, out.Root, in.Since)
		defer options.Since.Close()
		if out.Since = options.Since.Commit; err != nil {
			return out, err
		}
	}
	switch out.Report, err = check.Run(ctx, proj, out.Root, options); {
	case err != nil:
	case out.FilesChecked == 0 && out.Passed: // a gate on the wrong folder must not pass
		err = verb.Fail(verb.CodeFileNotFound, "there is no SOLIDWORKS file to check under %s", out.Root)
	case summary.IsName(in.OutputPath):
		err = out.summary(in.Since).Save(ctx, call, in.OutputPath, proj.Each)
	case in.OutputPath != "":
		err = call.WriteFile(string(in.OutputPath), out.WriteJUnit)
	}
	return out, err
}

func (out checkOut) ExitCode() int { return exitCodeOf(out.Passed) }

func (out checkOut) Caveat() string {
	if out.PartlyVerified == 0 {
		return ""
	}
	return "In " + text.Count(out.PartlyVerified, "file") +
		" in the format of 2014 and earlier, only the geometry has checksums, so other damage can go unseen."
}

func (out checkOut) files(f check.Finding) string {
	if len(f.AlsoIn) == 0 {
		return relative(out.Root, f.FilePath)
	}
	return fmt.Sprintf("%s (and %d more)", relative(out.Root, f.FilePath), len(f.AlsoIn))
}

func (out checkOut) verdict() string {
	found := text.Count(out.Errors, "error") + ", " + text.Count(out.WarningCount, "warning")
	if out.Since != "" {
		return fmt.Sprintf("New since %.8s: %s.", out.Since, found)
	}
	return text.Count(out.FilesChecked, "file") + " checked: " + found + "."
}

func (out checkOut) notes() (notes []string) {
	var counts []string
	for _, rule := range slices.Sorted(maps.Keys(out.Counts)) {
		counts = append(counts, fmt.Sprint(out.Counts[rule], " ", rule))
	}
	if counts != nil {
		notes = append(notes, "Only counted, and listed by --all: "+strings.Join(counts, ", ")+".")
	}
	if out.NotClashed != nil {
		notes = append(notes, "Not checked for clashes, for want of a solid: "+design.Some(out.NotClashed)+".")
	}
	return notes
}

// Print shares a few lines among the rules, unless all findings were asked for, or they are a change's own.
func (out checkOut) Print(p *text.Printer) {
	const lines = 7
	groups := out.ByRule()
	spare := lines - len(groups)
	for _, group := range groups {
		shown := len(group)
		if !out.All && out.Since == "" {
			shown = min(shown, 1+max(0, spare))
		}
		for i, f := range group[:shown] {
			more := ""
			if i == shown-1 && shown < len(group) {
				more = fmt.Sprintf(", and %d more that --all lists", len(group)-shown)
			}
			p.Line("%s: %s %s [%s%s]", f.Severity, out.files(f), f.Message, f.Rule, more)
		}
		spare -= shown - 1
	}
	for _, note := range out.notes() {
		p.Line("%s", note)
	}
	if out.Since == "" || len(groups) > 0 {
		p.Line("%s", out.verdict())
	}
}

func (out checkOut) summary(since string) summary.Summary {
	s := summary.Summary{Title: "Design check", Verdict: out.verdict(), Pictures: out.Pictures}
	if since != "" {
		s.Title += " against " + since
	}
	s.Table = table.Table{Header: []string{"Severity", "File", "Finding", "Rule"}, Notes: out.notes()}
	for _, f := range out.Findings {
		s.Table.Rows = append(s.Table.Rows, table.Texts(string(f.Severity), filepath.ToSlash(out.files(f)), f.Message, f.Rule))
	}
	return s
}
