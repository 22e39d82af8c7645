package compare

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
	"deskhand/sldfile"
)

// Folder is one side of a comparison of folders.
type Folder struct {
	Project *project.Project
	Dir     string
}

// FileChange is a file that differs between two folders. Its paths are from those folders, and nil on a side that lacks it.
type FileChange struct {
	Kind   string  `json:"kind" enum:"added,removed,moved,changed"`
	Before *string `json:"before"`
	After  *string `json:"after"`
}

func (f Folder) name(path string) *string {
	name, _ := filepath.Rel(f.Dir, path) // its documents lie under it
	return new(filepath.ToSlash(name))
}

// Folders pairs files by their path, then by their name, then by their content. It calls models for each pair of parts or
// assemblies that differ. isSame may tell unchanged files without reading them.
func Folders(
	ctx context.Context, first, second Folder, isSame func(path string) bool, models func(before, after string) (Result, error),
) (files []FileChange, all Result, err error) {
	before, firstProblems := first.Project.Documents(first.Dir)
	after, secondProblems := second.Project.Documents(second.Dir)
	for _, problem := range slices.Concat(firstProblems, secondProblems) {
		all.Unchecked = append(all.Unchecked, problem.Error)
	}
	var pairs [][2]string
	for _, key := range []func(Folder, string) string{
		func(f Folder, path string) string { return design.Fold(*f.name(path)) },
		func(_ Folder, path string) string { return design.Fold(filepath.Base(path)) },
		func(f Folder, path string) string { return f.Project.Checksum(path) },
	} {
		waiting, taken := map[string]string{}, map[string]bool{}
		for _, path := range before {
			waiting[key(first, path)] = path
		}
		after = slices.DeleteFunc(after, func(path string) bool {
			old := waiting[key(second, path)]
			if old == "" || taken[old] {
				return false
			}
			pairs, taken[old] = append(pairs, [2]string{old, path}), true
			return true
		})
		before = slices.DeleteFunc(before, func(path string) bool { return taken[path] })
	}
	files = []FileChange{}
	for _, path := range before {
		files = append(files, FileChange{"removed", first.name(path), nil})
		all.add(Removed, design.TitleOf(filepath.Base(path)), "file", *first.name(path), "").File = *first.name(path)
	}
	for _, path := range after {
		files = append(files, FileChange{"added", nil, second.name(path)})
		all.add(Added, design.TitleOf(filepath.Base(path)), "file", "", *second.name(path)).File = *second.name(path)
	}
	for _, pair := range pairs {
		was, is := first.name(pair[0]), second.name(pair[1])
		if *was != *is {
			files = append(files, FileChange{"moved", was, is})
			all.add(Renamed, design.TitleOf(filepath.Base(*is)), "file", *was, *is).File = *is
		}
		if ctx.Err() != nil || *was == *is && isSame(pair[1]) || first.Project.Checksum(pair[0]) == second.Project.Checksum(pair[1]) {
			continue
		}
		files = append(files, FileChange{"changed", was, is})
		if one, err := models(pair[0], pair[1]); err != nil {
			all.Unchecked = append(all.Unchecked, *is+": "+err.Error())
		} else {
			all.include(one, *is)
		}
	}
	return files, all.finish(), ctx.Err()
}

// include says a part's change once, though each assembly that has the part shows it again.
func (r *Result) include(one Result, file string) {
	said := func(c Change) [5]string {
		return [5]string{string(c.Kind), c.PartNumber, c.Detail, *cmp.Or(c.Before, new("")), *cmp.Or(c.After, new(""))}
	}
	for _, change := range one.Changes {
		change.File = file
		ofThePart := slices.Contains([]Kind{Unrevised, Geometry, Material, Mass, Property}, change.Kind)
		switch at := slices.IndexFunc(r.Changes, func(c Change) bool { return ofThePart && said(c) == said(change) }); {
		case at < 0:
			r.Changes = append(r.Changes, change)
		case sldfile.KindOfName(file) == sldfile.Part:
			r.Changes[at].File = file
		}
	}
	for _, unchecked := range one.Unchecked {
		if !slices.Contains(r.Unchecked, unchecked) {
			r.Unchecked = append(r.Unchecked, unchecked)
		}
	}
}
