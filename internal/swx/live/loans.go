package live

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskhand/internal/bridge/state"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/guard"
	"deskhand/internal/swx/sldworks"
)

// loans are what a request has borrowed from the user.
type loans struct {
	Session guard.Session `json:"session"`
	// Settings hold the user's values. They outlast the session, as preferences do.
	Settings  []sldworks.Setting `json:"settings,omitempty"`
	Documents []loan             `json:"documents,omitempty"`
	// Back is the document that the user had in front, and Front the one that swx put there.
	Back  *guard.Identity `json:"back,omitempty"`
	Front *guard.Identity `json:"front,omitempty"`
	// Attempts counts the times that repaying has failed.
	Attempts int `json:"attempts,omitempty"`
}

type loan struct {
	What     string         `json:"what"`
	Document guard.Identity `json:"document"`
	// Exact is the sketcher's own option, for a loan of modelling.
	Exact bool `json:"exact,omitempty"`
	// Configuration is the one that was active.
	Configuration string `json:"configuration,omitempty"`
}

const (
	selectionLoan     = "selection"     // resume it
	modellingLoan     = "modelling"     // leave any sketch, and restore its option
	dialogsLoan       = "dialogs"       // let failed features raise them again
	windowLoan        = "window"        // hide the document again
	fileLoan          = "file"          // close it
	configurationLoan = "configuration" // activate it again
)

func (l *loans) any() bool { return len(l.Settings) > 0 || len(l.Documents) > 0 || l.Back != nil }

// hasFile reports whether a document was opened only for the length of a request.
func (l *loans) hasFile(id guard.Identity) bool {
	return slices.Contains(l.Documents, loan{What: fileLoan, Document: id})
}

func (s *Session) borrowed() bool { return s.loans.hasFile(s.Target.Identity) }

func (s *Session) journal() state.File[loans] { return state.File[loans]{Path: s.Journal, Version: 1} }

// note writes the loans down. Nothing is borrowed unless that succeeds.
func (s *Session) note() error {
	if err := s.App.Err(); err != nil {
		return err
	}
	s.loans.Session = s.ID
	return s.journal().Save(s.loans)
}

func (s *Session) owe(l loan) error {
	if err := s.App.Err(); err != nil {
		return err
	}
	s.loans.Documents = append(s.loans.Documents, l)
	return s.note()
}

// borrowSettings applies settings until the request ends.
func (s *Session) borrowSettings(wanted ...sldworks.Setting) error {
	var change []sldworks.Setting
	for _, w := range wanted {
		if theirs := s.App.Setting(w.Preference); theirs != w && s.App.Err() == nil {
			s.loans.Settings, change = append(s.loans.Settings, theirs), append(change, w)
		}
	}
	if change == nil {
		return s.App.Err()
	}
	if err := s.note(); err != nil {
		return err
	}
	for _, w := range change {
		if err := s.apply(w); err != nil {
			return noEffect("%w", err)
		}
	}
	return nil
}

// noticeFront records the active document as the user's choice, unless swx put it there.
func (s *Session) noticeFront() {
	active := describe(s.App.ActiveDoc())
	if active.Exists() && s.App.Err() == nil && (s.loans.Front == nil || !active.Is(*s.loans.Front)) {
		s.loans.Back, s.back = &active.Identity, active
	}
}

// borrowFront runs something that makes another document active, until the request ends.
func (s *Session) borrowFront(bring func() (sldworks.Doc, error)) (Document, error) {
	s.noticeFront()
	s.loans.Front = nil
	if err := s.note(); err != nil {
		return Document{}, err
	}
	doc, err := bring()
	if s.documents = nil; err != nil {
		return Document{}, err
	}
	d := describe(doc)
	if err := s.App.Err(); err != nil {
		return Document{}, err
	}
	s.loans.Front = &d.Identity
	return d, s.note()
}

func (s *Session) isActive(d Document) bool {
	active := describe(s.App.ActiveDoc())
	return active.Exists() && active.Is(d.Identity)
}

