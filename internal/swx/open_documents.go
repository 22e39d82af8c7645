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
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/report"
	"deskhand/internal/solidworks/client"
	"deskhand/internal/solidworks/host"
	"deskhand/internal/solidworks/live"
	"deskhand/internal/solidworks/sldworks"
)

func (sw *solidworks) openDocumentVerbs() []verb.Verb {
	return []verb.Verb{
		sw.state(), sw.docs(), sw.newDocument(), sw.open(), sw.importFile(), sw.activateDocument(),
		sw.show("a", "part"), sw.show("an", "assembly"), sw.show("a", "drawing"),
	}
}

type stateOut struct {
	live.State
	client.BlockingDialogs
}

func (sw *solidworks) state() verb.Verb {
	return verb.Def[timeoutArgs, stateOut]{
		Name: "state", Aliases: []string{"get_app_state"},
		Summary: "Say which SOLIDWORKS is running, what it has open, and whether the user is in a sketch, a command or a dialog.",
		Plan:    withEffect[timeoutArgs](verb.Read),
		Run: func(ctx context.Context, call *verb.Call, in timeoutArgs) (stateOut, error) {
			dialogs := sw.BlockingDialogs(ctx)
			state, err := client.Ask(ctx, sw.Client, call, live.GetState, in.request(), live.None{})
			if err != nil && len(dialogs.Dialogs) > 0 {
				call.Attach("blockingDialogs", dialogs.Dialogs) // the likely cause
			}
			return stateOut{state, dialogs}, err
		},
	}
}

type docsOut struct {
	report.Answer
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
	return verb.Def[timeoutArgs, docsOut]{
		Name: "docs", Everyday: true,
		Summary: "List the documents that are open in SOLIDWORKS, and whose each is.",
		Details: "swx may change a document that it `made`, and close one that it `made` or `opened`. The rest are the user's.",
		Plan:    withEffect[timeoutArgs](verb.Read),
		Run: func(ctx context.Context, call *verb.Call, in timeoutArgs) (docsOut, error) {
			state, err := client.Ask(ctx, sw.Client, call, live.GetState, in.request(), live.None{})
			return docsOut{state.Answer, len(state.Documents), state.Documents}, err
		},
	}
}

type newDocumentIn struct {
	Type        string `json:"type" enum:"part,assembly,drawing" arg:"positional" doc:"part by default"`
	Template    string `json:"template" doc:"a full path, or the name of one in SOLIDWORKS's template folders; the user's default otherwise"`
	KeepUnsaved bool   `json:"keepUnsaved" doc:"has no effect: nothing is ever closed to make room"`
	timeoutArgs
}

func (sw *solidworks) newDocument() verb.Verb {
	return verb.Def[newDocumentIn, report.Opened]{
		Name: "new_document", Everyday: true,
		Summary: "Make an empty part, assembly or drawing, which swx may then change freely.",
		Example: `{"type":"part"}`,
		Hint:    "Later verbs default to this document. Build it with run_script. create_drawing makes a drawing with its views.",
		Plan:    withEffect[newDocumentIn](verb.Create),
		Run: relay(sw, live.NewDocument, func(in newDocumentIn) live.NewArgs {
			return live.NewArgs{Kind: sldworks.KindNamed(in.Type), Template: in.Template}
		}),
	}
}

type openIn struct {
	FilePath      verb.Path       `json:"filePath" alias:"path" arg:"required,positional" doc:"a part, assembly or drawing"`
	Configuration string          `json:"configuration" doc:"the last saved one by default"`
	ReadOnly      *bool           `json:"readOnly" doc:"true by default; false locks the user's file, and needs the write opt-in"`
	Copy          bool            `json:"copy" doc:"open a copy that swx may change, and leave the original as it is"`
	OutputPath    verb.OutputPath `json:"outputPath" doc:"with copy: a new file for it, under another name; without one, save_as gives it a file"`
	timeoutArgs
}

