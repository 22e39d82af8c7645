package check

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"deskhand/internal/cad/bom"
	"deskhand/internal/cad/compare"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
	"deskhand/sldfile"
)

type rule struct {
	name     string
	severity Severity
	apply    func(*checker)
}

// defaultRules lists what breaks a design, and only counts what is a matter of house style.
func defaultRules() []rule {
	return []rule{
		{"unreadable", Error, (*checker).unreadable},
		{"missing-reference", Error, (*checker).missingReferences},
		{"ambiguous-reference", Error, (*checker).ambiguous},
		{"same-name", Error, (*checker).sameName},
		{"duplicate-part-number", Error, (*checker).duplicateNumbers},
		{"required-property", Error, (*checker).requiredProperties},
		{clashRule, Off, (*checker).clashes},
		{"stale-derived-part", Warning, (*checker).staleDerivedParts},
		{"library-part", Counted, (*checker).libraryParts},
		{"missing-context", Counted, (*checker).missingContexts},
		{"no-material", Counted, (*checker).noMaterial},
		{"stale-drawing", Counted, (*checker).staleDrawings},
		{"no-drawing", Counted, (*checker).noDrawing},
		{"unused-file", Counted, (*checker).unused},
		{"mixed-versions", Counted, (*checker).mixedVersions},
	}
}

func (c *checker) unreadable() {
	for _, problem := range c.problems {
		c.report(problem.FilePath, "%s", strings.TrimPrefix(problem.Error, problem.FilePath+" "))
	}
}

// isContext tells the assembly that a part was made in, or the foreign file that it came from. It opens whole without them.
func isContext(d *document, need *project.Need) bool {
	return d.kind == sldfile.Part && sldfile.KindOfName(need.FileName) != sldfile.Part
}

func (c *checker) missingReferences() {
	c.lacking("needs %s, which could not be found", func(d *document, need *project.Need) bool {
		return need.Status == design.Missing && !isContext(d, need)
	})
}

func (c *checker) missingContexts() {
	c.lacking("was made in or from %s, which could not be found", func(d *document, need *project.Need) bool {
		return need.Status == design.Missing && isContext(d, need)
	})
}

func (c *checker) libraryParts() {
	c.lacking("needs %s, from a Toolbox that is not here", func(_ *document, need *project.Need) bool { return need.Status == design.Library })
}

func (c *checker) lacking(message string, lacks func(*document, *project.Need) bool) {
	for _, d := range c.documents {
		var names []string
		for _, need := range d.needs {
			if lacks(d, need) {
				names = append(names, need.FileName)
			}
		}
		slices.Sort(names)
		for _, name := range names {
			c.reportAbout(d.path, name, message)
		}
	}
}

func (c *checker) names(paths []string) string {
	short := make([]string, len(paths))
	for i, path := range paths[:min(len(paths), design.Few)] {
		short[i] = c.Relative(path)
	}
	return design.Some(short)
}

func (c *checker) ambiguous() {
	for _, d := range c.documents {
		for _, need := range d.needs {
			if need.Alternatives != nil {
				candidates := c.names(slices.Sorted(slices.Values(append([]string{*need.FilePath}, need.Alternatives...))))
				c.reportAbout(d.path, need.FileName, "needs %s, which could be any of "+strings.ReplaceAll(candidates, "%", "%%"))
			}
		}
	}
}

func (c *checker) sameName() {
	earlier := map[string][]string{} // for each name, the first file with each content
	for _, d := range c.documents {
		name := design.Fold(filepath.Base(d.path))
		others := slices.DeleteFunc(slices.Clone(earlier[name]), func(other string) bool { return c.Checksum(other) == c.Checksum(d.path) })
		if len(others) == len(earlier[name]) && len(others) <= design.Few {
			earlier[name] = append(earlier[name], d.path)
		}
		if len(others) > 0 {
			c.report(d.path, "has the name of %s, and other content", c.names(others[:min(len(others), design.Few)]))
		}
	}
}

// released lists the configurations that stand for something to make or buy.
func (d *document) released() []project.Variant {
	return slices.DeleteFunc(slices.Clone(d.variants), func(v project.Variant) bool {
		return v.Name == "PreviewCfg" || strings.Contains(v.Name, sldfile.FlatPatternSuffix) ||
			(v.Parent != "" && v.Flags&sldfile.OwnPartNumber == 0)
	})
}

// duplicateNumbers lets an assembly have the name of its main part.
func (c *checker) duplicateNumbers() {
	first := map[string]*document{}
	for _, d := range c.documents {
		told := map[*document]bool{}
		for _, v := range d.released() {
			number := v.PartNumber(filepath.Base(d.path))
			switch other := first[design.Fold(number)]; {
			case other == nil:
				first[design.Fold(number)] = d
			case !told[other] && !design.SameName(other.title(), d.title()):
				told[other] = true
				c.report(d.path, "has the part number %s, as %s does", strings.TrimSpace(number), c.Relative(other.path))
			}
		}
	}
}

// configurationsWhere reports whether some of d's configurations fail. For a message, it names them,
// unless all do.
func (d *document) configurationsWhere(fails func(project.Variant) bool) (where string, some bool) {
	var names []string
	released := d.released()
	for _, v := range released {
		if fails(v) {
			names = append(names, v.Name)
		}
	}
	if len(names) < len(released) {
		where = " in " + design.Some(names)
	}
	return where, names != nil
}

