package live

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/report"
	"deskhand/internal/solidworks/guard"
)

// OpenCopy copies the Target, with any unsaved changes, and opens the copy as swx's own. It takes the configuration to open.
// With no Destination the copy is temporary and read-only, so that only save_as can keep it.
var OpenCopy = Op[string, report.Opened]{Terms{"open_copy", guard.Free, AnyTarget}, openCopy}

func openCopy(s *Session, configuration string) (out report.Opened, err error) {
	original, path := s.Target, s.Destination
	if path == "" {
		path, err = pathOfCopy(s.throwAways(), original.Identity.Title, original.Kind())
	}
	if err := cmp.Or(err, s.requireNative(path), s.RequireIdle(), original.RequireConfiguration(configuration)); err != nil {
		return out, err
	}
	open, err := s.Documents()
	if slices.ContainsFunc(open, func(d Document) bool { return FileKey(d.Identity.Path) == FileKey(path) }) { //guard:TestWorkingOnACopy
		return out, verb.Fail(verb.CodeInvalidArguments, "SOLIDWORKS holds one document of each name, and has a %s", filepath.Base(path)).
			WithHint("Give the copy another file name, or leave out outputPath.")
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err == nil {
		err = s.saveCopy(original)(path)
	}
	if err != nil {
		return out, saveFailed(original, err)
	}
	made, already, err := s.open(OpenArgs{Path: path, Configuration: configuration}, s.Destination == "")
	if err != nil || already {
		return out, cmp.Or(err, NoEffect("SOLIDWORKS did not open the copy %s as a new document", path))
	}
	s.Target = made
	return s.opened(false), s.claim(guard.Claim{Document: made.State, Origin: guard.Made})
}
