package swx

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/project"
	"deskhand/internal/cad/report"
)

func printNames(p *text.Printer, label string, names []string) {
	if len(names) > 0 {
		p.Note("%s: %s", label, strings.Join(names, ", "))
	}
}

func printWarnings(p *text.Printer, warnings []string) {
	for _, warning := range warnings {
		p.Note("warning: %s", warning)
	}
}

func printUnchecked(p *text.Printer, unchecked []report.Unchecked) {
	printLeftOut(p, "Not checked", unchecked)
}

// printLeftOut gives one line to each file and reason, however many instances it has.
func printLeftOut(p *text.Printer, label string, instances []report.Unchecked) {
	counts := map[[2]string]int{}
	for _, u := range instances {
		counts[[2]string{u.FileName, u.Why}]++
	}
	for _, u := range instances {
		switch key := [2]string{u.FileName, u.Why}; {
		case counts[key] == 1:
			p.Note("%s: %s (%s)", label, u.Name, u.Why)
		case counts[key] > 1:
			p.Note("%s: %d of %s (%s)", label, counts[key], u.FileName, u.Why)
			delete(counts, key)
		}
	}
}

func printProblems(p *text.Printer, problems []project.Problem) {
	for _, problem := range problems {
		p.Note("warning: %s", problem.Error)
	}
}

// relative shortens a path under dir.
func relative(dir, path string) string {
	if short, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(short) {
		return short
	}
	return path
}

// orBlank reads a value that may be absent.

// figure prints an unknown as such.
func figure(v *float64, decimals int) string {
	if v == nil {
		return text.Unknown
	}
	return strconv.FormatFloat(*v, 'f', decimals, 64)
}

func printAnswer(p *text.Printer, a report.Answer) {
	p.Note("%s (%s)", a.DocumentName, cmp.Or(a.Basis, a.Source))
	printWarnings(p, a.Warnings)
}

func triple(v *[3]float64) string {
	if v == nil {
		return ""
	}
	return fmt.Sprintf("%g, %g, %g", v[0], v[1], v[2])
}

// exitCodeOf lets a shell script tell a whole, good result from any other.
func exitCodeOf(good bool) int {
	if good {
		return 0
	}
	return verb.ExitFailure
}
