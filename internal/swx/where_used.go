package swx

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"
	"strings"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
	"deskhand/sldfile"
)

func whereUsedVerb() verb.Verb {
	return verb.Def[whereUsedIn, whereUsedOut]{
		Name:    "where_used",
		Summary: "List all that a change to a file affects: derived parts, assemblies at every level, and drawings.",
		Details: "There is a row for each configuration of each user. The whole project is searched, unless `root` names a folder.",
		Example: `{"filePath": "examples/sheave-block/Bought/608-2RS.SLDPRT", "root": "examples"}`,
		Timeout: longRead, Everyday: true, AppOptional: true,
		Plan: readsFiles[whereUsedIn],
		Run:  runWhereUsed,
	}
}

type whereUsedIn struct {
	fileArgs
	Root verb.Path `json:"root" arg:"positional" doc:"the folder to search; by default the file's project"`
	searchArgs
}

type whereUsedOut struct {
	fileAnswer
	Root          string            `json:"root"`
	UsedBy        []project.Use     `json:"usedBy" doc:"relation is component, derived, in-context or drawing. quantity counts unsuppressed instances of the file, or of the parts derived from it; depth 1 is a direct use; through splits the quantity among the documents that lead to the file"`
	Complete      bool              `json:"complete" doc:"false if anything under root could not be searched, or the project may be larger"`
	FilesSearched int               `json:"filesSearched"`
	Unreadable    []project.Problem `json:"unreadable" doc:"files and folders that may hide further users"`
}

func (out whereUsedOut) Caveat() string {
	if !out.Complete {
		return "The search was INCOMPLETE, so there may be more uses."
	}
	return "Only " + out.Root + " was searched. To find uses elsewhere, give a wider root."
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
		path := relative(out.Root, use.FilePath)
		rows[i] = []string{path, design.OrBlank(use.Configuration), quantity, strings.Join(notes, ", "), sharesOf(use)}
	}
	if len(rows) > 0 {
		p.Table([]string{"Used by", "Configuration", "Qty", "As", "Through"}, rows)
		p.Line("")
	}
	p.Line("%s among the %s under %s", text.Count(len(rows), "use"), text.Count(out.FilesSearched, "file"), out.Root)
	printProblems(p, out.Unreadable)
}

func sharesOf(use project.Use) string {
	var shares []string
	for _, share := range use.Through {
		name := cmp.Or(share.FileName, "directly")
		if len(use.Through) > 1 && share.Quantity != nil {
			name += " (" + strconv.Itoa(*share.Quantity) + ")"
		}
		shares = append(shares, name)
	}
	return strings.Join(shares, ", ")
}

func runWhereUsed(ctx context.Context, call *verb.Call, in whereUsedIn) (whereUsedOut, error) {
	out := whereUsedOut{fileAnswer: fileAnswer{fromFile, in.path()}, Root: project.Spell(string(in.Root))}
	if err := project.Exists(out.FilePath); err != nil {
		return out, err
	}
	if sldfile.KindOfName(out.FilePath) == "" {
		return out, verb.Fail(design.CodeUnsupportedFile, "%s is not a SOLIDWORKS file, so no document can refer to it", out.FilePath)
	}
	dir := filepath.Dir(out.FilePath)
	if out.Root != "" && !project.IsUnder(out.Root, dir) { // as a library part may
		in.SearchPaths = append(in.SearchPaths, verb.Path(dir))
	}
	proj, err := in.openFolder(ctx, call, cmp.Or(out.Root, dir))
	if err != nil {
		return out, err
	}
	if err := proj.CanList(cmp.Or(out.Root, dir)); err != nil {
		return out, err
	}
	var searched project.Contents
	if searched.Root = out.Root; out.Root == "" {
		searched = proj.Contents()
	} else {
		searched.Paths, searched.Problems = proj.Documents(out.Root)
	}
	uses, unreadable, err := proj.WhereUsed(ctx, out.FilePath, searched.Paths)
	out.Root, out.UsedBy, out.FilesSearched = searched.Root, uses, len(searched.Paths)
	out.Unreadable = append(append([]project.Problem{}, searched.Problems...), unreadable...)
	out.Complete = len(out.Unreadable) == 0
	return out, err
}
