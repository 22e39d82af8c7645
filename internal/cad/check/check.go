// Package check holds a project to its rules.
package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/bom"
	"deskhand/internal/cad/bought"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/revision"
)

// Severity is how much a finding matters.
type Severity string

// The severities. Only an Error fails a check, and a Counted finding is not listed.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Counted Severity = "count"
	Off     Severity = "off"
)

// Options say what to check.
type Options struct {
	// All lists as warnings what would only be counted.
	All     bool
	Clashes bool
	// Since, if set, keeps only what is new since that revision, and looks for new clashes.
	Since *revision.Checkout
}

type checker struct {
	*project.Project
	Options
	ctx       context.Context
	settings  project.CheckSettings
	documents []*document
	byPath    map[string]*document
	problems  []project.Problem
	// absent has the files that Git LFS has not fetched.
	absent map[string]bool
	// inScope tells the files that findings are given for.
	inScope func(path string) bool
	bought  *bought.Rule

	// later is the run on the work tree, in the run on the revision in Since.
	later *checker

	out Report
	// running is the rule that is being applied, with its severity in this project.
	running rule
}

// Run checks the documents under dir.
func Run(ctx context.Context, proj *project.Project, dir string, options Options) (Report, error) {
	contents := contentsOf(proj, dir)
	c := newChecker(ctx, proj, options, func(path string) bool { return project.IsUnder(dir, path) })
	err := c.run(contents)
	if err == nil && options.Since != nil {
		err = c.keepWhatIsNew(dir)
	}
	c.out.root = dir
	c.out.finish(true)
	return c.out, err
}

func contentsOf(proj *project.Project, dir string) project.Contents {
	contents := proj.Contents()
	if contents.Root == dir || !project.IsUnder(contents.Root, dir) { // the caller named it, so it is searched even if it is a home folder
		contents.Paths, contents.Problems = proj.Documents(dir)
	}
	return contents
}

// Files lists all findings about some documents of the project, each under its own file.
func Files(ctx context.Context, proj *project.Project, paths []string) (Report, error) {
	chosen := map[string]bool{}
	for _, path := range paths {
		chosen[proj.Real(path)] = true
	}
	c := newChecker(ctx, proj, Options{All: true}, func(path string) bool { return chosen[proj.Real(path)] })
	err := c.run(proj.Contents(), clashRule)
	c.out.finish(false)
	return c.out, err
}

func newChecker(ctx context.Context, proj *project.Project, options Options, isChosen func(path string) bool) *checker {
	c := &checker{
		Project: proj, Options: options, ctx: ctx, settings: proj.Settings.Check, byPath: map[string]*document{}, absent: map[string]bool{},
	}
	c.inScope = func(path string) bool { return isChosen(path) && !c.isIgnored(path) }
	return c
}

// run reads the whole project, since a chosen file may be used or drawn elsewhere in it.
func (c *checker) run(contents project.Contents, without ...string) error {
	all, err := c.rules()
	if err != nil {
		return err
	}
	for _, path := range contents.Paths {
		if c.inScope(path) {
			c.out.FilesChecked++
		}
	}
	if c.Since != nil && c.later == nil && !c.Since.HasChanges() && !slices.ContainsFunc(contents.Paths, c.Since.IsChanged) {
		return nil
	}
	if err := c.read(contents); err != nil {
		return err
	}
	if err := c.prepareBought(); err != nil {
		return err
	}
	for _, c.running = range all {
		if c.running.severity != Off && !slices.Contains(without, c.running.name) {
			c.out.ran = append(c.out.ran, c.running.name)
			c.running.apply(c)
		}
	}
	for _, d := range c.documents {
		if d.partlyVerified {
			c.out.PartlyVerified++
		}
	}
	return c.ctx.Err()
}

// report records a finding of the rule that is running.
func (c *checker) report(path, format string, args ...any) {
	c.reportAbout(path, "", fmt.Sprintf(format, args...))
}

// reportAbout is for a message that has its subject in place of %s, so that several can be said at once.
func (c *checker) reportAbout(path, subject, message string) {
	if c.inScope(path) {
		c.out.Findings = append(c.out.Findings,
			Finding{Severity: c.running.severity, Rule: c.running.name, FilePath: path, Message: message, subject: subject})
	}
}

// rules gives each rule the severity that it has in this project and this call.
func (c *checker) rules() ([]rule, error) {
	all := defaultRules()
	var names []string
	for i, r := range all {
		names = append(names, r.name)
		switch set := Severity(strings.ToLower(c.settings.Rules[r.name])); {
		case r.name == clashRule && (c.Clashes && set == Off || set == "" && (c.Clashes || c.Since != nil)):
			all[i].severity = Error
		case cmp.Or(set, r.severity) == Counted && c.All:
			all[i].severity = Warning
		case cmp.Or(set, r.severity) == Counted && c.Since != nil:
			all[i].severity = Off
		default:
			all[i].severity = cmp.Or(set, r.severity)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.settings.Rules)) {
		severity := Severity(strings.ToLower(c.settings.Rules[name]))
		if !slices.Contains(names, name) || !slices.Contains([]Severity{Error, Warning, Counted, Off}, severity) {
			settings := filepath.Join(c.Base, project.SettingsName)
			return nil, verb.Fail(design.CodeBadSettings, "%s: check.rules cannot have %s = %q", settings, name, severity).
				WithHint(`A rule is "error", "warning", "count" or "off". The rules are: ` + strings.Join(names, ", ") + ".")
		}
	}
	return all, nil
}

func (c *checker) isIgnored(path string) bool { return c.MatchesAny(c.settings.Ignore, path) }

func (c *checker) prepareBought() (err error) {
	if c.bought, err = bought.RuleOf(c.Project, bought.Given{}); err != nil || c.later != nil || len(c.Settings.Bought.Properties) == 0 {
		return err
	}
	known := &bom.BOM{}
	for _, d := range c.documents {
		for _, v := range d.variants {
			known.Rows = append(known.Rows, c.row(d, v))
		}
	}
	return c.bought.RequireKnown(known)
}

// row is the document in one configuration as a BOM would show it.
func (c *checker) row(d *document, v project.Variant) *bom.Row {
	name, properties := filepath.Base(d.path), design.Merge(d.own, v.Properties)
	return &bom.Row{
		PartNumber: v.PartNumber(name), FileName: &name, FilePath: &d.path, Configuration: &v.Name,
		Description: new(c.Description(properties)), Material: new(d.materials[v.Name].Name), Properties: properties,
	}
}

// isBought is also true for what only bought assemblies use.
func (c *checker) isBought(d *document, v project.Variant) bool {
	own := func(d *document) bool { return len(d.variants) > 0 && c.bought.Includes(c.row(d, d.variants[0])) }
	if c.bought.Includes(c.row(d, v)) {
		return true
	}
	above := reachable([]*document{d}, func(inner *document) []*document {
		return slices.DeleteFunc(inner.assemblies(), own)
	})
	return !slices.ContainsFunc(above, func(outer *document) bool { return len(outer.assemblies()) == 0 })
}
