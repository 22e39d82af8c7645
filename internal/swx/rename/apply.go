package rename

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
	"deskhand/internal/solidworks/live"
)

// Rewrite has SOLIDWORKS change the references in a closed file.
type Rewrite func(live.ReplaceReferencesArgs) error

// Apply carries the plan out, or else leaves the files as they were. It gives the folder of their backups.
func (p *Plan) Apply(ctx context.Context, backups string, rewrite Rewrite) (string, error) {
	j := newJournal(backups)
	dismiss, err := startWatchdog(j.dir)
	if err != nil {
		return "", verb.Fail(design.CodeRenameFailed, "%w", err).WithHint("Nothing was changed.")
	}
	defer dismiss()
	if err = p.apply(ctx, j, rewrite); err == nil {
		err = j.settle()
	}
	if err == nil {
		return j.dir, nil
	}
	if stuck := j.undo(); stuck != nil {
		return "", verb.Fail(design.CodeRenameFailed, "%v, and it could not all be undone: %v", err, stuck).
			WithHint("The files as they were are in " + j.dir + ". Remove the cause, and apply a rename again to finish undoing this one.")
	}
	return "", verb.Fail(design.CodeRenameFailed, "%v", err).WithHint("Every file is as it was.")
}

func (p *Plan) apply(ctx context.Context, j *journal, rewrite Rewrite) (err error) {
	sums := map[string]string{}
	for _, path := range p.Files() {
		if sums[path], err = checksum(path); err != nil {
			return err
		}
	}
	if len(p.Moves) == 1 && p.Broken() == nil {
		err = j.move(p.Moves[0], sums[p.Moves[0].From])
	} else {
		err = p.copyAndRewrite(j, sums, rewrite)
	}
	if err != nil {
		return err
	}
	return cmp.Or(p.readBack(ctx), ctx.Err())
}

// copyAndRewrite gives a file both its paths until every user has been rewritten, so that at no moment is a reference broken.
func (p *Plan) copyAndRewrite(j *journal, sums map[string]string, rewrite Rewrite) error {
	for _, m := range p.Moves { // SOLIDWORKS may want the new files to be there
		if err := j.put(m.To, "", m.From); err != nil {
			return err
		}
	}
	drafts := filepath.Join(j.dir, "drafts")
	defer os.RemoveAll(drafts)
	draftOf := func(i int, user string) string {
		return filepath.Join(drafts, fmt.Sprint(i), filepath.Base(p.after(user)))
	}
	for i, user := range p.Broken() {
		if err := p.draft(user, draftOf(i, user), rewrite); err != nil {
			return fmt.Errorf("the references in %s could not be rewritten: %w", p.project.Relative(user), err)
		}
	}
	for i, user := range p.Broken() {
		if err := j.put(p.after(user), sums[user], draftOf(i, user)); err != nil {
			return err
		}
	}
	for _, m := range p.Moves {
		if err := j.put(m.From, sums[m.From], ""); err != nil {
			return err
		}
	}
	return nil
}

// draft has SOLIDWORKS work on a copy, so that a crash of its own cannot damage the user.
func (p *Plan) draft(user, path string, rewrite Rewrite) error {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), copyFile(user, path)); err != nil {
		return err
	}
	args := live.ReplaceReferencesArgs{Path: path}
	for _, r := range p.References {
		if r.User == user && r.Breaks {
			args.Replacements = append(args.Replacements, live.Replacement{Stored: r.stored, New: p.after(r.Used)})
		}
	}
	if err := rewrite(args); err != nil {
		return err
	}
	file, err := project.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Verify()
}

// readBack finds each reference again, from the files as they now are.
func (p *Plan) readBack(ctx context.Context) error {
	now, err := p.project.Mirror(ctx, func(path string) string { return path })
	if err != nil {
		return err
	}
	for _, r := range p.References {
		needs, err := now.Direct(p.after(r.User))
		if err != nil {
			return err
		}
		leadsThere := func(n *project.Need) bool {
			return n.FilePath != nil && now.Real(*n.FilePath) == now.Real(p.after(r.Used))
		}
		isLeft := func(n *project.Need) bool { return r.Breaks && n.StoredPath == r.stored }
		if !slices.ContainsFunc(needs, leadsThere) || slices.ContainsFunc(needs, isLeft) { //guard:TestARenameThatFailsIsUndone
			return fmt.Errorf("%s does not lead to %s", now.Relative(p.after(r.User)), now.Relative(p.after(r.Used)))
		}
	}
	return nil
}
