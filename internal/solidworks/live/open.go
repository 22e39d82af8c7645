package live

import (
	"cmp"
	"errors"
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

func (s *Session) opened(already bool) report.Opened {
	d := s.Target
	o := report.Opened{Type: d.Kind().String(), FilePath: d.Identity.Path, ReadOnly: d.ReadOnly(), AlreadyOpen: already, Units: d.LengthUnit()}
	if d.Kind() != sldworks.Drawing {
		o.Configuration = d.ActiveConfiguration().Name()
	}
	return o
}

type OpenArgs struct {
	Path, Configuration string
	Lightweight         bool
}

var Open = Op[OpenArgs, report.Opened]{Terms{"open", guard.Free, NoTarget}, func(s *Session, in OpenArgs) (report.Opened, error) {
	return s.openTarget(in, true)
}}

// OpenForWriting locks the user's file, and converts an older one in memory.
var OpenForWriting = Op[OpenArgs, report.Opened]{Terms{Name: "open_for_writing"}, func(s *Session, in OpenArgs) (report.Opened, error) {
	return s.openTarget(in, false)
}}

func (s *Session) openTarget(in OpenArgs, readOnly bool) (_ report.Opened, err error) {
	var already bool
	if s.Target, already, err = s.open(in, readOnly); err != nil {
		return report.Opened{}, err
	}
	if already {
		err = s.makeDefault()
	}
	o := s.opened(already)
	if in.Configuration != "" && !strings.EqualFold(o.Configuration, in.Configuration) {
		if !already {
			s.CloseAfterwards()
		}
		return o, cmp.Or[error](err, s.Target.RequireConfiguration(in.Configuration),
			verb.Fail(codes.ConfigurationNotActive, "%s is open in configuration %q, not %q", s.Target.Identity.Title, o.Configuration,
				in.Configuration).
				WithHint("A document that is open already is not switched."))
	}
	if o.ReadOnly && !readOnly {
		s.Warn("it is open read-only: it was open already, or its file is locked")
	}
	return o, err
}

// makeDefault makes the Target the caller's latest document, without changing whose it is.
func (s *Session) makeDefault() error {
	claim := s.Ownership.Claim(s.Target.Identity)
	claim.Document = s.Target.State
	if claim.Origin == guard.Loaded {
		claim.Origin = guard.Opened
	}
	return s.claim(claim)
}

// open returns the document of a file, and whether it was in memory before.
func (s *Session) open(in OpenArgs, readOnly bool) (d Document, already bool, err error) {
	before, err := s.Documents()
	if i := slices.IndexFunc(before, func(d Document) bool { return SamePath(d.Identity.Path, in.Path) }); i >= 0 {
		return before[i], true, nil
	}
	kind := sldworks.KindOf(in.Path)
	if kind == 0 {
		return d, false, verb.Fail(verb.CodeInvalidArguments, "%s is not a SOLIDWORKS part, assembly or drawing", in.Path).
			WithHint("import reads STEP, IGES and other foreign files.")
	}
	if _, missing := os.Stat(in.Path); missing != nil {
		return d, false, verb.Fail(verb.CodeFileNotFound, "%w", missing)
	}
	if err := cmp.Or(err, s.RequireIdle()); err != nil {
		return d, false, err
	}
	var outcome sldworks.Opened
	d, err = s.borrowActiveDocument(func() (_ sldworks.Doc, err error) {
		if outcome, err = s.App.Open(in.Path, kind, sldworks.Opening{
			Configuration: in.Configuration, ReadOnly: readOnly, Lightweight: in.Lightweight,
		}); err != nil {
			err = verb.Fail(verb.CodeOpenFailed, "cannot open %s: %w", in.Path, err)
		}
		return outcome.Doc, err
	})
	// It may have been open under another spelling of its path, or the user may have just opened it.
	if already = outcome.Already ||
		slices.ContainsFunc(before, func(b Document) bool { return b.FileName() == d.FileName() }); err != nil || already {
		return d, already, err
	}
	if kind == sldworks.Assembly && !in.Lightweight { // the options for large assemblies can override what was asked for
		d.Resolve()
	}
	if outcome.MissingFiles {
		s.Warn("%s refers to files that SOLIDWORKS could not find", d.Identity.Title)
	}
	return d, false, s.claimWithReferences(guard.Claim{Document: d.State, Origin: guard.Opened}, d, before)
}

// claimWithReferences also claims the hidden documents that came into memory with d.
func (s *Session) claimWithReferences(claim guard.Claim, d Document, before []Document) error {
	if err := s.claim(claim); err != nil {
		return err
	}
	s.Ownership.Working = &d.Identity
	used := ReferencedFiles(d)
	if len(used) == 0 {
		return nil
	}
	after, err := s.RelistDocuments()
	var loaded []guard.Claim
	for _, a := range after {
		switch {
		case !used[FileKey(a.Identity.Path)]:
		case !slices.ContainsFunc(before, func(b Document) bool { return b.FileName() == a.FileName() }):
			if a.IsHidden() {
				loaded = append(loaded, guard.Claim{Document: a.State, Origin: guard.Loaded})
			}
		case !within(filepath.Dir(d.Identity.Path), a.Identity.Path):
			s.Warn("%s uses %s because that was already open; a file of the same name may be meant", d.Identity.Title, a.Identity.Path)
		}
	}
	if err != nil {
		return err
	}
	return s.claim(loaded...)
}

// Borrow returns the document of a file, opened read-only until the request ends if it was not open.
func (s *Session) Borrow(path string) (Document, error) { return s.borrow(OpenArgs{Path: path}, true) }

func (s *Session) borrow(in OpenArgs, readOnly bool) (Document, error) {
	d, already, err := s.open(in, readOnly)
	if d.Exists() && !already {
		err = errors.Join(err, s.remember(savedItem{What: openedFile, Document: d.Identity}))
	}
	return d, err
}

// Imported adds the size, by which a file in the wrong unit shows.
type Imported struct {
	report.Opened
	SizeMm    *[3]float64 `json:"sizeMm"`
	SizeKnown bool        `json:"sizeKnown"`
	BodyCount *int        `json:"bodyCount" doc:"solid bodies; 0 if it holds only surfaces"`
}

var Import = Op[string, Imported]{Terms{"import", guard.Free, NoTarget}, func(s *Session, path string) (out Imported, err error) {
	before, err := s.Documents()
	if err := cmp.Or(err, s.RequireIdle()); err != nil {
		return out, err
	}
	err = s.BorrowSettings(sldworks.Interconnect.Off(), sldworks.RunDiagnostics.Off(), sldworks.OfferDiagnostics.Off(),
		sldworks.UseDefaultTemplates.On())
	if err != nil {
		return out, err
	}
	s.Target, err = s.borrowActiveDocument(func() (sldworks.Doc, error) {
		doc, err := s.App.Import(path)
		if err != nil {
			err = verb.Fail(verb.CodeOpenFailed, "cannot import %s: %w", path, err)
		}
		return doc, err
	})
	if err != nil {
		return out, err
	}
	if slices.ContainsFunc(before, func(b Document) bool { return b.Is(s.Target.Identity) }) {
		return out, NoEffect("importing %s made no new document", path)
	}
	if err := s.claimWithReferences(guard.Claim{Document: s.Target.State, Origin: guard.Made, Temporary: true}, s.Target, before); err != nil {
		return out, err
	}
	if err := s.claimEmptyParts(before); err != nil {
		return out, err
	}
	if ReferencedFiles(s.Target)[FileKey(path)] {
		s.Warn("the document is still linked to %s", path)
	}
	out.Opened = s.opened(false)
	var found report.Bodies
	if err := s.Attempt(func() (err error) { found, err = inspectBodies(s, None{}); return err }); err != nil {
		s.Warn("its size could not be read: %v", err)
	}
	out.BodyCount, out.SizeMm = found.BodyCount, found.Size()
	out.SizeKnown = out.SizeMm != nil
	return out, nil
}}

// claimEmptyParts takes the empty part that an import can leave behind, and has it closed when the request ends.
func (s *Session) claimEmptyParts(before []Document) error {
	after, err := s.RelistDocuments()
	for _, d := range after {
		known := d.Is(s.Target.Identity) || slices.ContainsFunc(before, func(b Document) bool { return b.Is(d.Identity) })
		if !known && d.Identity.Path == "" && !d.State.Unsaved && d.Kind() == sldworks.Part && len(d.Bodies()) == 0 {
			err = errors.Join(err, s.claim(guard.Claim{Document: d.State, Origin: guard.Made, Temporary: true}),
				s.remember(savedItem{What: openedFile, Document: d.Identity}))
		}
	}
	return err
}

type Shown struct {
	report.Answer
	ActiveDocument string `json:"activeDocument"`
}

// Show is the one Op that leaves another document active, since that is what it is for. It takes the
// kind that the document must be, or 0.
var Show = Op[sldworks.DocKind, Shown]{Terms{"show", guard.Free, AnyTarget}, func(s *Session, kind sldworks.DocKind) (_ Shown, err error) {
	if err = s.RequireIdle(); err == nil && kind != 0 {
		_, err = s.RequireKind(kind)
	}
	if err == nil {
		_, err = s.activate(s.Target)
	}
	if err != nil {
		return Shown{}, err
	}
	s.saved = savedState{} // a file that was opened for this stays open
	s.Target = Describe(s.Target.Doc)
	if s.Ownership.Claim(s.Target.Identity).Origin != guard.Users && kind != 0 && kind != sldworks.Drawing {
		s.Target.ZoomToFit()
	}
	return Shown{ActiveDocument: s.Target.Identity.Title}, errors.Join(s.writeJournal(), s.makeDefault())
}}