func (c *checker) requiredProperties() {
	for _, d := range c.documents {
		for _, name := range c.settings.RequiredProperties {
			if where, lacks := d.configurationsWhere(func(v project.Variant) bool {
				return design.Merge(d.own, v.Properties).Get(name) == ""
			}); lacks {
				c.report(d.path, "has no %s%s", name, where)
			}
		}
	}
}

func (c *checker) noMaterial() {
	for _, d := range c.documents {
		where, lacks := d.configurationsWhere(func(v project.Variant) bool { return d.materials[v.Name].Name == "" && !c.isBought(d, v) })
		if lacks && d.kind == sldfile.Part {
			c.report(d.path, "has no material%s", where)
		}
	}
}

func (c *checker) noDrawing() {
	for _, d := range c.documents {
		_, made := d.configurationsWhere(func(v project.Variant) bool { return !c.isBought(d, v) })
		if made && !slices.ContainsFunc(d.users, func(user *document) bool { return user.kind == sldfile.Drawing }) {
			c.report(d.path, "has no drawing")
		}
	}
}

func (c *checker) staleDerivedParts() {
	derived := slices.DeleteFunc(slices.Clone(c.documents), func(d *document) bool {
		return d.kind != sldfile.Part || len(d.needs) == 0 || !c.inScope(d.path) || !c.isAffected(d)
	})
	ahead := make([][]project.Master, len(derived))
	_ = c.Each(c.ctx, "checking derived parts", len(derived), func(i int) { ahead[i] = c.mastersAhead(derived[i]) }) // run asks the context
	for i, d := range derived {
		for _, master := range ahead[i] {
			c.reportAbout(d.path, c.Relative(master.Path), master.Verdict("%s"))
		}
	}
}

// mastersAhead passes over damage, which another rule reports.
func (c *checker) mastersAhead(d *document) (ahead []project.Master) {
	file, err := project.Open(d.path)
	if err != nil {
		return nil
	}
	defer file.Close()
	for _, v := range d.variants {
		masters, _ := c.Masters(file, d.path, v.Configuration)
		for _, master := range masters {
			if master.IsAhead() && !slices.Contains(ahead, master) {
				ahead = append(ahead, master)
			}
		}
	}
	return ahead
}

// staleDrawings goes by the times in the files, since a checkout or a copy changes those on disk.
func (c *checker) staleDrawings() {
	const savedTogether = 2 * time.Minute
	for _, d := range c.documents {
		if d.kind != sldfile.Drawing {
			continue
		}
		newest := slices.MaxFunc(c.below(d), func(a, b *document) int { return a.saved.Compare(b.saved) })
		if !d.saved.IsZero() && newest.saved.Sub(d.saved) > savedTogether {
			c.report(d.path, "was saved on %s, before %s was on %s", d.saved.Format(time.DateTime), c.Relative(newest.path),
				newest.saved.Format(time.DateTime))
		}
		for _, table := range d.tables {
			if differing := c.tableDifferences(d, table); differing != nil {
				c.report(d.path, "has a BOM table that disagrees with its assembly about %s", design.Some(differing))
			}
		}
	}
}

// tableDifferences passes over a table whose assembly cannot be read, as other rules report that.
func (c *checker) tableDifferences(drawing *document, table sldfile.Table) (partNumbers []string) {
	wanted := design.Fold((&sldfile.Reference{Path: table.Model}).Name())
	models := c.usedBy(drawing)
	at := slices.IndexFunc(models, func(d *document) bool { return design.Fold(filepath.Base(d.path)) == wanted })
	if table.Type != "BOM" || at < 0 {
		return nil
	}
	stored, storedErr := bom.FromTable(table, bom.Options{Builds: 1})
	loaded, loadErr := c.Load(c.ctx, models[at].path, cmp.Or(table.Configurations...))
	if storedErr != nil || loadErr != nil {
		return nil
	}
	current, err := bom.Build(loaded, bom.Options{Type: stored.Type, Builds: 1})
	if err != nil {
		return nil
	}
	for _, change := range compare.Quantities(compare.Lines(current), compare.Lines(stored)).Changes {
		partNumbers = append(partNumbers, change.PartNumber)
	}
	return partNumbers
}

func (c *checker) unused() {
	products := slices.DeleteFunc(slices.Clone(c.documents), func(d *document) bool {
		if c.settings.Products == nil {
			return d.kind != sldfile.Assembly
		}
		return !c.MatchesAny(c.settings.Products, d.path)
	})
	used := map[*document]bool{}
	for _, d := range c.below(products...) {
		used[d] = true
	}
	for _, d := range c.documents {
		if len(products) > 0 && !used[d] && d.kind != sldfile.Drawing {
			c.report(d.path, "is used by no product")
		}
	}
}

// mixedVersions matters because a release cannot open the files of a later one.
func (c *checker) mixedVersions() {
	counts := map[int]int{}
	for _, d := range c.documents {
		if d.year != nil {
			counts[*d.year]++
		}
	}
	if len(counts) < 2 {
		return
	}
	usual := slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b int) int { return counts[a] - counts[b] })
	for _, d := range c.documents {
		if d.year != nil && *d.year != usual {
			c.report(d.path, "was saved with %d, and most files with %d", *d.year, usual)
		}
	}
}
