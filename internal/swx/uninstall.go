package swx

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/internal/bridge/local"
	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/rescue"
)

// ownFiles are what swx keeps in its data folder. A backup or a damaged copy has a longer name.
// The user may have chosen a folder that holds other things, so nothing else is removed.
var ownFiles = [...]string{
	"ledger.jsonl", "timings.jsonl", "owned-docs.json", "com-host-created.json", "com-host.log", "borrowed.json",
	"launch-state.json", "ready-sessions.json", "settings.json", "sign-in-rejected.json", "world.json", "pc.json", "scratch", "releases", "run",
}

func isOwnFile(name string) bool {
	return slices.ContainsFunc(ownFiles[:], func(own string) bool {
		return name == own || strings.Contains(own, ".") && strings.HasPrefix(name, own+".")
	})
}

type uninstallIn struct {
	DryRun  bool   `json:"dryRun" doc:"only say what would be removed"`
	Cascade bool   `json:"cascade" doc:"sent by ab; has no effect"`
	Name    string `json:"name" doc:"sent by ab; has no effect"`
}

type uninstallOut struct {
	DryRun      bool     `json:"dryRun"`
	Removed     []string `json:"removed"`
	Failed      []string `json:"failed"`
	Skipped     []string `json:"skipped" doc:"not swx's, or in use by the server that ab is about to end"`
	RescuedWork []string `json:"rescuedWork" doc:"the folders that hold it, which are kept"`
}

func (out uninstallOut) ExitCode() int { return exitCodeOf(len(out.Failed) == 0) }

func (out uninstallOut) Print(p *text.Printer) {
	for _, path := range out.Removed {
		p.Line("%s %s", map[bool]string{true: "Would remove", false: "Removed"}[out.DryRun], path)
	}
	for _, failure := range out.Failed {
		p.Line("Failed: %s", failure)
	}
	p.Line("%s", out.NextStep())
}

func (out uninstallOut) NextStep() string {
	if len(out.RescuedWork) == 0 {
		return "There is no rescued work. The program itself can now be deleted."
	}
	return "Rescued work is kept in " + strings.Join(out.RescuedWork, " and ") + "."
}

func (sw *solidworks) uninstall() verb.Verb {
	return verb.Def[uninstallIn, uninstallOut]{
		Name: "uninstall", AppOptional: true,
		Summary: "Remove all that swx has stored, except rescued work, and say where that is.",
		Example: `{"dryRun":true}`,
		Plan:    verb.Always[uninstallIn](verb.Plan{Effect: verb.Create, Needs: verb.Files, Unrecorded: true}), // it reaches only what swx created
		Run: func(ctx context.Context, _ *verb.Call, in uninstallIn) (uninstallOut, error) {
			out := uninstallOut{in.DryRun, []string{}, []string{}, []string{}, []string{}}
			dirs := []string{sw.dataDir}
			if simulator := filepath.Join(sw.dataDir, simulatorFolder); !strings.HasSuffix(sw.dataDir, simulatorFolder) {
				dirs = []string{simulator, sw.dataDir}
			}
			for _, dir := range dirs {
				serving := dir == sw.dataDir && sw.ab.Hosted()
				if server := *sw.program; serving && !in.DryRun {
					sw.host.Stop()
				} else if server.DataDir = dir; !in.DryRun {
					if _, err := (local.Client{Program: &server}).Stop(ctx); err != nil {
						return out, err
					}
				}
				out.clear(dir, serving)
			}
			return out, nil
		},
	}
}

func (out *uninstallOut) clear(dir string, serving bool) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		out.Failed = append(out.Failed, err.Error())
	}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		if name == rescue.FolderName {
			out.RescuedWork = append(out.RescuedWork, path)
			continue
		}
		if !isOwnFile(name) || name == "run" && serving { //guard:TestUninstallLeavesRescuedWorkAndTheUsersFiles
			out.Skipped = append(out.Skipped, path)
			continue
		}
		if err = nil; !out.DryRun {
			err = os.RemoveAll(path)
		}
		if err != nil {
			out.Failed = append(out.Failed, err.Error())
		} else {
			out.Removed = append(out.Removed, path)
		}
	}
	if !out.DryRun {
		_ = os.Remove(dir) // only if it is empty
	}
}
