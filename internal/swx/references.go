package swx

import (
	"context"
	"path/filepath"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
)

func referencesVerb() verb.Verb {
	return verb.Def[referencesIn, referencesOut]{
		Name:    "references",
		Summary: "List every file that a document needs, in any configuration, and which are missing or ambiguous.",
		Example: `{"filePath": "examples/sheave-block/SB-100.SLDDRW"}`,
		Timeout: longRead, Everyday: true, AppOptional: true,
		Plan: readsFiles[referencesIn],
		Run:  runReferences,
	}
}

type referencesOut struct {
	fileAnswer
	References   []*project.Need `json:"references" doc:"status is found, embedded, missing, library, unreadable, or unused for a drawing's leftover"`
	Complete     bool            `json:"complete" doc:"every file that it needs is here and readable"`
	MissingFiles []string        `json:"missingFiles" doc:"the project's own files that were not found"`
	LibraryParts []string        `json:"libraryParts" doc:"Toolbox parts that this machine lacks"`
	Ambiguous    []string        `json:"ambiguous" doc:"names that could mean several different files"`
	Unreadable   []string        `json:"unreadable"`
	InContext    []project.Tie   `json:"inContext" doc:"what its parts were designed against; they open without those, so complete ignores them"`
}

func (out referencesOut) Caveat() string {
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
	for _, tie := range out.InContext {
		p.Note("%s refers in context to %s.", tie.Part, tie.FileName)
	}
	printWarnings(p, warnings)
}

func runReferences(ctx context.Context, call *verb.Call, in referencesIn) (referencesOut, error) {
	out := referencesOut{fileAnswer: fileAnswer{fromFile, in.path()}, Ambiguous: []string{}}
	proj, err := in.openProject(ctx, call, out.FilePath)
	if err != nil {
		return out, err
	}
	out.References, err = proj.Needs(ctx, 0, out.FilePath)
	if err != nil {
		return out, err
	}
	if err := proj.MarkDamaged(ctx, out.References); err != nil {
		return out, err
	}
	out.MissingFiles, out.LibraryParts = project.Named(out.References, design.Missing), project.Named(out.References, design.Library)
	out.Unreadable = project.Named(out.References, design.Unreadable)
	out.Complete = len(out.MissingFiles)+len(out.LibraryParts)+len(out.Unreadable) == 0
	for _, need := range out.References {
		if need.Alternatives != nil {
			out.Ambiguous = append(out.Ambiguous, need.FileName)
		}
	}
	out.InContext, err = proj.Ties(ctx, out.FilePath, out.References)
	return out, err
}

func noteDoubts(warnings *design.Warnings, need *project.Need) {
	if need.Alternatives != nil {
		warnings.Add("%s is ambiguous: %s was used, and not %s.", need.FileName, design.OrBlank(need.FilePath), design.Some(need.Alternatives))
	}
	if need.Error != "" {
		warnings.Add("%s, so what it needs may be unknown.", need.Error)
	}
}

type referencesIn struct {
	fileArgs
	searchArgs
}
