package sheet

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
	"deskhand/sldfile"
)

// Currency tells how a drawing stands to its models, by their file names. A drawing that is up to date has none in any list.
type Currency struct {
	// Changed models are not in the state that the drawing shows.
	Changed []string
	// SavedLater were saved after the drawing, and nothing tells whether they changed.
	SavedLater []string
	// Unchecked could not be found or read.
	Unchecked []string
}

// Warnings has a sentence for each list that is not empty.
func (c Currency) Warnings() (warnings []string) {
	say := func(names []string, format string) {
		if names != nil {
			warnings = append(warnings, fmt.Sprintf(format, design.Some(names)))
		}
	}
	say(c.Changed, "The drawing may be out of date: it was last saved with another state of %s. Open it in SOLIDWORKS and save it.")
	say(c.SavedLater, "The drawing may be out of date: it was last saved before %s.")
	say(c.Unchecked, "The drawing could not be checked against %s, which is missing or cannot be read.")
	return warnings
}

// CurrencyOf checks the drawing at path against all the models that it shows, and their components.
func CurrencyOf(ctx context.Context, proj *project.Project, path string) (c Currency, err error) {
	needs, err := proj.Needs(ctx, 0, path)
	if err != nil {
		return c, err
	}
	needs = slices.DeleteFunc(needs, func(n *project.Need) bool { return n.Suppressed || n.Status == project.Unused })
	seen, err := readSeen(path)
	if err != nil {
		return c, project.Explain(path, err)
	}
	lists := make([]*[]string, len(needs))
	err = proj.Each(ctx, "checking models", len(needs), func(i int) { lists[i] = seen.listFor(needs[i], &c) })
	for i, list := range lists {
		if list != nil {
			*list = append(*list, needs[i].FileName)
		}
	}
	return c, err
}

// seen is what a drawing recorded of its models.
type seen struct {
	saved  time.Time
	stamps map[string][]int
}

func readSeen(path string) (s seen, err error) {
	file, err := project.Open(path)
	if err != nil {
		return s, err
	}
	defer file.Close()
	history, historyErr := file.History()
	s.saved = history.Saved
	s.stamps, err = file.ShownStamps()
	return s, cmp.Or(historyErr, err)
}

// listFor gives the list that a model belongs in, or nil.
func (s seen) listFor(need *project.Need, c *Currency) *[]string {
	const savedTogether = 2 * time.Minute
	if need.Status == design.Embedded || need.Status == design.Library {
		return nil
	}
	if need.Status != design.Found {
		return &c.Unchecked
	}
	file, err := project.Open(*need.FilePath)
	if err != nil {
		return &c.Unchecked
	}
	defer file.Close()
	history, historyErr := file.History()
	configurations, err := file.Configurations()
	differs, hasLatest := s.compareStamps(configurations)
	switch {
	case need.Depth == 1 && differs: // a drawing has no stamps of components
		return &c.Changed
	case need.Depth == 1 && hasLatest:
		return nil
	case historyErr != nil || err != nil || s.saved.IsZero() || history.Saved.IsZero():
		return &c.Unchecked
	case history.Saved.Sub(s.saved) > savedTogether:
		return &c.SavedLater
	}
	return nil
}

// compareStamps tells whether the drawing saw none of a model's configurations as they are now, and whether it saw the last change.
// A configuration keeps its stamp until it is rebuilt, so an equal one proves nothing unless it is the model's highest.
func (s seen) compareStamps(configurations []sldfile.Configuration) (differs, hasLatest bool) {
	latest, latestSeen, recorded := 0, 0, false
	for _, c := range configurations {
		latest, recorded = max(latest, c.Stamp()), recorded || s.stamps[c.Name] != nil && c.Stamp() != 0
		if slices.Contains(s.stamps[c.Name], c.Stamp()) {
			latestSeen = max(latestSeen, c.Stamp())
		}
	}
	return recorded && latestSeen == 0, recorded && latestSeen == latest
}
