package swx

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/guard"
	"deskhand/internal/swx/host"
	"deskhand/internal/swx/live"
	"deskhand/internal/swx/sldworks"
)

func (sw *solidworks) openDocumentVerbs() []verb.Verb {
	return []verb.Verb{
		sw.state(), sw.docs(), sw.newDocument(), sw.open(), sw.importFile(), sw.activateDocument(),
		sw.show("part"), sw.show("assembly"), sw.show("drawing"),
		sw.save(), sw.saveAs(), sw.closeDoc(), sw.closeAllDocuments(), sw.closeImportTemps(),
	}
}

type stateOut struct {
	live.State
	blockingDialogs
}

func (sw *solidworks) state() verb.Verb {
	return verb.Def[patient, stateOut]{
		Name: "state", Aliases: []string{"get_app_state"},
		Summary: "Say which SOLIDWORKS is running, what it has open, and whether the user is in a sketch, a command or a dialog.",
		Plan:    planned[patient](verb.Read),
		Run: func(ctx context.Context, call *verb.Call, in patient) (stateOut, error) {
			dialogs := sw.blockingDialogs(ctx)
			state, err := ask(ctx, sw, call, live.GetState, in.request(), live.None{})
			if err != nil && len(dialogs.Dialogs) > 0 {
				call.Attach("blockingDialogs", dialogs.Dialogs) // the likely cause
			}
			return stateOut{state, dialogs}, err
		},
	}
}

type docsOut struct {
	live.Answer
	Count     int            `json:"count"`
	Documents []live.Summary `json:"documents"`
}

func (d docsOut) Print(p *text.Printer) {
	var rows [][]string
	for _, doc := range d.Documents {
		var notes []string
		for note, applies := range map[string]bool{"active": doc.IsActive, "unsaved": !doc.IsSaved, "hidden": !doc.Visible} {
			if applies {
				notes = append(notes, note)
			}
		}
		slices.Sort(notes)
		rows = append(rows, []string{doc.Name, doc.Type, doc.Owner, strings.Join(notes, ", "), doc.FilePath})
	}
	if rows != nil {
		p.Table([]string{"Name", "Type", "Owner", "State", "File"}, rows)
	}
	p.Note("%s open (%s)", text.Count(d.Count, "document"), d.Source)
}

func (sw *solidworks) docs() verb.Verb {
	return verb.Def[patient, docsOut]{
		Name: "docs", Everyday: true,
		Summary: "List the documents that are open in SOLIDWORKS, and whose each is.",
		Details: "swx may change a document that it `made`, and close one that it `made` or `opened`. The rest are the user's.",
		Plan:    planned[patient](verb.Read),
		Run: func(ctx context.Context, call *verb.Call, in patient) (docsOut, error) {
			state, err := ask(ctx, sw, call, live.GetState, in.request(), live.None{})
			return docsOut{state.Answer, len(state.Documents), state.Documents}, err
		},
	}
}

func docKind(name string) sldworks.DocKind {
	return map[string]sldworks.DocKind{"": sldworks.Part, "part": sldworks.Part, "assembly": sldworks.Assembly, "drawing": sldworks.Drawing}[name]
}

type newDocumentIn struct {
	Type        string `json:"type" enum:"part,assembly,drawing" arg:"positional" doc:"part by default"`
	Template    string `json:"template" doc:"a full path, or the name of one in SOLIDWORKS's template folders; the user's default otherwise"`
	KeepUnsaved bool   `json:"keepUnsaved" doc:"has no effect: nothing is ever closed to make room"`
	patient
}

func (sw *solidworks) newDocument() verb.Verb {
	return verb.Def[newDocumentIn, live.Opened]{
		Name: "new_document", Everyday: true,
		Summary: "Make an empty part, assembly or drawing, which swx may then change freely.",
		Example: `{"type":"part"}`,
		Hint:    "Later verbs default to this document. Build it with run_script. create_drawing makes a drawing with its views.",
		Plan:    planned[newDocumentIn](verb.Create),
		Run: relay(sw, live.NewDocument, func(in newDocumentIn) live.NewArgs {
			return live.NewArgs{Kind: docKind(in.Type), Template: in.Template}
		}),
	}
}

type openIn struct {
	FilePath      verb.Path `json:"filePath" alias:"path" arg:"required,positional" doc:"a part, assembly or drawing"`
	Configuration string    `json:"configuration" doc:"the last saved one by default"`
	ReadOnly      *bool     `json:"readOnly" doc:"true by default; false locks the user's file, and needs the write opt-in"`
	patient
}

func (in openIn) writable() bool { return in.ReadOnly != nil && !*in.ReadOnly }

