package swx

import (
	"path/filepath"
	"strings"

	"deskhand/internal/bridge/text"
	"deskhand/internal/swx/files"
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

func printProblems(p *text.Printer, problems []files.Problem) {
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
func orBlank(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}
