package swx

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/design"
	"deskhand/internal/swx/files"
	"deskhand/sldfile"
)

func projectVerbs() []verb.Verb {
	return []verb.Verb{
		verb.Def[findIn, findOut]{
			Name:    "find_files",
			Summary: "Find SOLIDWORKS files under a folder, by name, kind, age, size, release or property.",
			Example: `{"root": "examples", "kind": ["part"], "properties": {"Source": "Buy"}}`,
			Timeout: longRead, Everyday: true, AppOptional: true,
			Plan: readsFiles[findIn],
			Run:  runFind,
		},
		verb.Def[documentIn, referencesOut]{
			Name:    "references",
			Summary: "List every file that a document needs, in any configuration, and which are missing or ambiguous.",
			Example: `{"filePath": "examples/sheave-block/SB-100.SLDDRW"}`,
			Timeout: longRead, Everyday: true, AppOptional: true,
			Plan: readsFiles[documentIn],
			Run:  runReferences,
		},
		verb.Def[whereUsedIn, whereUsedOut]{
			Name:    "where_used",
			Summary: "List all that a change to a file affects: derived parts, assemblies at every level, and drawings.",
			Details: "There is a row for each configuration of each user. Only documents under `root` are searched.",
			Example: `{"filePath": "examples/sheave-block/Bought/608-2RS.SLDPRT", "root": "examples"}`,
			Timeout: longRead, Everyday: true, AppOptional: true,
			Plan: readsFiles[whereUsedIn],
			Run:  runWhereUsed,
		},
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
	Limit         int            `json:"limit" doc:"the most files to list, newest first; 500 by default"`
}

func (in findIn) Validate() error {
	if min(in.NewerThanDays, in.OlderThanDays) < 0 || min(in.MinBytes, in.MaxBytes, int64(in.Limit)) < 0 {
		return errors.New("ages, sizes and limit cannot be negative")
	}
	return nil
}

type findOut struct {
	Source     string          `json:"source"`
	Root       string          `json:"root"`
	Files      []files.Hit     `json:"files" doc:"inUse marks one that has a lock file"`
	Count      int             `json:"count" doc:"how many matched, which may be more than are listed"`
	Truncated  bool            `json:"truncated"`
	Unreadable []files.Problem `json:"unreadable" doc:"files and folders that could not be looked into"`
}

func runFind(ctx context.Context, call *verb.Call, in findIn) (findOut, error) {
	out := findOut{Source: fromFile, Root: files.Spell(cmp.Or(string(in.Root), call.Caller.Dir))}
	project, err := searching{}.openFolder(call, out.Root)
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
	out.Files, out.Unreadable, err = project.Find(ctx, out.Root, files.Query{
		Name: in.Name, Kinds: in.Kind, NewerThan: ago(in.NewerThanDays), OlderThan: ago(in.OlderThanDays),
		MinBytes: in.MinBytes, MaxBytes: in.MaxBytes, SavedWith: in.SavedWith, Properties: in.Properties,
	})
	out.Count = len(out.Files)
	out.Files = out.Files[:min(out.Count, cmp.Or(in.Limit, 500))]
	out.Truncated = len(out.Files) < out.Count
	return out, err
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

type referencesOut struct {
	answered
	References   []*files.Need `json:"references" doc:"status is found, embedded, missing, library, unreadable, or unused for a drawing's leftover"`
	Complete     bool          `json:"complete" doc:"every file that it needs is here and readable"`
	MissingFiles []string      `json:"missingFiles" doc:"the project's own files that were not found"`
	LibraryParts []string      `json:"libraryParts" doc:"Toolbox parts that this machine lacks"`
	Ambiguous    []string      `json:"ambiguous" doc:"names that could mean several different files"`
	Unreadable   []string      `json:"unreadable"`
}

func runReferences(ctx context.Context, call *verb.Call, in documentIn) (referencesOut, error) {
	out := referencesOut{answered: answered{fromFile, in.path()}, Ambiguous: []string{}}
	project, err := in.openProject(call, out.FilePath)
	if err != nil {
		return out, err
	}
	out.References, err = project.Needs(ctx, 0, out.FilePath)
	out.MissingFiles, out.LibraryParts = files.Named(out.References, design.Missing), files.Named(out.References, design.Library)
	out.Unreadable = files.Named(out.References, design.Unreadable)
	out.Complete = len(out.MissingFiles)+len(out.LibraryParts)+len(out.Unreadable) == 0
	for _, need := range out.References {
		if need.Alternatives != nil {
			out.Ambiguous = append(out.Ambiguous, need.FileName)
		}
	}
	return out, err
}

func (out referencesOut) NextStep() string {
	if len(out.MissingFiles) > 0 {
		return "If the missing files are in other folders, name those in searchPaths."
	}
	return ""
}

func (out referencesOut) Print(p *text.Printer) {
	rows := make([][]string, len(out.References))
	var warnings design.Warnings
	for i, need := range out.References {
		name, relation := need.FileName, string(need.Relation)
		if need.FilePath != nil {
			name = relative(filepath.Dir(out.FilePath), *need.FilePath)
		}
		if need.Suppressed {
			relation += ", suppressed"
		}
		rows[i] = []string{name, string(need.Status), relation, design.Some(need.NeededBy)}
		noteDoubts(&warnings, need)
	}
	p.Table([]string{"File", "Status", "As", "Needed by"}, rows)
	p.Line("")
	p.Line("%s, %d missing, %d in a Toolbox that is not here", text.Count(len(rows), "file"), len(out.MissingFiles), len(out.LibraryParts))
	printWarnings(p, warnings)
}

func noteDoubts(warnings *design.Warnings, need *files.Need) {
	if need.Alternatives != nil {
		warnings.Add("%s is ambiguous: %s was used, and not %s.", need.FileName, orBlank(need.FilePath), design.Some(need.Alternatives))
	}
	if need.Error != "" {
		warnings.Add("%s, so what it needs is unknown.", need.Error)
	}
}

type whereUsedIn struct {
	subject
	Root verb.Path `json:"root" arg:"positional" doc:"the folder to search; by default the one with swx.toml, or else the file's own"`
	searching
}

type whereUsedOut struct {
	answered
	Root          string          `json:"root"`
	UsedBy        []files.Use     `json:"usedBy" doc:"relation is component, derived or drawing. quantity counts unsuppressed instances of the file, or of the parts derived from it; depth 1 is a direct use"`
	FilesSearched int             `json:"filesSearched"`
	Unreadable    []files.Problem `json:"unreadable" doc:"files and folders that may hide further users"`
}

func runWhereUsed(ctx context.Context, call *verb.Call, in whereUsedIn) (whereUsedOut, error) {
	out := whereUsedOut{answered: answered{fromFile, in.path()}, Root: files.Spell(string(in.Root))}
	if err := files.Exists(out.FilePath); err != nil {
		return out, err
	}
	if sldfile.KindOfName(out.FilePath) == "" {
		return out, verb.Fail("unsupported_file", "%s is not a SOLIDWORKS file, so no document can refer to it", out.FilePath)
	}
	dir := filepath.Dir(out.FilePath)
	in.SearchPaths = append(in.SearchPaths, verb.Path(dir)) // a library part lies outside the root
	project, err := in.openFolder(call, cmp.Or(out.Root, dir))
	if err != nil {
		return out, err
	}
	out.Root = cmp.Or(out.Root, project.Root)
	out.UsedBy, out.FilesSearched, out.Unreadable, err = project.WhereUsed(ctx, out.FilePath, out.Root)
	return out, err
}

func (out whereUsedOut) NextStep() string {
	return "Only " + out.Root + " was searched. Users elsewhere need a wider root."
}

func (out whereUsedOut) Print(p *text.Printer) {
	rows := make([][]string, len(out.UsedBy))
	for i, use := range out.UsedBy {
		quantity, notes := "", []string{string(use.Relation)}
		if use.Quantity != nil {
			quantity = strconv.Itoa(*use.Quantity)
		}
		if use.SuppressedQuantity > 0 {
			notes = append(notes, strconv.Itoa(use.SuppressedQuantity)+" suppressed")
		}
		if use.Ambiguous {
			notes = append(notes, "ambiguous")
		}
		rows[i] = []string{relative(out.Root, use.FilePath), orBlank(use.Configuration), quantity, strings.Join(notes, ", "), use.Via}
	}
	if len(rows) > 0 {
		p.Table([]string{"Used by", "Configuration", "Qty", "As", "Through"}, rows)
		p.Line("")
	}
	p.Line("%s among the %s under %s", text.Count(len(rows), "use"), text.Count(out.FilesSearched, "file"), out.Root)
	printProblems(p, out.Unreadable)
}
