package swx

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/sheet"
	"deskhand/sldfile"
)

func findFilesVerb() verb.Verb {
	return verb.Def[findIn, findOut]{
		Name:    "find_files",
		Summary: "Find SOLIDWORKS files under a folder, by name, kind, age, size, release, property or the text on a drawing.",
		Example: `{"root": "examples", "kind": ["part"], "properties": {"Source": "Buy"}}`,
		Timeout: longRead, Everyday: true, AppOptional: true,
		Plan: readsFiles[findIn],
		Run:  runFind,
	}
}

type findIn struct {
	Root          verb.Path      `json:"root" alias:"path,directory" arg:"positional" doc:"the folder to search; by default the current one"`
	Name          string         `json:"name" alias:"pattern" doc:"part of the file's name, or a pattern with * and ?"`
	Kind          []sldfile.Kind `json:"kind" enum:"part,assembly,drawing" arg:"commas"`
	NewerThanDays float64        `json:"newerThanDays" doc:"changed within this many days"`
	OlderThanDays float64        `json:"olderThanDays" doc:"not changed for this many days"`
	MinBytes      int64          `json:"minBytes"`
	MaxBytes      int64          `json:"maxBytes"`
	SavedWith     int            `json:"savedWith" doc:"the release that last saved it, as a year"`
	Properties    design.Filter  `json:"properties" doc:"custom properties that it has, in any one configuration; * and ? are wildcards, a leading ! negates"`
	Text          string         `json:"text" doc:"only drawings that show this in a note, a dimension or a title block, in any letter case"`
	Limit         int            `json:"limit" doc:"the most files to list, newest first; 500 by default"`
}

func (in findIn) Validate() error {
	if min(in.NewerThanDays, in.OlderThanDays) < 0 || min(in.MinBytes, in.MaxBytes, int64(in.Limit)) < 0 {
		return errors.New("ages, sizes and limit cannot be negative")
	}
	return nil
}

type findOut struct {
	Source     string            `json:"source"`
	Root       string            `json:"root"`
	Files      []project.Hit     `json:"files" doc:"inUse marks one that has a lock file"`
	Count      int               `json:"count" doc:"how many matched, which may be more than are listed"`
	Truncated  bool              `json:"truncated"`
	Unreadable []project.Problem `json:"unreadable" doc:"files and folders that could not be looked into"`
}

func (out findOut) Print(p *text.Printer) {
	rows := make([][]string, len(out.Files))
	for i, hit := range out.Files {
		release, state := text.Unknown, ""
		if hit.SavedWith != nil {
			release = strconv.Itoa(*hit.SavedWith)
		}
		if hit.InUse {
			state = "in use"
		}
		rows[i] = []string{
			relative(out.Root, hit.FilePath), string(hit.Kind), release, strconv.FormatInt((hit.SizeBytes+1023)/1024, 10),
			hit.Modified.Local().Format("2006-01-02 15:04"), state,
		}
	}
	p.Table([]string{"File", "Kind", "Release", "KiB", "Modified", ""}, rows)
	p.Line("")
	p.Line("%s under %s", text.Count(out.Count, "file"), out.Root)
	if out.Truncated {
		p.Note("Only the newest %d are listed; --limit shows more.", len(out.Files))
	}
	printProblems(p, out.Unreadable)
}

func runFind(ctx context.Context, call *verb.Call, in findIn) (findOut, error) {
	out := findOut{Source: fromFile, Root: project.Spell(cmp.Or(string(in.Root), call.Caller.Dir))}
	proj, err := searchArgs{}.openFolder(ctx, call, out.Root)
	if err != nil {
		return out, err
	}
	ago := func(days float64) time.Time {
		if days == 0 {
			return time.Time{}
		}
		const century = 36525
		return time.Now().Add(-time.Duration(min(days, century) * float64(24*time.Hour)))
	}
	out.Files, out.Unreadable, err = proj.Find(ctx, out.Root, project.Query{
		Name: in.Name, Kinds: in.Kind, NewerThan: ago(in.NewerThanDays), OlderThan: ago(in.OlderThanDays),
		MinBytes: in.MinBytes, MaxBytes: in.MaxBytes, SavedWith: in.SavedWith, Properties: in.Properties,
	})
	if err == nil && in.Text != "" {
		err = out.keepDrawingsSaying(ctx, proj, in.Text)
	}
	out.Count = len(out.Files)
	out.Files = out.Files[:min(out.Count, cmp.Or(in.Limit, 500))]
	out.Truncated = len(out.Files) < out.Count
	return out, err
}

func (out *findOut) keepDrawingsSaying(ctx context.Context, proj *project.Project, wanted string) error {
	drawings := slices.DeleteFunc(out.Files, func(hit project.Hit) bool { return hit.Kind != sldfile.Drawing })
	said, failures := make([][]string, len(drawings)), make([]error, len(drawings))
	err := proj.Each(ctx, "reading drawings", len(drawings), func(i int) {
		if file, err := project.Open(drawings[i].FilePath); err == nil { // Find has listed those that do not open
			defer file.Close()
			var plots []sldfile.Plot
			plots, failures[i] = file.Plots()
			for _, plot := range plots {
				said[i] = append(said[i], sheet.AllWording(plot)...)
			}
		}
	})
	out.Files = []project.Hit{}
	for i, hit := range drawings {
		if failures[i] != nil {
			why := project.Explain(hit.FilePath, failures[i]).Error()
			out.Unreadable = append(out.Unreadable, project.Problem{FilePath: hit.FilePath, Error: why})
		} else if strings.Contains(design.Fold(strings.Join(said[i], "\n")), design.Fold(wanted)) {
			out.Files = append(out.Files, hit)
		}
	}
	return err
}
