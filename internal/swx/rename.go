package swx

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/project"
	"deskhand/internal/solidworks/client"
	"deskhand/internal/solidworks/codes"
	"deskhand/internal/solidworks/guard"
	"deskhand/internal/solidworks/live"
	"deskhand/internal/swx/rename"
)

type fileMove struct {
	FilePath verb.Path `json:"filePath" alias:"path" arg:"positional" doc:"the document to rename or move"`
	NewPath  verb.Path `json:"newPath" arg:"positional" doc:"its new path, or a folder to move it to"`
}

type renameIn struct {
	fileMove
	Moves []fileMove `json:"moves" doc:"several at once, such as a part and its drawing"`
	Apply bool       `json:"apply" doc:"do it; needs the write opt-in"`
	searchArgs
	timeoutArgs
}

func (in renameIn) all() []fileMove {
	if in.fileMove == (fileMove{}) {
		return in.Moves
	}
	return append([]fileMove{in.fileMove}, in.Moves...)
}

func (in renameIn) Validate() error {
	if len(in.all()) == 0 || slices.ContainsFunc(in.all(), func(m fileMove) bool { return m.FilePath == "" || m.NewPath == "" }) {
		return errors.New("give filePath and newPath, or moves that each have both")
	}
	return nil
}

type renameOut struct {
	DryRun bool   `json:"dryRun"`
	Root   string `json:"root" doc:"the project, in which users were looked for"`
	*rename.Plan
	NeedsSolidworks bool   `json:"needsSolidworks" doc:"a running SOLIDWORKS must rewrite some references"`
	BackupPath      string `json:"backupPath,omitempty" doc:"a folder with the files as they were"`
}

func (sw *solidworks) rename() verb.Verb {
	return verb.Def[renameIn, renameOut]{
		Name: "rename", AppOptional: true, Timeout: client.JobLimit,
		Summary: "Rename or move saved files, and keep whole the documents that use them. By default it only shows what would change.",
		Details: "With no SOLIDWORKS, it applies only moves after which SOLIDWORKS finds every file by itself. A failure undoes all of it.",
		Example: `{"filePath": "examples/sheave-block/SB-111.SLDPRT", "newPath": "examples/sheave-block/SB-112.SLDPRT"}`,
		Plan: func(in renameIn) verb.Plan {
			if !in.Apply {
				return readsFiles(in)
			}
			plan := in.plan(verb.Disturb)
			plan.Needs, plan.Target = verb.Server, string(in.all()[0].FilePath) // the server runs one at a time
			return plan
		},
		Run: sw.runRename,
	}
}

func (sw *solidworks) runRename(ctx context.Context, call *verb.Call, in renameIn) (out renameOut, err error) {
	backups := filepath.Join(sw.DataDir, backupsFolder)
	notes, err := undoInterrupted(backups, in.Apply)
	if err != nil {
		return out, err
	}
	var moves []rename.Move
	for _, m := range in.all() {
		moves = append(moves, rename.Move{From: project.Spell(string(m.FilePath)), To: string(m.NewPath)})
	}
	proj, err := in.openProject(ctx, call, moves[0].From)
	if err != nil {
		return out, err
	}
	out = renameOut{DryRun: !in.Apply, Root: proj.Root()}
	if out.Plan, err = rename.NewPlan(ctx, proj, moves); err != nil {
		return out, err
	}
	out.Warnings.Include(notes)
	if out.NeedsSolidworks = len(out.Broken()) > 0; !in.Apply {
		return out, nil
	}
	if err := sw.addObstacles(ctx, call, out.Plan); err != nil {
		return out, err
	}
	if len(out.Obstacles) > 0 { //guard:TestRenameRefusesWhatItCannotKeepWhole
		return out, verb.Fail(design.CodeRenameRefused, "%s", strings.Join(out.Obstacles[:min(len(out.Obstacles), design.Few)], " ")).
			WithHint("Nothing was changed. Without apply, rename shows every reference.")
	}
	out.BackupPath, err = out.Apply(ctx, backups, func(args live.ReplaceReferencesArgs) error {
		_, err := client.AskWithin(ctx, sw.Client, call, live.ReplaceReferences, "", args)
		return err
	})
	return out, err
}

// undoInterrupted only tells of them in a dry run.
func undoInterrupted(backups string, apply bool) (notes []string, err error) {
	dirs, err := rename.Interrupted(backups)
	for _, dir := range dirs {
		if !apply {
			notes = append(notes, "An earlier rename is not finished. If it was cut off, the next one that is applied undoes it first: "+dir)
			continue
		}
		if err := rename.Undo(dir); err != nil {
			return nil, verb.Fail(design.CodeRenameFailed, "an earlier rename was cut off, and cannot be undone: %w", err).
				WithHint("Its journal and backups are in " + dir + ". Put the files right by hand, and then move that folder away.")
		}
		notes = append(notes, "An earlier rename was cut off, and has now been undone.")
	}
	return notes, err
}

// addObstacles asks SOLIDWORKS whether it can do its share, and whether it has any of the files open.
func (sw *solidworks) addObstacles(ctx context.Context, call *verb.Call, plan *rename.Plan) error {
	open, err := client.AskWithin(ctx, sw.Client, call, live.ListDocuments, "", live.None{})
	if verb.HasCode(err, codes.HostAppNotInstalled, codes.HostAppNotRunning) {
		if broken := plan.Broken(); len(broken) > 0 {
			plan.Obstacles = append(plan.Obstacles, "Only a running SOLIDWORKS can rewrite the references in "+design.Some(broken)+".")
		}
		return nil
	}
	paths := plan.Files()
	for _, r := range plan.References {
		paths = append(paths, r.User)
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if slices.ContainsFunc(open.Documents, func(d guard.Document) bool { return d.AnswersTo(path) }) {
			plan.Obstacles = append(plan.Obstacles, filepath.Base(path)+" is open in SOLIDWORKS.")
		}
	}
	return err
}

func (out renameOut) Caveat() string {
	if !out.DryRun {
		return ""
	}
	return "Nothing was changed. To do it, give apply:true and the write opt-in. Documents outside " + out.Root + " were not looked at."
}

func (out renameOut) Print(p *text.Printer) {
	for _, m := range out.Moves {
		p.Line("%s → %s", relative(out.Root, m.From), relative(out.Root, m.To))
	}
	var rows [][]string
	for _, r := range out.References {
		outcome := "SOLIDWORKS finds it by itself"
		if r.Breaks && out.DryRun {
			outcome = "breaks, unless SOLIDWORKS rewrites it"
		} else if r.Breaks {
			outcome = "rewritten"
		}
		rows = append(rows, []string{relative(out.Root, r.User), relative(out.Root, r.Used), outcome})
	}
	if rows == nil {
		p.Line("No reference is affected.")
	} else {
		p.Table([]string{"Document", "Uses", "Reference"}, rows)
	}
	for _, obstacle := range out.Obstacles {
		p.Line("In the way: %s", obstacle)
	}
	if out.BackupPath != "" {
		p.Line("The files as they were: %s", out.BackupPath)
	}
	printWarnings(p, out.Warnings)
}

func watchdogCommand() *cobra.Command {
	return &cobra.Command{
		Use: rename.WatchdogCommand, Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return rename.Watch(command.InOrStdin(), args[0]) },
	}
}
