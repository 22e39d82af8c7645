package live

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/report"
	"deskhand/internal/solidworks/codes"
	"deskhand/internal/solidworks/guard"
	"deskhand/internal/solidworks/sldworks"
)

// NewArgs names a template by its path, or by its name in SOLIDWORKS's template folders.
type NewArgs struct {
	Kind     sldworks.DocKind
	Template string
}

var NewDocument = Op[NewArgs, report.Opened]{Terms{"new_document", guard.Free, NoTarget}, newDocument}

func newDocument(s *Session, in NewArgs) (report.Opened, error) {
	if err := s.Create(in); err != nil {
		return report.Opened{}, err
	}
	return s.opened(false), nil
}

// Create makes a document, and sets it as the Target.
func (s *Session) Create(in NewArgs) error {
	if err := s.RequireIdle(); err != nil {
		return err
	}
	candidates, err := s.templates(in)
	if err != nil {
		return err
	}
	// With these, a new document opens a dialog or starts a command.
	if err := s.BorrowSettings(map[sldworks.DocKind][]sldworks.Setting{
		sldworks.Assembly: {sldworks.StartAssembly.Off()},
		sldworks.Drawing:  {sldworks.AskForSheetFormat.Off(), sldworks.StartDrawingView.Off()},
	}[in.Kind]...); err != nil {
		return err
	}
	s.Target, err = s.borrowActiveDocument(func() (sldworks.Doc, error) {
		for _, template := range candidates {
			if doc := s.App.NewDocument(template); doc.Exists() {
				return doc, nil
			}
		}
		if slices.ContainsFunc(candidates, func(template string) bool { _, err := os.Stat(template); return err == nil }) {
			return sldworks.Doc{},
				verb.Fail(codes.HostAppExhausted, "SOLIDWORKS made no %s from a template that exists, so it has run out of resources", in.Kind)
		}
		return sldworks.Doc{}, verb.Fail(codes.TemplateFailed, "none of the templates %q exists", candidates).WithHint("Name one that does.")
	})
	if err != nil {
		return err
	}
	s.Ownership.Working = new(s.Target.Identity)
	if err := s.claim(guard.Claim{Document: s.Target.State, Origin: guard.Made}); err != nil {
		return err
	}
	_, err = s.RequireKind(in.Kind)
	return err
}

func (s *Session) templates(in NewArgs) ([]string, error) {
	extension := in.Kind.TemplateExtension()
	if filepath.IsAbs(in.Template) {
		if !strings.EqualFold(filepath.Ext(in.Template), extension) {
			return nil, verb.Fail(verb.CodeInvalidArguments, "a template for type %s ends in %s", in.Kind, extension)
		}
		return []string{in.Template}, nil
	}
	var paths, names []string
	for _, folder := range s.App.TemplateFolders() {
		entries, _ := os.ReadDir(folder) // a company's share may be offline
		for _, entry := range entries {
			if name := entry.Name(); strings.EqualFold(filepath.Ext(name), extension) {
				paths, names = append(paths, filepath.Join(folder, name)), append(names, name[:len(name)-len(extension)])
			}
		}
	}
	if in.Template == "" {
		return slices.DeleteFunc(append(s.App.Templates(in.Kind), paths...), func(t string) bool { return t == "" }), nil
	}
	for i, name := range names {
		if strings.EqualFold(name, in.Template) || strings.EqualFold(name+extension, in.Template) {
			return paths[i : i+1], nil
		}
	}
	return nil, verb.Fail(verb.CodeNotFound, "SOLIDWORKS's template folders have no %s template called %q", in.Kind, in.Template).
		WithHint(fmt.Sprintf("Give its full path, or one of %q.", names))
}