// activate goes by name, so it checks that the name found the right document.
func (s *Session) activate(d Document) (sldworks.Doc, error) {
	s.App.Activate(d.name())
	if !s.isActive(describe(d.Doc)) {
		return d.Doc, noEffect("%s did not become the active document", d.Identity.Title)
	}
	return d.Doc, nil
}

// bringForward makes d the active document until the request ends. A hidden one gets a window.
func (s *Session) bringForward(d *Document) error {
	if s.isActive(*d) {
		return nil
	}
	if d.hidden() {
		if err := s.owe(loan{What: windowLoan, Document: d.Identity}); err != nil {
			return err
		}
	}
	shown, err := s.borrowFront(func() (sldworks.Doc, error) { return s.activate(*d) })
	if err == nil {
		*d = shown
	}
	return err
}

// borrowSelection empties the Target's selection until the request ends.
func (s *Session) borrowSelection() error {
	selection := s.Target.Selection()
	if selection.Count() == 0 {
		return nil
	}
	if err := s.requireIdle(); err != nil {
		return err
	}
	if err := s.owe(loan{What: selectionLoan, Document: s.Target.Identity}); err != nil {
		return err
	}
	if selection.Suspend(); selection.Count() != 0 {
		return noEffect("the selection in %s could not be set aside", s.Target.Identity.Title)
	}
	return nil
}

// quietFailures keeps a feature that fails from blocking the call with a dialog.
func (s *Session) quietFailures() error {
	if !s.Target.ErrorDialogs() {
		return nil
	}
	err := s.owe(loan{What: dialogsLoan, Document: s.Target.Identity})
	if err == nil {
		s.Target.SetErrorDialogs(false)
	}
	return err
}

// borrowConfiguration activates a configuration of the Target until the request ends.
func (s *Session) borrowConfiguration(name string) error {
	if was := s.Target.ActiveConfiguration().Name(); !strings.EqualFold(was, name) {
		if err := s.owe(loan{What: configurationLoan, Document: s.Target.Identity, Configuration: was}); err != nil {
			return err
		}
	}
	return s.Target.switchTo(name)
}

// closeAfterwards has the Target closed once all else is given back.
func (s *Session) closeAfterwards() {
	s.loans.Documents = slices.Insert(s.loans.Documents, 0, loan{What: fileLoan, Document: s.Target.Identity})
}

// takeOver makes the Target active, with nothing selected, until the request ends.
func (s *Session) takeOver() error {
	if err := s.requireIdle(); err != nil {
		return err
	}
	if err := s.bringForward(&s.Target); err != nil {
		return err
	}
	return s.borrowSelection()
}

// Resume takes over from the request before, which may have been cut short. It gives back what that one
// had borrowed, and returns the census as it is after that. Unless it follows at once, the user may have
// worked in that request's document since, so changes to it count as theirs.
func (s *Session) Resume(atOnce bool) (guard.Census, error) {
	earlier, unreadable := s.journal().Load()
	if working := s.Book.Working; working != nil && !atOnce && !earlier.hasFile(*working) { //guard:TestWorkAfterAnInterruptedCallIsTheUsers
		s.Book.Working = nil
	}
	census, err := s.Reconcile()
	switch {
	case err != nil:
		return census, err
	case unreadable != nil:
		s.warn("preferences that swx had borrowed may not be restored: %v", unreadable)
		return census, s.note()
	case !earlier.any():
		return census, nil
	case earlier.Session != s.ID:
		earlier = loans{Settings: earlier.Settings}
	}
	s.loans, s.Book.Working = earlier, earlier.Front
	if err := cmp.Or(s.Repay(), s.note()); err != nil {
		return census, err
	}
	return s.Reconcile()
}

// Settle gives back what was borrowed, and notes the state that the request left its documents in.
// The work is done by now, so a failure here is a warning, and the next request finishes the job.
func (s *Session) Settle() {
	err := s.Repay()
	if !lost(err) && s.Book.Working != nil {
		_, unlisted := s.Reconcile()
		err = cmp.Or(err, unlisted)
	}
	if err != nil {
		s.warn("the next call will finish tidying up: %v", err)
	}
}