func (sw *solidworks) open() verb.Verb {
	return verb.Def[openIn, live.Opened]{
		Name: "open", Aliases: []string{"open_design"}, Everyday: true, Timeout: slow,
		Summary: "Open a SOLIDWORKS file, read-only, behind the user's active document.",
		Example: `{"filePath":"gearbox.SLDASM"}`,
		Hint:    "Later verbs default to this document. close_doc closes it, unless it was open already.",
		Plan: func(in openIn) verb.Plan {
			plan := in.plan(verb.Create)
			if plan.Target = string(in.FilePath); in.writable() {
				plan.Effect = verb.Disturb
			}
			return plan
		},
		Run: func(ctx context.Context, call *verb.Call, in openIn) (live.Opened, error) {
			op := live.Open
			if in.writable() {
				op = live.OpenForWriting
			}
			return ask(ctx, sw, call, op, in.request(), live.OpenArgs{Path: string(in.FilePath), Configuration: in.Configuration})
		},
	}
}

type importIn struct {
	FilePath verb.Path `json:"filePath" alias:"path" arg:"required,positional" doc:"a STEP, IGES, Parasolid or ACIS file"`
	patient
}

func (in importIn) Validate() error {
	// Others, such as DXF and meshes, stop at a wizard or come in as graphics.
	known := []string{".step", ".stp", ".igs", ".iges", ".x_t", ".x_b", ".sat"}
	if !slices.Contains(known, strings.ToLower(filepath.Ext(string(in.FilePath)))) {
		return fmt.Errorf("import reads %s; open reads SOLIDWORKS's own files", strings.Join(known, ", "))
	}
	return nil
}

func (sw *solidworks) importFile() verb.Verb {
	return verb.Def[importIn, live.Imported]{
		Name: "import", Aliases: []string{"import_step"}, Timeout: slow,
		Summary: "Import a foreign CAD file as a new document that is not linked to it, and report its size.",
		Example: `{"filePath":"motor.step"}`,
		Hint:    "Check sizeMm: a file written in the wrong unit is out by 10, 25.4 or 1000. Keep it with save_as, or drop it with close_import_temps.",
		Plan:    planned[importIn](verb.Create),
		Run: func(ctx context.Context, call *verb.Call, in importIn) (live.Imported, error) {
			if _, err := os.Stat(string(in.FilePath)); err != nil {
				return live.Imported{}, err
			}
			return ask(ctx, sw, call, live.Import, in.request(), string(in.FilePath))
		},
	}
}

// namedTarget also takes the document as name, as the Fusion bridge does.
type namedTarget struct {
	Name string `json:"name" arg:"positional" doc:"the same as targetDocument"`
	target
}

func (t namedTarget) Validate() error {
	if t.Name != "" && t.TargetDocument != "" {
		return errors.New("give name or targetDocument, not both")
	}
	return nil
}

func (t namedTarget) request() host.Request {
	t.TargetDocument += t.Name
	return t.target.request()
}

func (sw *solidworks) activateDocument() verb.Verb {
	return verb.Def[namedTarget, live.Shown]{
		Name:    "activate_document",
		Summary: "Make an open document the active one in SOLIDWORKS, and the default for later verbs.",
		Example: `{"name":"gearbox.SLDASM"}`,
		Plan:    planned[namedTarget](verb.Read),
		Run:     relay(sw, live.Show, func(namedTarget) sldworks.DocKind { return 0 }),
	}
}

// openOrFile is a document that SOLIDWORKS opens read-only if it must.
type openOrFile struct {
	FilePath verb.Path `json:"filePath" alias:"path" arg:"positional" doc:"a file; without one, a document that is open"`
	target
}

func (o openOrFile) subject() fileOrLive   { return fileOrLive{FilePath: o.FilePath, target: o.target} }
func (o openOrFile) Validate() error       { return o.subject().Validate() }
func (o openOrFile) request() host.Request { return o.subject().request() }

func (sw *solidworks) show(kind string) verb.Verb {
	return verb.Def[openOrFile, live.Shown]{
		Name: "show_" + kind, Timeout: slow,
		Summary: "Put a" + map[bool]string{true: "n"}[kind == "assembly"] + " " + kind + " in front in SOLIDWORKS for the user to see, opening it read-only if need be.",
		Details: "The SOLIDWORKS window is not raised, and the view of one of the user's own documents is not changed.",
		Example: `{"filePath":"bracket` + docKind(kind).Extension() + `"}`,
		Plan:    planned[openOrFile](verb.Create),
		Run:     relay(sw, live.Show, func(openOrFile) sldworks.DocKind { return docKind(kind) }),
	}
}

