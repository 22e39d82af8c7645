package live

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deskhand/internal/swx/sldworks"
)

// suppressedIn names the features that a configuration suppresses and, if that is "" for the active one, the components.
func suppressedIn(d Document, configuration string) (names []string) {
	for _, f := range features(d.Doc) {
		if f.Suppressed(configuration) {
			names = append(names, f.Name())
		}
	}
	if configuration == "" && d.Kind() == sldworks.Assembly {
		names = append(names, namesOf(keep(instances(d.ActiveConfiguration().Components()), func(c instance) bool { return c.state() == suppressed }))...)
	}
	return names
}

// setSuppressed takes a feature, a mate or a top-level component, in the active configuration.
func (s *Session) setSuppressed(name string, on bool) error {
	d, state := s.Target, map[bool]string{true: "suppressed", false: "unsuppressed"}[on]
	if f := findFeature(d.Doc, name); f.Exists() {
		if f.SetSuppressed(on); findFeature(d.Doc, name).Suppressed("") != on {
			return fmt.Errorf("%s was not %s", name, state)
		}
		return nil
	}
	if d.Kind() != sldworks.Assembly || strings.Contains(name, "/") {
		return fmt.Errorf("%s has no feature or top-level component %q", d.Identity.Title, name)
	}
	all, err := topLevel(d)
	c, absent := findComponent(all, name)
	if err := cmp.Or(err, absent); err != nil || (c.load == sldworks.Suppressed) == on {
		return err
	}
	s.documents = nil // its file may come or go
	if c.SetLoad(map[bool]sldworks.Load{true: sldworks.Suppressed, false: sldworks.FullyResolved}[on]); (c.Load() == sldworks.Suppressed) != on {
		return fmt.Errorf("%s was not %s", c.name, state)
	}
	return nil
}

// restoreSuppression also deals with the parents and dependants that SOLIDWORKS changed along the way.
func (s *Session) restoreSuppression(before []string) (err error) {
	for _, name := range slices.Backward(suppressedIn(s.Target, "")) { // components come before their mates
		if !slices.Contains(before, name) {
			err = cmp.Or(err, s.setSuppressed(name, false))
		}
	}
	now := suppressedIn(s.Target, "")
	for _, name := range before {
		if !slices.Contains(now, name) {
			err = cmp.Or(err, s.setSuppressed(name, true))
		}
	}
	s.Target.Rebuild()
	return err
}
