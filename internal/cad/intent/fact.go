package intent

import (
	"cmp"
	"slices"
	"strings"

	"deskhand/internal/cad/report"
	"deskhand/sldfile"
)

// Fact is one statement about how a model is built, for telling two revisions apart.
type Fact struct {
	// Kind is feature, dimension, equation or mate. With Name, it identifies the fact.
	Kind, Name string
	// Value is "" if it is not known.
	Value string
	// Suppressed is nil if it is not known, or does not apply.
	Suppressed *bool
	// Ties names a mate's components, if all of them are known.
	Ties string
}

// State is the value, with all else that is known.
func (f Fact) State() string {
	words := []string{f.Value, f.Ties}
	if f.Suppressed != nil && *f.Suppressed {
		words = append(words, "suppressed")
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), ", ")
}

func (f Fact) String() string { return f.Kind + " " + f.Name + ": " + cmp.Or(f.State(), "unknown") }

// Facts lists a configuration's features with their dimensions, its equations and its mates. unread names the kinds that could not be read.
func Facts(file *sldfile.File, c sldfile.Configuration) (facts []Fact, unread []string) {
	if tree, err := file.Features(c); err == nil {
		facts = featureFacts(tree)
	} else {
		unread = append(unread, "feature", "dimension")
	}
	equations, err := file.Equations(c)
	if err != nil {
		unread = append(unread, "equation")
	}
	for _, e := range equations {
		facts = append(facts, Fact{Kind: "equation", Name: e.Name, Value: e.Expression})
	}
	if file.Kind() != sldfile.Assembly {
		return facts, unread
	}
	var mates []Mate
	tree, err := file.Tree()
	if err == nil {
		mates, err = Mates(file, c, tree)
	}
	if err != nil {
		unread = append(unread, "mate")
	}
	for _, m := range mates {
		facts = append(facts, m.fact())
	}
	return facts, unread
}

func featureFacts(tree *sldfile.FeatureTree) (facts []Fact) {
	for _, f := range Features(tree) {
		fact := Fact{Kind: "feature", Name: f.Name, Suppressed: f.Suppressed}
		if f.Hole != nil {
			fact.Value = report.Callout(*f.Hole).String()
		} else if f.Class != "" {
			fact.Value = f.Type
		}
		facts = append(facts, fact)
		for _, d := range f.Dimensions {
			fact := Fact{Kind: "dimension", Name: d.Name + "@" + f.Name}
			if value, known := ValueOf(d); known {
				fact.Value = value.spaced()
			}
			facts = append(facts, fact)
		}
	}
	return facts
}

func (m Mate) fact() Fact {
	fact := Fact{Kind: "mate", Name: m.Name, Suppressed: m.Suppressed}
	switch value, known := ValueOf(m.Stored.Value); {
	case known:
		fact.Value = m.Type + " " + value.spaced()
	case m.Type == "other":
		fact.Value = m.Kind
	case m.Stored.Class != "":
		fact.Value = m.Type
	}
	if m.Candidates == nil && m.Unnamed == 0 {
		fact.Ties = strings.Join(slices.Sorted(slices.Values(m.Components)), " and ")
	}
	return fact
}
