package live

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/guard"
	"deskhand/internal/swx/sldworks"
)

type Saved struct {
	Answer
	FilePath string `json:"filePath"`
}

func saveFailed(d Document, cause error) error {
	return verb.Fail(CodeSaveFailed, "cannot save %s: %w", d.Identity.Title, cause)
}

var Save = Op[None, Saved]{Terms{"save", guard.Modify, OpenTarget}, func(s *Session, _ None) (Saved, error) {
	if err := s.requireIdle(); err != nil {
		return Saved{}, err
	}
	return Saved{FilePath: s.Target.Identity.Path}, save(s.Target)
}}

func save(d Document) error {
	if d.Identity.Path == "" {
		return verb.Fail(CodeSaveFailed, "%s has no file yet", d.Identity.Title).WithHint("Call save_as with an outputPath.")
	}
	if err := d.Save(); err != nil {
		return saveFailed(d, err)
	}
	if d.Unsaved() {
		return noEffect("%s still has unsaved changes after it was saved", d.Identity.Title)
	}
	return nil
}

func (s *Session) requireNative(path string) error {
	if kind := s.Target.Kind(); sldworks.KindOf(path) != kind {
		return verb.Fail(verb.CodeInvalidArguments, "%s is of type %s, so its file must end in %s", s.Target.Identity.Title, kind, kind.Extension()).
			WithHint("export writes other formats.")
	}
	return nil
}

// SaveAs gives the open document a new name and file.
var SaveAs = Op[None, Saved]{Terms{"save_as", guard.Modify, OpenTarget}, func(s *Session, _ None) (Saved, error) {
	if err := cmp.Or(s.requireNative(s.Destination), s.requireIdle()); err != nil {
		return Saved{}, err
	}
	if err := os.MkdirAll(filepath.Dir(s.Destination), 0o777); err != nil {
		return Saved{}, saveFailed(s.Target, err)
	}
	claim := s.Book.Claim(s.Target.Identity)
	if err := s.Target.SaveAs(s.Destination); err != nil {
		return Saved{}, saveFailed(s.Target, err)
	}
	if s.Target = describe(s.Target.Doc); fileKey(s.Target.Identity.Path) != fileKey(s.Destination) {
		return Saved{}, noEffect("%s was not saved as %s", s.Target.Identity.Title, s.Destination)
	}
	return Saved{FilePath: s.Target.Identity.Path}, s.claim(guard.Claim{Document: s.Target.state, Origin: claim.Origin})
}}

type ExportArgs struct {
	Coarse bool // for a mesh
}

// Export writes a copy in the format that the Destination's extension names.
var Export = Op[ExportArgs, Answer]{Terms{"export", guard.Free, AnyTarget}, func(s *Session, in ExportArgs) (Answer, error) {
	if isFlat(s.Destination) && s.Target.Kind() == sldworks.Part && !s.borrowed() {
		return Answer{}, s.flatPatternOfCopy(s.Destination)
	}
	prepare := s.takeOver
	if sldworks.KindOf(s.Destination) != 0 {
		prepare = s.requireIdle // a native copy needs no window, and ignores the selection
	}
	if err := prepare(); err != nil {
		return Answer{}, err
	}
	return Answer{}, s.exportTo(s.Destination, in)
}}

func (s *Session) exportTo(path string, in ExportArgs) error {
	quality := sldworks.STLQuality.Is(sldworks.STLFine)
	if in.Coarse {
		quality = sldworks.STLQuality.Is(sldworks.STLCoarse)
	}
	var err error
	switch strings.ToLower(filepath.Ext(path)) {
	case ".wrl", ".vrml":
		err = FormatBlocked()
	case ".sldprt", ".sldasm", ".slddrw":
		err = s.requireNative(path)
	case ".stl":
		err = s.borrowSettings(quality, sldworks.STLShowInfo.Off(), sldworks.STLPreview.Off(), sldworks.STLBinary.On(),
			sldworks.STLOneFile.On(), sldworks.STLKeepPosition.On(), sldworks.STLUnits.Is(sldworks.Millimetres))
	case ".step", ".stp":
		err = s.borrowSettings(sldworks.STEPConfigurationData.Off())
	case ".3mf":
		err = s.borrowSettings(quality, sldworks.ThreeMFShowInfo.Off(), sldworks.STLPreview.Off())
	case ".pdf":
		err = s.borrowSettings(sldworks.ViewPDFAfterSave.Off())
	case ".dxf", ".dwg":
		if err = s.borrowSettings(sldworks.DXFWithoutMapping.On(), sldworks.DXFSheets.Is(sldworks.AllSheetsInOneFile)); err == nil && s.Target.Kind() != sldworks.Drawing {
			return s.flatPattern(path)
		}
	}
	if err != nil {
		return err
	}
	if err := s.Target.SaveCopy(path); err != nil {
		return verb.Fail(CodeExportFailed, "cannot export %s: %w", s.Target.Identity.Title, err)
	}
	if !describe(s.Target.Doc).Is(s.Target.Identity) {
		return noEffect("SOLIDWORKS renamed %s when it was asked for a copy", s.Target.Identity.Title)
	}
	return nil
}

// FormatBlocked refuses VRML.
func FormatBlocked() error {
	return verb.Fail("format_blocked", "VRML export opens a dialog that nobody is there to answer").WithHint("Export STL or 3MF.")
}
