package pup

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/pup/browser"
	"deskhand/internal/pup/keeper"
	"deskhand/internal/pup/session"
)

type readinessOut struct {
	Ready    bool              `json:"ready" doc:"a browser is installed"`
	Browsers []browser.Install `json:"browsers" doc:"in the order in which they are tried"`
	Pinned   *browser.Install  `json:"pinned" doc:"the one that use chose"`
}

func (o readinessOut) NextStep() string {
	if !o.Ready {
		failure := browser.NotFound()
		return failure.Message + ". " + failure.Hint
	}
	return "Start with open_window."
}

func (p *pup) readiness() readinessOut {
	choice, _ := browser.ChoiceFile(p.program.DataDir).Load() // a damaged file pins nothing
	found := browser.Candidates(p.program.DataDir)
	return readinessOut{len(found) > 0, found, choice.Pinned}
}

// browserNames returns the kinds of browser in a list, and the first of them.
func browserNames(found []browser.Install) (names []string, first string) {
	for _, install := range found {
		if !slices.Contains(names, install.Name) {
			names = append(names, install.Name)
		}
	}
	if len(names) > 0 {
		first = names[0]
	}
	return names, first
}

type useIn struct {
	Browser string `json:"browser" arg:"required,positional" doc:"chrome, edge, chromium, chrome-for-testing, the absolute path of one, or auto"`
}

func (p *pup) use(_ context.Context, _ *verb.Call, in useIn) (readinessOut, error) {
	file := browser.ChoiceFile(p.program.DataDir)
	choice, _ := file.Load() // a damaged file is written anew
	found := browser.Installed(p.program.DataDir)
	at := slices.IndexFunc(found, func(install browser.Install) bool { return strings.EqualFold(install.Name, in.Browser) })
	switch _, err := exec.LookPath(in.Browser); {
	case in.Browser == "auto":
		choice = browser.Choice{}
	case at >= 0:
		choice.Pinned = &found[at]
	case filepath.IsAbs(in.Browser) && err == nil:
		choice.Pinned = &browser.Install{Name: "custom", Path: in.Browser}
	default:
		names, _ := browserNames(found)
		return readinessOut{}, verb.Fail("browser_not_found", "%q is neither an installed browser nor a program's path", in.Browser).
			WithHint("Give a path, or one of: " + strings.Join(append(names, "auto"), ", ") + ".")
	}
	if err := file.Save(choice); err != nil {
		return readinessOut{}, err
	}
	return p.readiness(), nil
}

type sessionStatus struct {
	session.Info
	Browser   *session.Browser `json:"browser"`
	Keeper    *keeper.Vitals   `json:"keeper"`
	Recording bool             `json:"recording"`
}

type statusOut struct {
	Version  string          `json:"version"`
	DataDir  string          `json:"dataDir"`
	Server   keeper.Vitals   `json:"server"`
	Sessions []sessionStatus `json:"sessions"`
}

func (p *pup) statusVerbs() []verb.Verb {
	return []verb.Verb{
		verb.Def[struct{}, statusOut]{
			Name: "status", Summary: "Describe the server, and each session with its browser and window.",
			Plan: verb.Always[struct{}](verb.Plan{Effect: verb.Read, Needs: verb.Server}),
			Run: func(ctx context.Context, call *verb.Call, _ struct{}) (statusOut, error) {
				out := statusOut{p.program.Version, p.program.DataDir, keeper.OwnVitals(), []sessionStatus{}}
				for _, s := range p.joinAll(ctx, call) {
					status := sessionStatus{Info: s.Info(ctx), Recording: s.Recording() != nil}
					status.Browser, status.Keeper = s.Processes(ctx)
					out.Sessions = append(out.Sessions, status)
				}
				return out, nil
			},
		},
		verb.Def[struct{}, readinessOut]{
			Name: "readiness", Summary: "Tell whether a browser is installed, without starting one.",
			Plan: verb.Always[struct{}](verb.Plan{Effect: verb.Read, Needs: verb.ServerIfRunning}),
			Run:  func(context.Context, *verb.Call, struct{}) (readinessOut, error) { return p.readiness(), nil },
		},
		verb.Def[useIn, readinessOut]{
			Name: "use", Summary: "Choose the browser to try first from now on. If it will not start, the others are still tried.",
			Example: `{"browser": "chromium"}`,
			Plan:    verb.Always[useIn](verb.Plan{Effect: verb.Modify, Needs: verb.ServerIfRunning}),
			Run:     p.use,
		},
	}
}
