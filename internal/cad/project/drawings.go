package project

import (
	"context"
	"slices"
	"strings"

	"deskhand/internal/cad/design"
	"deskhand/sldfile"
)

// DrawingsOf lists the drawings, in the project and its search paths, that show any of the documents at paths.
// The problems are the files and folders that may hide more.
func (p *Project) DrawingsOf(ctx context.Context, paths []string) (drawings []string, problems []Problem, err error) {
	contents := p.Contents()
	candidates, problems := contents.Paths, contents.Problems
	for _, folder := range p.searchPaths {
		more, unsearched := p.Documents(folder)
		candidates, problems = append(candidates, more...), append(problems, unsearched...)
	}
	wanted, seen := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		wanted[p.Real(path)] = true
	}
	var all []string
	for _, path := range candidates {
		if resolved := p.Real(path); sldfile.KindOfName(path) == sldfile.Drawing && !wanted[resolved] && !seen[resolved] {
			seen[resolved], all = true, append(all, path)
		}
	}
	links, failures := make([][]link, len(all)), make([]error, len(all))
	err = p.Each(ctx, "reading drawings", len(all), func(i int) { links[i], failures[i] = p.usesOf(all[i]) })
	for i, drawing := range all {
		if failures[i] != nil {
			problems = append(problems, problem(drawing, failures[i]))
		}
		if slices.ContainsFunc(links[i], func(l link) bool { return l.status == design.Found && wanted[p.Real(l.path)] && !l.unused }) {
			drawings = append(drawings, drawing)
		}
	}
	return drawings, problems, err
}

// SoleSubject gives the one model that a drawing shows, and the configurations of its views. It gives none if there are several models.
func (p *Project) SoleSubject(drawing string) (path string, configurations []string) {
	file, err := Open(drawing)
	if err != nil {
		return "", nil
	}
	defer file.Close()
	links, _, _ := p.usesIn(file, drawing) // what cannot be read shows nothing
	if links = slices.DeleteFunc(links, func(l link) bool { return l.unused }); len(links) != 1 {
		return "", nil
	}
	sheets, _ := file.Sheets()
	for _, sheet := range sheets {
		for _, view := range sheet.Views {
			configurations = append(configurations, strings.TrimSuffix(view.Configuration, sldfile.FlatPatternSuffix))
		}
	}
	return links[0].path, configurations
}
