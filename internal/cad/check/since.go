package check

import (
	"path/filepath"
	"slices"

	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
)

// keepWhatIsNew drops the findings that the earlier revision has too. The rule for clashes has done that by itself.
func (c *checker) keepWhatIsNew(dir string) error {
	mayBeOld := func(f Finding) bool { return f.Rule != clashRule && !c.absent[f.FilePath] }
	if !slices.ContainsFunc(c.out.Findings, mayBeOld) {
		return nil
	}
	earlier, err := c.Mirror(c.ctx, c.Since.Earlier)
	if err != nil {
		return err
	}
	dir = c.Since.Earlier(dir)
	before := newChecker(c.ctx, earlier, c.Options, func(path string) bool { return project.IsUnder(dir, path) })
	before.later = c
	if err := before.run(contentsOf(earlier, dir), clashRule); err != nil {
		return err
	}
	// A file that has only moved keeps its findings.
	key := func(f Finding) [4]string {
		return [4]string{f.Rule, design.Fold(filepath.Base(f.FilePath)), design.Fold(f.subject), c.Since.InWorkTree(f.Message)}
	}
	old := map[[4]string]int{}
	for _, f := range before.out.Findings {
		old[key(f)]++
	}
	c.out.Findings = slices.DeleteFunc(c.out.Findings, func(f Finding) bool {
		old[key(f)]--
		return old[key(f)] >= 0 && mayBeOld(f)
	})
	return nil
}

// isUnchanged takes a path in either revision.
func (c *checker) isUnchanged(path string) bool {
	return c.Since != nil && !c.Since.IsChanged(c.Since.Current(path))
}

// isAffected tells whether a document, or any that it needs, has changed. With no revision to go by, all have.
func (c *checker) isAffected(d *document) bool {
	return slices.ContainsFunc(c.below(d), func(used *document) bool { return !c.isUnchanged(used.path) })
}

// readAgain gives an unchanged document as the run on the work tree read it, or nil. Only where its references lead can differ.
func (c *checker) readAgain(path string) *document {
	if c.later == nil || !c.isUnchanged(path) {
		return nil
	}
	known := c.later.byPath[c.later.Real(c.Since.Current(path))]
	if known == nil {
		return nil
	}
	d := *known
	d.path, d.users = path, nil
	if len(d.needs) > 0 {
		var err error
		if d.needs, err = c.Direct(path); err != nil {
			return nil
		}
	}
	return &d
}