func (in openIn) Validate() error {
	switch {
	case in.OutputPath != "" && !in.Copy:
		return errors.New("outputPath needs copy:true")
	case in.Copy && in.ReadOnly != nil:
		return errors.New("a copy can always be changed, so give copy or readOnly, not both")
	}
	return nil
}

func (in openIn) writable() bool { return in.ReadOnly != nil && !*in.ReadOnly }

func (sw *solidworks) open() verb.Verb {
	return verb.Def[openIn, report.Opened]{
		Name: "open", Aliases: []string{"open_design"}, Everyday: true, Timeout: client.SlowLimit,
		Summary: "Open a SOLIDWORKS file read-only, or a copy of it to change, behind the user's active document.",
		Example: `{"filePath":"gearbox.SLDASM"}`,
		Hint:    "Later verbs default to this document. close_doc closes it, unless it was open already.",
		Plan: func(in openIn) verb.Plan {
			plan := in.plan(verb.Create)
			plan.Target = string(in.FilePath)
			if in.writable() {
				plan.Effect = verb.Disturb
			}
			return plan
		},
		Run: func(ctx context.Context, call *verb.Call, in openIn) (report.Opened, error) {
			if in.Copy {
				request := host.Request{File: project.Spell(string(in.FilePath)), Destination: string(in.OutputPath)}
				return client.Ask(ctx, sw.Client, call, live.OpenCopy, request, in.Configuration)
			}
			op := live.Open
			if in.writable() {
				op = live.OpenForWriting
			}
			return client.Ask(ctx, sw.Client, call, op, in.request(), live.OpenArgs{Path: string(in.FilePath), Configuration: in.Configuration})
		},
	}
}

type importIn struct {
	FilePath verb.Path `json:"filePath" alias:"path" arg:"required,positional" doc:"a STEP, IGES, Parasolid or ACIS file"`
	timeoutArgs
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
		Name: "import", Aliases: []string{"import_step"}, Timeout: client.SlowLimit,
		Summary: "Import a foreign CAD file as a new document that is not linked to it, and report its size.",
		Example: `{"filePath":"motor.step"}`,
		Hint: "Check sizeMm: a file written in the wrong unit is out by 10, 25.4 or 1000. " +
			"Keep it with save_as, or drop it with close_import_temps.",
		Plan: withEffect[importIn](verb.Create),
		Run: func(ctx context.Context, call *verb.Call, in importIn) (live.Imported, error) {
			if _, err := os.Stat(string(in.FilePath)); err != nil {
				return live.Imported{}, err
			}
			return client.Ask(ctx, sw.Client, call, live.Import, in.request(), string(in.FilePath))
		},
	}
}

func (sw *solidworks) activateDocument() verb.Verb {
	return verb.Def[namedTarget, live.Shown]{
		Name:    "activate_document",
		Summary: "Make an open document the active one in SOLIDWORKS, and the default for later verbs.",
		Example: `{"name":"gearbox.SLDASM"}`,
		Plan:    withEffect[namedTarget](verb.Read),
		Run:     relay(sw, live.Show, func(namedTarget) sldworks.DocKind { return 0 }),
	}
}

func (sw *solidworks) show(article, kind string) verb.Verb {
	return verb.Def[openOrFile, live.Shown]{
		Name: "show_" + kind, Timeout: client.SlowLimit,
		Summary: "Put " + article + " " + kind + " in front in SOLIDWORKS for the user to see, opening it read-only if need be.",
		Details: "The SOLIDWORKS window is not raised, and the view of one of the user's own documents is not changed.",
		Example: `{"filePath":"bracket` + sldworks.KindNamed(kind).Extension() + `"}`,
		Plan:    withEffect[openOrFile](verb.Create),
		Run:     relay(sw, live.Show, func(openOrFile) sldworks.DocKind { return sldworks.KindNamed(kind) }),
	}
}
