package live

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/guard"
	"deskhand/internal/swx/sldworks"
)

func (s *Session) copiesDir() string { return filepath.Join(filepath.Dir(s.Journal), "copies") }

// aimAtCopy makes the Target a throw-away document, from a file that write makes. It may be changed freely.
func (s *Session) aimAtCopy(name string, kind sldworks.DocKind, how OpenArgs, write func(path string) error) error {
	// SOLIDWORKS holds one document of each name, so the copy's is like no other.
	stem := strings.ReplaceAll(strings.TrimSuffix(name, filepath.Ext(name)), "^", " ")
	how.Path = filepath.Join(s.copiesDir(), fmt.Sprintf("%.60s (copy %.8s)%s", stem, rand.Text(), kind.Extension()))
	if err := cmp.Or(s.requireIdle(), s.requireClosable(), os.MkdirAll(s.copiesDir(), 0o700)); err != nil {
		return err
	}
	left, _ := os.ReadDir(s.copiesDir()) // by a SOLIDWORKS that ended with one open
	for _, entry := range left {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 48*time.Hour {
			_ = os.Remove(filepath.Join(s.copiesDir(), entry.Name()))
		}
	}
	err := write(how.Path)
	if err == nil {
		err = s.aimAtFile(how)
	}
	if err != nil && !s.borrowed() {
		_ = os.Remove(how.Path)
	}
	return err
}

// requireClosable keeps a job from opening one document after another that it could not close again.
func (s *Session) requireClosable() error {
	open, err := s.Documents()
	return cmp.Or(err, s.checkClosing(Document{}, open, keepEdits))
}

func copyOf(source string) func(path string) error {
	return func(path string) error {
		from, err := os.Open(source)
		if err != nil {
			return verb.Fail(verb.CodeFileNotFound, "%w", err)
		}
		defer from.Close()
		return verb.WriteNew(path, func(to io.Writer) error { _, err := io.Copy(to, from); return err })
	}
}

// aimAtFile opens a file read-only as the Target, until the loans are repaid.
func (s *Session) aimAtFile(how OpenArgs) (err error) {
	if s.Target, err = s.borrow(how, true); err != nil {
		return err
	}
	return cmp.Or(s.Begin(guard.Free), s.requireActive(how.Configuration))
}

// requireActive allows for SOLIDWORKS opening the last used configuration when it is asked for an unknown one.
func (s *Session) requireActive(configuration string) error {
	if d := s.Target; configuration != "" && !strings.EqualFold(d.ActiveConfiguration().Name(), configuration) {
		return cmp.Or[error](d.requireConfiguration(configuration), verb.Fail(CodeNotActive, "%s is not in configuration %q", d.Identity.Title, configuration))
	}
	return nil
}

// closeBorrowed also forgets what went with the document, and removes the file of a copy.
func (s *Session) closeBorrowed(d Document) error {
	if err := s.close(d, keepEdits); err != nil {
		return err
	}
	open, err := s.Documents()
	if err != nil {
		return err
	}
	s.Claimed = keep(s.Claimed, func(c guard.Claim) bool {
		return slices.ContainsFunc(open, func(o Document) bool { return o.Is(c.Identity) })
	})
	if within(s.copiesDir(), d.Identity.Path) {
		_ = os.Remove(d.Identity.Path) // it is ours alone, and of no further use
	}
	return nil
}

// requireSound fails if the Target has a rebuild error. Warnings pass.
func (s *Session) requireSound() error {
	var causes []string
	for _, fault := range s.Target.Faults() {
		if !fault.Warning {
			causes = append(causes, fmt.Sprintf("%s (%s)", fault.Feature, sldworks.Explain(fault.Code)))
		}
	}
	if causes != nil {
		return verb.Fail(CodeRebuildErrors, "it has rebuild errors: %s", strings.Join(causes, ", ")).WithHint("get_features shows them.")
	}
	return nil
}

// Task is one document of a release, in one configuration.
type Task struct {
	Path, Configuration string
	// Virtual names a component that is stored inside the assembly at Path.
	Virtual string
	// Name and Extensions make the names of its files. With no extension, it is only checked.
	// A part that is not sheet metal has no .dxf.
	Name       string
	Extensions []string
}

// Outcome is that of a Task. Its files are in a folder of the Destination that has the task's index for its name.
type Outcome struct {
	Failure *verb.Error
	Files   []string
	// Uses are the documents that were loaded with it.
	Uses []string
}

