// Package project answers questions about SOLIDWORKS projects from what was last saved on disk.
package project

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"deskhand/internal/bridge/job"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/sldfile"
)

// Project is a set of folders in which references are looked for. It lasts for one call.
type Project struct {
	// Base is the folder with swx.toml, or else the one that the project was opened at. Reports and patterns start from it.
	Base     string
	Settings Settings
	Report   func(job.Progress)

	// life ends with the call.
	life        context.Context
	dir         string
	searchPaths []string
	sources     map[*design.File]source

	listings    memo[string, *listing]
	realFolders memo[string, string]
	indexes     memo[indexKey, *index]
	markers     memo[string, marked]
	extents     memo[string, Extent]
	mentions    memo[string, mentions]
	checksums   memo[string, string]
	searches    memo[search, binding]
	solids      memo[masterKey, []solid]
}

// NewProject opens the project that dir is part of.
func NewProject(ctx context.Context, dir string, searchPaths []string) (*Project, error) {
	if err := checkFolder(dir); err != nil {
		return nil, err
	}
	settings, root, err := findSettings(dir)
	if err != nil {
		return nil, err
	}
	p := &Project{life: ctx, dir: dir, Base: root, Settings: settings, Report: func(job.Progress) {}, sources: map[*design.File]source{}}
	for _, folder := range searchPaths {
		if err := checkFolder(folder); err != nil {
			return nil, err
		}
	}
	// A project's own list serves every machine, and some of those will lack a folder.
	present := slices.DeleteFunc(slices.Clone(settings.SearchPaths), func(dir string) bool { return checkFolder(dir) != nil })
	p.searchPaths = slices.Concat(searchPaths, present)
	return p, nil
}

func checkFolder(dir string) error {
	info, err := os.Stat(dir)
	if err == nil && !info.IsDir() {
		return verb.Fail(verb.CodeInvalidArguments, "%s is a file, and a folder is needed", dir)
	}
	return Explain(dir, err)
}

// CanList returns an error that names dir unless its entries can be read.
func (p *Project) CanList(dir string) error { return Explain(dir, p.list(dir).err) }

// Exists returns an error that names path unless something is there.
func Exists(path string) error {
	_, err := os.Stat(path)
	return Explain(path, err)
}

// Spell returns path as it is on disk, should that differ from it in letter case alone.
func Spell(path string) string {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) || path == "" || path == filepath.Dir(path) {
		return path
	}
	if found := new(Project).descend(Spell(filepath.Dir(path)), filepath.Base(path)); found != "" {
		return found
	}
	return path
}

// Open opens a document, and checks that it is what its name says.
func Open(path string) (*sldfile.File, error) {
	named := sldfile.KindOfName(path)
	if strings.HasPrefix(filepath.Base(path), lockPrefix) {
		return nil, verb.Fail(design.CodeUnsupportedFile, "%s is a lock file, which only shows that a document is in use", path).
			WithHint("Name the document itself, without the ~$.")
	}
	file, err := sldfile.Open(path)
	if errors.Is(err, sldfile.ErrFormat) && named == "" {
		return nil, verb.Fail(design.CodeUnsupportedFile,
			"%s is not a SOLIDWORKS file, and its extension is not .SLDPRT, .SLDASM or .SLDDRW", path).
			WithHint("find_files lists the SOLIDWORKS files in a folder.")
	}
	if err != nil {
		return nil, Explain(path, err)
	}
	if kind := file.Kind(); kind != named {
		file.Close()
		return nil, verb.Fail(design.CodeWrongExtension, "%s has the wrong extension: its content is that of a SOLIDWORKS %s", path, kind).
			WithHint("Give it back the extension that it had.")
	}
	return file, nil
}

// Explain gives a failure to read path its code, and a message that names the file and the cause.
func Explain(path string, err error) error {
	if _, coded := errors.AsType[*verb.Error](err); err == nil || coded {
		return err
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	code, hint := design.CodeFileUnreadable, "Get a good copy of the file, from a backup or from its author."
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, fs.ErrNotExist):
		return verb.Fail(verb.CodeFileNotFound, "%s does not exist", path)
	case errors.Is(err, fs.ErrPermission):
		code, hint = verb.CodePermissionDenied, ""
	case errors.Is(err, sldfile.ErrLFSPointer):
		code, hint = design.CodeGitLFSPointer, "Run git lfs pull in that repository."
	case errors.Is(err, sldfile.ErrTooLarge):
		code, hint = verb.CodeLimitExceeded, "No real file comes near this limit, so it is probably damaged."
	}
	return verb.Fail(code, "%s cannot be read: %w", path, err).WithHint(hint)
}

// Relative is a path as a report gives it: from the Base, or else the name alone.
func (p *Project) Relative(path string) string {
	if short, err := filepath.Rel(p.Base, path); err == nil && filepath.IsLocal(short) {
		return filepath.ToSlash(short)
	}
	return filepath.Base(path)
}

// WithoutFolders takes this machine's paths out of a message about the project's files.
func (p *Project) WithoutFolders(message string) string {
	folders := slices.DeleteFunc(p.listings.keys(), func(dir string) bool { return IsUnder(p.Base, dir) || dir == filepath.Dir(dir) })
	folders = append(folders, p.Base)
	slices.SortFunc(folders, func(a, b string) int { return len(b) - len(a) })
	for _, dir := range folders {
		message = strings.ReplaceAll(message, dir+string(filepath.Separator), "")
	}
	return message
}

// Problem is a file or folder that an answer had to do without.
type Problem struct {
	FilePath string `json:"filePath"`
	Error    string `json:"error"`
}

func problem(path string, err error) Problem { return Problem{path, Explain(path, err).Error()} }

// Each runs work for the numbers below count on all cores, and reports its progress.
func (p *Project) Each(ctx context.Context, doing string, count int, work func(i int)) error {
	var workers errgroup.Group
	var taken atomic.Int64
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil { // on this goroutine it would end the process
					err = verb.Fail(verb.CodeInternal, "crashed while %s: %v", doing, cause)
				}
			}()
			for ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= count {
					return nil
				}
				p.Report(job.Progress{Message: doing, Done: i, Total: count})
				work(i)
			}
			return ctx.Err()
		})
	}
	return workers.Wait()
}
