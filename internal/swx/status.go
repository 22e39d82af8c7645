package swx

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"deskhand/internal/bridge"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/host"
)

const hostApp = "SOLIDWORKS"

// installPaths are where classic and 3DEXPERIENCE editions install themselves, as ab spells paths.
var installPaths = []string{
	`%ProgramFiles%\SOLIDWORKS Corp*\SOLIDWORKS*\SLDWORKS.exe`,
	`%ProgramFiles%\Dassault Systemes\SOLIDWORKS*\SOLIDWORKS\SLDWORKS.exe`,
}

func installed() bool {
	if host.Installed() {
		return true
	}
	for _, pattern := range installPaths {
		found, _ := filepath.Glob(strings.Replace(pattern, "%ProgramFiles%", os.Getenv("ProgramFiles"), 1))
		if runtime.GOOS == "windows" && found != nil {
			return true
		}
	}
	return false
}

func light() verb.Light {
	if host.Simulated() {
		return verb.Light{LED: "yellow", Summary: "Simulator", Tooltip: "SWX_MOCK=1 is set, so a simulator stands in for SOLIDWORKS."}
	}
	if installed() {
		return verb.Light{LED: "green", Summary: "Ready", Tooltip: "SOLIDWORKS is installed."}
	}
	return verb.Light{LED: "yellow", Summary: "Files only", Tooltip: "SOLIDWORKS is not installed. Saved files can be read."}
}

type noArguments struct{}

type statusOut struct {
	BridgeVersion string     `json:"bridgeVersion"`
	UserWrites    string     `json:"userWrites" enum:"disabled,enabled" doc:"whether the write opt-in can be used"`
	Installed     bool       `json:"installed" doc:"whether SOLIDWORKS is"`
	DataDir       string     `json:"dataDir" doc:"where swx keeps its own files"`
	Source        string     `json:"source" enum:"live,simulator" doc:"who answers the verbs that need SOLIDWORKS"`
	Solidworks    running    `json:"solidworks"`
	ComHost       hostStatus `json:"comHost" doc:"the child process that makes the COM calls"`
}

type running struct {
	Running    *bool `json:"running" doc:"null if the processes could not be listed"`
	ProcessIDs []int `json:"processIds"`
}

type hostStatus struct {
	ProcessID *int `json:"processId" doc:"null until a call needs it"`
	Busy      bool `json:"busy"`
}

func (sw *solidworks) running() running {
	pids, err := sw.host.Instances()
	if err != nil {
		return running{}
	}
	return running{new(len(pids) > 0), append([]int{}, pids...)}
}

type readinessOut struct {
	HostApp       string `json:"hostApp"`
	BridgeVersion string `json:"bridgeVersion"`
	Installed     bool   `json:"installed"`
	FilesReady    bool   `json:"filesReady" doc:"verbs that read saved files need nothing else"`
	Source        string `json:"source" enum:"live,simulator"`
	Running       *bool  `json:"running" doc:"whether SOLIDWORKS is; null if that could not be told"`
}

func (sw *solidworks) statusVerbs() []verb.Verb {
	probe := verb.Always[noArguments](verb.Plan{Effect: verb.Read, Needs: verb.ServerIfRunning})
	return []verb.Verb{
		verb.Def[noArguments, statusOut]{
			Name:     "status",
			Summary:  "Show the bridge's version, its write posture, and the state of SOLIDWORKS.",
			Everyday: true, AppOptional: true,
			Plan: probe,
			Run: func(_ context.Context, call *verb.Call, _ noArguments) (statusOut, error) {
				child := hostStatus{Busy: sw.host.Busy()}
				if pid := sw.host.PID(); pid != 0 {
					child.ProcessID = &pid
				}
				return statusOut{bridge.Version, call.UserWrites(), installed(), sw.dataDir, host.Source(), sw.running(), child}, nil
			},
		},
		verb.Def[noArguments, readinessOut]{
			Name:        "readiness",
			Summary:     "Say which kinds of call can be answered now.",
			AppOptional: true,
			Plan:        probe,
			Run: func(context.Context, *verb.Call, noArguments) (readinessOut, error) {
				return readinessOut{hostApp, bridge.Version, installed(), true, host.Source(), sw.running().Running}, nil
			},
		},
	}
}
