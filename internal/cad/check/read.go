package check

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
	"deskhand/sldfile"
)

// document is what the rules need to know of a file.
type document struct {
	path      string
	kind      sldfile.Kind
	year      *int
	saved     time.Time
	own       []sldfile.Property
	variants  []project.Variant
	materials map[string]sldfile.Material
	tables    []sldfile.Table
	needs     []*project.Need
	// users are the readable documents that need this one.
	users []*document
	// partlyVerified is set for a file whose format has no checksum for most of its content.
	partlyVerified bool
}

func (d *document) title() string { return design.TitleOf(filepath.Base(d.path)) }

// assemblies are those of its users that hold it.
func (d *document) assemblies() []*document {
	return slices.DeleteFunc(slices.Clone(d.users), func(user *document) bool { return user.kind != sldfile.Assembly })
}

// read reads the project, and keeps the documents that the rules are to see together.
func (c *checker) read(contents project.Contents) error {
	paths := slices.DeleteFunc(contents.Paths, c.isIgnored)
	documents, failures := make([]*document, len(paths)), make([]error, len(paths))
	if err := c.Each(c.ctx, "reading files", len(paths), func(i int) { documents[i], failures[i] = c.readDocument(paths[i]) }); err != nil {
		return err
	}
	c.problems = contents.Problems
	for i, d := range documents {
		if failures[i] != nil {
			c.absent[paths[i]] = verb.HasCode(failures[i], design.CodeGitLFSPointer)
			c.problems = append(c.problems, project.Problem{FilePath: paths[i], Error: project.Explain(paths[i], failures[i]).Error()})
		}
		if d != nil {
			c.documents, c.byPath[c.Real(d.path)] = append(c.documents, d), d
		}
	}
	for _, user := range c.documents {
		for _, used := range c.usedBy(user) {
			used.users = append(used.users, user)
		}
	}
	if !c.HasSettings() {
		c.keepRelated()
	}
	return nil
}

// keepRelated drops the documents that have nothing to do with those under the Base. Without
// swx.toml, nothing says that they are one product, whose names and numbers must differ.
func (c *checker) keepRelated() {
	own := slices.DeleteFunc(slices.Clone(c.documents), func(d *document) bool {
		return !project.IsUnder(c.Base, d.path) && !c.inScope(d.path)
	})
	related := map[*document]bool{}
	for _, d := range c.below(reachable(own, func(d *document) []*document { return d.users })...) {
		related[d] = true
	}
	c.documents = slices.DeleteFunc(c.documents, func(d *document) bool { return !related[d] })
}

// below lists documents and all that they need.
func (c *checker) below(documents ...*document) []*document { return reachable(documents, c.usedBy) }

func reachable(start []*document, next func(*document) []*document) []*document {
	all, seen := slices.Clone(start), map[*document]bool{}
	for _, d := range start {
		seen[d] = true
	}
	for i := 0; i < len(all); i++ {
		for _, d := range next(all[i]) {
			if !seen[d] {
				seen[d], all = true, append(all, d)
			}
		}
	}
	return all
}

func (c *checker) usedBy(user *document) (used []*document) {
	for _, need := range user.needs {
		if need.FilePath != nil && c.byPath[c.Real(*need.FilePath)] != nil {
			used = append(used, c.byPath[c.Real(*need.FilePath)])
		}
	}
	return used
}

// readDocument gives both for a file that is damaged in a part that the other rules do not need.
func (c *checker) readDocument(path string) (*document, error) {
	if d := c.readAgain(path); d != nil {
		return d, nil
	}
	file, err := project.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	d := &document{path: path, kind: file.Kind(), year: project.SavedWith(file)}
	var failures [4]error
	d.own, d.variants, failures[0] = project.AllProperties(file)
	d.needs, failures[1] = c.Direct(path)
	switch d.kind {
	case sldfile.Part:
		d.materials, failures[2] = file.Materials()
	case sldfile.Drawing:
		d.tables, failures[2] = file.Tables()
	}
	history, err := file.History()
	d.saved, failures[3] = history.Saved, err
	if err := cmp.Or(failures[:]...); err != nil {
		return nil, err
	}
	if !c.inScope(path) || c.isUnchanged(path) {
		return d, nil
	}
	d.partlyVerified = file.IsOLE2()
	return d, file.Verify()
}