type Outcomes struct {
	Answer
	Each []Outcome
}

// ExportEach takes several tasks at once, since each request begins by listing all that is open.
var ExportEach = Op[[]Task, Outcomes]{Terms{"export_each", guard.Free, NoTarget}, func(s *Session, tasks []Task) (out Outcomes, err error) {
	inMemory, err := s.Documents()
	if err := cmp.Or(err, s.requireIdle(), s.requireClosable()); err != nil {
		return out, err
	}
	for i, task := range tasks {
		var outcome Outcome
		err := s.Attempt(func() (err error) {
			if err = s.aimAtTask(task, inMemory); err == nil {
				outcome, err = s.exportTask(task, filepath.Join(s.Destination, fmt.Sprint(i)))
			}
			return err
		})
		if lost(err) || verb.HasCode(err, CodeUserBusy) {
			return out, err
		} else if err != nil {
			outcome.Failure = Explain(err)
		}
		out.Each = append(out.Each, outcome)
		if err := s.Repay(); err != nil {
			return out, err
		}
		s.Target = Document{}
	}
	return out, nil
}}

// aimAtTask uses a document that is open only if nothing about it needs to change.
func (s *Session) aimAtTask(task Task, inMemory []Document) (err error) {
	kind := sldworks.KindOf(task.Path)
	how := OpenArgs{task.Path, task.Configuration, len(task.Extensions) == 0}
	i := slices.IndexFunc(inMemory, func(d Document) bool { return samePath(d.Identity.Path, task.Path) })
	switch {
	case task.Virtual != "":
		return s.aimInside(task)
	case i < 0:
		err = s.aimAtFile(how)
	case inMemory[i].Unsaved():
		return verb.Fail(CodeUnsaved, "it has unsaved changes")
	default:
		if s.Target = inMemory[i]; s.requireActive(task.Configuration) == nil && len(flatPatterns(s.Target)) == 0 {
			return nil
		}
		err = s.aimAtCopy(filepath.Base(task.Path), kind, how, copyOf(task.Path))
	}
	if err == nil && kind == sldworks.Part && s.borrowed() { // it may have been saved without a rebuild
		if err = s.quietFailures(); err == nil {
			s.Target.Rebuild()
		}
	}
	return err
}

func (s *Session) aimInside(task Task) error {
	if err := s.aimAtFile(OpenArgs{Path: task.Path}); err != nil {
		return err
	}
	documents, err := s.relist()
	i := slices.IndexFunc(documents, func(d Document) bool { return strings.EqualFold(d.FileName(), task.Virtual) })
	if i < 0 {
		return cmp.Or[error](err, verb.Fail(CodeNotFound, "it is a virtual component that %s did not load", s.Target.Identity.Title))
	}
	if s.Target = documents[i]; s.requireActive(task.Configuration) == nil && len(flatPatterns(s.Target)) == 0 {
		return nil
	}
	return s.aimAtCopy(task.Virtual, s.Target.Kind(), OpenArgs{Configuration: task.Configuration}, s.Target.SaveCopy)
}

func (s *Session) exportTask(task Task, folder string) (out Outcome, err error) {
	if err := s.requireSound(); err != nil || len(task.Extensions) == 0 {
		return out, err
	}
	if s.Target.Kind() != sldworks.Part {
		out.Uses = s.Target.Dependencies(true)
	}
	if err := cmp.Or(os.MkdirAll(folder, 0o777), s.takeOver()); err != nil {
		return out, err
	}
	for _, extension := range task.Extensions {
		if isFlat(extension) && len(flatPatterns(s.Target)) == 0 {
			continue
		}
		if err := s.exportTo(filepath.Join(folder, task.Name+extension), ExportArgs{}); err != nil {
			return out, err
		}
		out.Files = append(out.Files, task.Name+extension)
	}
	return out, nil
}

type References struct {
	Answer
	Of map[string][]string
}

// ListReferences says what files refer to directly, without opening them.
var ListReferences = Op[[]string, References]{Terms{"list_references", guard.Free, NoTarget}, func(s *Session, paths []string) (References, error) {
	out := References{Of: map[string][]string{}}
	for _, path := range paths {
		out.Of[path] = s.App.DependenciesOf(path)
	}
	return out, nil
}}
