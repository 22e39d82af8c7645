package bridge

import (
	"encoding/json"
	"io"

	"deskhand/internal/bridge/verb"
)

// Listing is what ab must know about a bridge beyond its verbs.
type Listing struct {
	Name        string // ab's key for the bridge
	DisplayName string
	Category    string
	Tags        []string
	StatusVerb  string // with its prefix
	// Skills are the folders of package skills that belong to the program.
	Skills []string
	// HostApp names the driven application when ab should look for it, at HostAppPaths on Windows.
	HostApp      string
	HostAppPaths []string
}

type manifest struct {
	ManifestVersion int                 `json:"manifest_version"`
	Name            string              `json:"name"`
	Version         string              `json:"version"`
	DisplayName     string              `json:"displayName"`
	Description     string              `json:"description"`
	License         string              `json:"license"`
	Category        string              `json:"category"`
	Tags            []string            `json:"tags"`
	Languages       []string            `json:"languages"`
	Dependencies    struct{}            `json:"dependencies"`
	Spawn           spawn               `json:"spawn"`
	VerbPrefixes    []string            `json:"verbPrefixes"`
	Verbs           []string            `json:"verbs"`
	StatusVerb      string              `json:"statusVerb"`
	Platforms       map[string]platform `json:"platforms"`
	Detect          *detect             `json:"detect,omitempty"`
	Timeouts        map[string]int      `json:"timeouts"`
	Uninstall       string              `json:"uninstall,omitempty"`
}

type spawn struct {
	Kind           string `json:"kind"`
	Entrypoint     string `json:"entrypoint"`
	Port           int    `json:"port"`
	HealthEndpoint string `json:"healthEndpoint"`
	StopMethod     string `json:"stopMethod"`
	KillImageName  string `json:"killImageName"`
	Persistent     bool   `json:"persistent"`
}

type platform struct {
	Supported bool   `json:"supported"`
	Reason    string `json:"reason,omitempty"`
}

type detect struct {
	HostApp              string              `json:"hostApp"`
	Paths                map[string][]string `json:"paths"`
	HostAppOptionalVerbs []string            `json:"hostAppOptionalVerbs"`
}

// writeManifest writes bridge.json. One time-out serves every verb, since long work is deferred.
func writeManifest(w io.Writer, program *verb.Program, listing Listing) error {
	executable := program.Name + "-bridge.exe"
	elsewhere := platform{Reason: "The package for ab holds the Windows executable. The program itself also runs here."}
	m := manifest{
		ManifestVersion: 1, Name: listing.Name, Version: program.Version, DisplayName: listing.DisplayName,
		Description: program.Summary, License: "MIT", Category: listing.Category, Tags: listing.Tags,
		Languages: []string{"go"}, VerbPrefixes: program.Prefixes, StatusVerb: listing.StatusVerb,
		Spawn: spawn{
			Kind: "exe", Entrypoint: executable, HealthEndpoint: "/status",
			StopMethod: "kill", KillImageName: executable, Persistent: true,
		},
		Platforms: map[string]platform{"windows": {Supported: true}, "macos": elsewhere, "linux": elsewhere},
		Timeouts:  map[string]int{"default": int(verb.DefaultTimeout.Seconds())},
	}
	var appOptional []string
	for _, v := range program.Verbs {
		info := v.Info()
		m.Verbs = append(m.Verbs, program.Prefixed(info.Name))
		if info.Name == "uninstall" {
			m.Uninstall = program.Prefixed(info.Name)
		}
		if info.AppOptional {
			appOptional = append(append(appOptional, info.Name), info.Aliases...)
		}
	}
	if listing.HostApp != "" {
		m.Detect = &detect{listing.HostApp, map[string][]string{"windows": listing.HostAppPaths}, appOptional}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(m)
}