func (sw *solidworks) save() verb.Verb {
	return verb.Def[target, live.Saved]{
		Name: "save", Timeout: slow,
		Summary: "Save a document to its own file, and none of those that it refers to.",
		Plan:    planned[target](verb.Modify),
		Run:     relay(sw, live.Save, noArgs[target]),
	}
}

type saveAsIn struct {
	OutputPath verb.OutputPath `json:"outputPath" alias:"filePath" arg:"required,positional" doc:"a new .SLDPRT, .SLDASM or .SLDDRW file"`
	Copy       bool            `json:"copy" doc:"write a copy and leave the open document as it is; allowed for any document"`
	target
}

func (in saveAsIn) Validate() error {
	if sldworks.KindOf(string(in.OutputPath)) == 0 {
		return errors.New("outputPath must end in .SLDPRT, .SLDASM or .SLDDRW; export writes other formats")
	}
	return nil
}

func (sw *solidworks) saveAs() verb.Verb {
	return verb.Def[saveAsIn, live.Saved]{
		Name: "save_as", Everyday: true, Timeout: slow,
		Summary: "Save a document under a new name, which it then keeps; or write a copy.",
		Example: `{"outputPath":"bracket.SLDPRT"}`,
		Hint:    "It stays open, and later verbs still default to it; save keeps further changes. From its file, make_variants makes other sizes and create_drawing a drawing.",
		Plan: func(in saveAsIn) verb.Plan {
			if in.Copy {
				return in.plan(verb.Create)
			}
			return in.plan(verb.Modify)
		},
		Run: func(ctx context.Context, call *verb.Call, in saveAsIn) (out live.Saved, err error) {
			request, path := in.request(), string(in.OutputPath)
			if in.Copy {
				out.Answer, err = sw.exportCopy(ctx, call, request, path, live.ExportArgs{})
				out.FilePath = path
				return out, err
			}
			// This cannot be staged, because the document takes the name of the file that it is saved to.
			request.Destination = path
			if out, err = ask(ctx, sw, call, live.SaveAs, request, live.None{}); err == nil {
				err = checkExport(path)
			}
			return out, err
		},
	}
}

type closeIn struct {
	Save bool `json:"save" doc:"save it first; otherwise the changes that swx made are discarded"`
	namedTarget
}

func (sw *solidworks) closeDoc() verb.Verb {
	return verb.Def[closeIn, live.Closed]{
		Name: "close_doc", Aliases: []string{"close_document"}, Everyday: true, Timeout: slow,
		Summary: "Close a document that swx made or opened.",
		Details: "It refuses if the user has since edited the document, or if SOLIDWORKS would close another of theirs with it (`" + live.CodeSideEffect + "`).",
		Plan:    planned[closeIn](verb.Modify),
		Run: func(ctx context.Context, call *verb.Call, in closeIn) (live.Closed, error) {
			request := in.request()
			if in.Save {
				saved, err := ask(ctx, sw, call, live.Save, request, live.None{})
				if err != nil {
					return live.Closed{}, err
				}
				request.Target = guard.Ref{Name: saved.FilePath}
			}
			return ask(ctx, sw, call, live.Close, request, live.None{})
		},
	}
}

type closeAllIn struct {
	Save           bool `json:"save" doc:"first save each document that has a file"`
	DiscardUnsaved bool `json:"discardUnsaved" alias:"force" doc:"also close those with unsaved changes, and lose them"`
	patient
}

func (in closeAllIn) Validate() error {
	if in.Save && in.DiscardUnsaved {
		return errors.New("save and discardUnsaved together would lose whatever failed to save; call with save first")
	}
	return nil
}

func (sw *solidworks) closeAllDocuments() verb.Verb {
	return verb.Def[closeAllIn, live.Sweep]{
		Name: "close_all_documents", Timeout: slow,
		Summary: "Close every document, the user's too, keeping those with unsaved changes. Needs the write opt-in.",
		Plan:    planned[closeAllIn](verb.Disturb),
		Run: relay(sw, live.CloseAll, func(in closeAllIn) live.CloseAllArgs {
			return live.CloseAllArgs{Save: in.Save, Discard: in.DiscardUnsaved}
		}),
	}
}

func (sw *solidworks) closeImportTemps() verb.Verb {
	return verb.Def[patient, live.Sweep]{
		Name:    "close_import_temps",
		Summary: "Close the documents that import made and that nobody has changed or saved since.",
		Plan:    planned[patient](verb.Create), // it reaches only what swx created
		Run:     relay(sw, live.CloseImports, noArgs[patient]),
	}
}
