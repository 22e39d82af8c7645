package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deskhand/internal/cad/design"
	"deskhand/internal/cad/summary"
)

// Finding is one breach of one rule.
type Finding struct {
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
	FilePath string   `json:"filePath"`
	Message  string   `json:"message"`
	AlsoIn   []string `json:"alsoIn,omitempty" doc:"other files of which the same is true"`

	subject string
}

// Report is the outcome of a check.
type Report struct {
	Passed         bool           `json:"passed" doc:"false if there is any error; the CLI then exits with 1"`
	Errors         int            `json:"errors"`
	WarningCount   int            `json:"warningCount"`
	FilesChecked   int            `json:"filesChecked"`
	PartlyVerified int            `json:"partlyVerified" doc:"files in the format of 2014 and earlier, in which some kinds of damage cannot be seen"`
	Findings       []Finding      `json:"findings" doc:"errors first"`
	Counts         map[string]int `json:"counts" doc:"by rule, the findings that are only counted"`
	NotClashed     []string       `json:"uncheckedForClashes,omitempty" doc:"parts with no solid in a known place, which could hide a clash"`

	// Pictures show the clashes.
	Pictures []summary.Picture `json:"-"`
	root     string
	ran      []string
}

// finish counts the findings, and says each once. Only with acrossFiles does one finding speak for several files.
func (r *Report) finish(acrossFiles bool) {
	r.Counts = map[string]int{}
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool {
		if f.Severity == Counted {
			r.Counts[f.Rule]++
		}
		return f.Severity == Counted
	})
	var bySubject []Finding
	for _, group := range groupsOf(r.Findings, func(f Finding) []string {
		if f.subject == "" || !acrossFiles {
			return []string{f.Rule, f.Message, f.subject, f.FilePath}
		}
		return []string{f.Rule, f.Message, design.Fold(f.subject)}
	}) {
		for _, other := range group[1:] {
			if other.FilePath != group[0].FilePath {
				group[0].AlsoIn = append(group[0].AlsoIn, other.FilePath)
			}
		}
		bySubject = append(bySubject, group[0])
	}
	r.Findings = []Finding{}
	for _, group := range groupsOf(bySubject, func(f Finding) []string {
		return append([]string{f.Rule, f.Message, f.FilePath}, f.AlsoIn...)
	}) {
		var subjects []string
		for _, f := range group {
			subjects = append(subjects, f.subject)
		}
		if group[0].subject != "" {
			group[0].Message = fmt.Sprintf(group[0].Message, strings.Join(subjects, ", "))
		}
		if r.Findings = append(r.Findings, group[0]); group[0].Severity == Error {
			r.Errors++
		}
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	r.Passed, r.WarningCount = r.Errors == 0, len(r.Findings)-r.Errors
}

// ByRule groups the findings, in their order.
func (r Report) ByRule() [][]Finding {
	return groupsOf(r.Findings, func(f Finding) []string { return []string{f.Rule} })
}

func groupsOf(findings []Finding, keyOf func(Finding) []string) (groups [][]Finding) {
	position := map[string]int{}
	for _, f := range findings {
		key := strings.Join(keyOf(f), "\x00")
		if _, known := position[key]; !known {
			position[key], groups = len(groups), append(groups, nil)
		}
		groups[position[key]] = append(groups[position[key]], f)
	}
	return groups
}
