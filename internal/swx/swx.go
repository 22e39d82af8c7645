// Package swx declares the verbs of the SOLIDWORKS bridge, a file for each family.
package swx

import (
	"context"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"deskhand/internal/bridge"
	"deskhand/internal/bridge/ab"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/bridge/watch"
	"deskhand/internal/solidworks/client"
	"deskhand/internal/solidworks/guard"
	"deskhand/internal/solidworks/host"
	"deskhand/internal/solidworks/machine"
)

// solidworks is what the verbs share within one process.
type solidworks struct {
	*client.Client
	program *verb.Program
	ab      ab.Client
	badge   drivingBadge
	views   watch.Server
}

// Main runs swx on the process's command line and returns its exit code.
func Main() int {
	debug.SetGCPercent(200) // a typical BOM then ends before the first collection
	sw := &solidworks{Client: client.New(), ab: ab.New("swx")}
	program := &verb.Program{
		Name:          "swx",
		Summary:       "Reads SOLIDWORKS projects on any machine, and drives SOLIDWORKS where it runs.",
		Version:       bridge.Version,
		Prefixes:      []string{"swx_"},
		DataDir:       sw.DataDir,
		OptInVariable: guard.OptInVariable,
		Light:         sw.light,
		Verbs:         sw.verbs(),
		Gates:         []verb.Gate{client.DisturbGate},
		Start:         func(ctx context.Context, hosted bool) { sw.Life = ctx; sw.ab.Start(hosted) },
		Holds:         func() bool { return sw.Launches.Busy() || sw.views.Holds() },
		Stop:          sw.Close,
	}
	sw.program, sw.OnAnswer = program, sw.showBadge
	sw.Ledger = func(action verb.Action) { _ = program.Ledger().Append(action) } // nobody is waiting who could be told
	return bridge.Main(program, bridge.Listing{
		Name: "solidworks", DisplayName: "SOLIDWORKS", Category: "cad", Tags: []string{"solidworks", "cad", "bom"},
		StatusVerb: "swx_readiness", HostApp: hostApp, HostAppPaths: installPaths(), Skills: []string{"swx", "solidworks-sign-in"},
	}, hostCommand(), openCommand(), watchdogCommand())
}

// verbs lists every verb, by category.
func (sw *solidworks) verbs() []verb.Verb {
	return slices.Concat(
		verb.Category("Projects and bills of materials", append([]verb.Verb{
			sw.bomVerb(), orderVerb(), findFilesVerb(), referencesVerb(), whereUsedVerb(), sw.rename(),
			sw.packAndGo(), textconvVerb(), previewVerb(),
		}, sw.documentVerbs()...)...),
		verb.Category("Reviewing a design",
			reviewVerb(), checkVerb(), compareVerb(), sw.inspectBodies(), sw.physicalProperties(), sw.interference(), clearanceVerb(), sw.render()),
		verb.Category("Exporting and releasing", sw.export(), holesVerb(), sw.release()),
		verb.Category("Documents in SOLIDWORKS", slices.Concat(sw.openDocumentVerbs(), sw.savingVerbs(), sw.lookingVerbs())...),
		verb.Category("Modelling and drawing", slices.Concat([]verb.Verb{sw.runScript()}, sw.modellingVerbs(), sw.drawingVerbs())...),
		verb.Category("Configurations and tables", append(sw.configurationVerbs(), sw.makeVariants(), sw.propsBatch())...),
		verb.Category("Starting and quitting SOLIDWORKS", append([]verb.Verb{sw.start(), sw.signInVerb()}, sw.stopVerbs()...)...),
		verb.Category("Windows and the desktop",
			slices.Concat(sw.windowVerbs(), sw.pictureVerbs(), []verb.Verb{sw.userPresence(), sw.badgeVerb()})...),
		verb.Category("Rescuing unsaved work", slices.Concat(sw.rescueVerbs(), sw.recoveryVerbs())...),
		verb.Category("The application and the install",
			slices.Concat(sw.applicationVerbs(), sw.statusVerbs(), []verb.Verb{sw.doctor(), sw.uninstall()})...),
	)
}

// openCommand is the mode in which the executable opens a shortcut, and exits.
func openCommand() *cobra.Command {
	return &cobra.Command{
		Use: machine.OpenCommand, Hidden: true, Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error { return machine.Open(machine.Route(args[0]), args[1]) },
	}
}

// hostCommand is the mode in which the executable is its own COM host.
func hostCommand() *cobra.Command {
	return &cobra.Command{
		Use: host.Command, Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return host.Serve(args[0]) },
	}
}