// mostAttempts keeps a loan that can never be repaid from stopping all later requests.
const mostAttempts = 3

// Repay gives everything back, latest first. After a failed call, the rest stays in the journal.
func (s *Session) Repay() error {
	if !s.loans.any() {
		return nil
	}
	var failed error
	repaid := func(what string, repay func() error) bool {
		if failed != nil {
			return false
		}
		err := s.Attempt(repay)
		coded, refused := errors.AsType[*verb.Error](err)
		switch {
		case err == nil:
		case lost(err):
			failed = err
		case s.loans.Attempts < mostAttempts && (!refused || coded.Code == CodeDocsUnknown):
			failed = err
			s.loans.Attempts++
		default:
			s.warn("could not restore %s: %v", what, err)
		}
		return failed == nil
	}
	for _, theirs := range slices.Backward(s.loans.Settings) {
		if repaid(fmt.Sprint("preference ", theirs.ID), func() error { return s.apply(theirs) }) {
			s.loans.Settings = s.loans.Settings[:len(s.loans.Settings)-1]
		}
	}
	if s.loans.Front != nil {
		repaid("the active document", func() error { s.noticeFront(); return nil })
	}
	for _, l := range slices.Backward(slices.Clone(s.loans.Documents)) {
		if repaid("the "+l.What+" of "+l.Document.Title, func() error { return s.repay(l) }) {
			s.loans.Documents = slices.DeleteFunc(s.loans.Documents, func(other loan) bool { return other == l })
		}
	}
	if repaid("the active document", s.restoreFront) {
		s.loans = loans{}
	}
	return cmp.Or(failed, s.Attempt(s.note))
}

func (s *Session) apply(setting sldworks.Setting) error {
	if s.App.Apply(setting); s.App.Setting(setting.Preference) != setting {
		return fmt.Errorf("SOLIDWORKS did not set preference %d", setting.ID)
	}
	return nil
}

// borrowedDocument finds the document of a loan, if it is still open.
func (s *Session) borrowedDocument(l loan) (Document, error) {
	if l.What == windowLoan { // it was noted before it had one
		named := func(d Document) bool { return strings.EqualFold(d.name(), cmp.Or(l.Document.Path, l.Document.Title)) }
		if s.Target.Exists() && named(s.Target) {
			return s.Target, nil
		}
		documents, err := s.relist()
		if i := slices.IndexFunc(documents, named); i >= 0 {
			return documents[i], nil
		}
		return Document{}, err
	}
	if s.Target.Exists() && s.Target.Is(l.Document) {
		return s.Target, nil
	}
	return s.find(l.Document)
}

func (s *Session) repay(l loan) error {
	d, err := s.borrowedDocument(l)
	if !d.Exists() {
		return err
	}
	switch l.What {
	case selectionLoan:
		d.Selection().Resume()
	case dialogsLoan:
		d.SetErrorDialogs(true)
	case windowLoan:
		s.documents = nil
		d.SetVisible(false)
	case fileLoan:
		return s.closeBorrowed(d)
	case configurationLoan:
		return d.switchTo(l.Configuration)
	case modellingLoan:
		sketcher := d.Sketcher()
		if sketcher.IsOpen() {
			err = s.bringForward(&d)
			sketcher.Finish()
		}
		sketcher.SetExact(l.Exact)
		d.ClearSelection()
	}
	return err
}

func (s *Session) restoreFront() error {
	if s.loans.Back == nil {
		return nil
	}
	if s.back.Exists() && s.back.Is(*s.loans.Back) && s.isActive(s.back) {
		return nil // which saves listing every document
	}
	back, err := s.find(*s.loans.Back)
	if back.Exists() && !s.isActive(back) {
		_, err = s.activate(back)
	}
	return err
}
