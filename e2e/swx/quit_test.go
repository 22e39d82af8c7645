package swx

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	. "deskhand/e2e/harness"
	"deskhand/internal/desktop"
	"deskhand/internal/solidworks/machine"
	"deskhand/internal/solidworks/sim"
	"deskhand/internal/solidworks/sim/pc"
)

// sessionGatedCalls end SOLIDWORKS or close its windows.
func sessionGatedCalls() []gated {
	const disabled = "user_writes_disabled"
	return []gated{
		{"stop", nil, disabled, "exit"}, {"shutdown", nil, disabled, "close_rescued"}, {"kill", nil, disabled, ""},
		{"close_window", Args{"hwnd": 1}, disabled, ""}, {"dismiss_blocking_dialogs", Args{"close": true}, disabled, ""},
	}
}

func TestEndingAndClosingNeedTheFullOptIn(t *testing.T) {
	s := lasting(t, allowWrites)
	otherShell := s.With("SWX_ALLOW_USER_WRITES=").MCP()
	for _, g := range sessionGatedCalls() {
		s.user((*sim.World).Restart)
		args := with(g.args)
		if g.op == "" {
			if handle := s.dialog("Note", pc.Label("Rebuilt."), pc.Button("OK")); args["hwnd"] != nil {
				args["hwnd"] = handle
			}
		}
		untouched := func() bool { return s.world().Started != 0 && s.done() == nil }
		for _, partial := range partialOptIns() {
			s.Call(g.verb, with(args, partial)).Refused(g.code, g.verb+" can affect")
		}
		otherShell.Call(g.verb, with(args, optIn())).Refused(g.code)
		if !untouched() {
			t.Errorf("%s acted although it was refused", g.verb)
		}
		s.Call(g.verb, with(args, optIn())).OK()
		if untouched() {
			t.Errorf("%s did nothing with the full opt-in", g.verb)
		}
		s.pc(func(m *pc.PC) { m.Posted, m.Terminated = nil, nil })
	}
}

func quickly(more ...Args) Args { return with(with(optIn(), Args{"closeTimeoutSec": 2}), more...) }

func rungs(reply Reply) (results []string) {
	for _, rung := range reply.Get("rungsTried").([]any) {
		results = append(results, rung.(map[string]any)["rung"].(string)+" "+rung.(map[string]any)["result"].(string))
	}
	return results
}

func TestTheQuitLadder(t *testing.T) {
	s := simulated(t, allowWrites)
	stubborn := func(declines int, ignores ...desktop.Message) {
		s.user(func(w *sim.World) {
			w.Restart()
			w.Mishaps = slices.Repeat([]sim.Mishap{{Member: "ExitApp", What: sim.Ignored}}, declines)
		})
		s.solidworks(func(m *pc.PC, p *pc.Process) { p.Ignores, m.Posted = ignores, nil })
	}
	Equal(t, "rungs", rungs(s.Call("stop", quickly())), []string{"a quit"})
	s.Call("stop", quickly()).Has("stopped", true).Has("processId", nil)
	s.Call("status", nil).Has("solidworks.health", "notRunning")

	s.user(func(w *sim.World) { w.Restart(); w.NeedsPriming = true })
	Equal(t, "rungs", rungs(s.Call("stop", quickly())), []string{"a declined", "b quit"})
	stubborn(2)
	Equal(t, "rungs", rungs(s.Call("stop", quickly()))[2:], []string{"c quit"})
	stubborn(2, desktop.Close)
	Equal(t, "rungs", rungs(s.Call("stop", quickly()))[2:], []string{"c declined", "d quit"})

	stubborn(4, desktop.Close, desktop.SysClose)
	s.Call("new_document", nil).OK()
	first := s.hostPID()
	Equal(t, "rungs", rungs(s.Call("stop", quickly(Args{"maxRung": "b"})).Refused("stop_declined")), []string{"a declined", "b declined"})
	Equal(t, "documents", s.titles(), []string{"Part1"})
	s.did()
	Equal(t, "rungs", rungs(s.Call("stop", quickly()))[4:], []string{"e quit"})
	if s.hostPID() == first || s.world().Started != 0 {
		t.Error("the last rung must end SOLIDWORKS from a fresh host")
	}
	s.did("WM_CLOSE to "+pc.FrameTitle, "SC_CLOSE to "+pc.FrameTitle)
}

func TestAQuitIsRefusedUnlessNothingIsUnsaved(t *testing.T) {
	s := simulated(t, allowWrites)
	s.user(func(w *sim.World) { w.New(sim.Part).Touch() })
	refused := s.Call("stop", quickly()).Refused("unsaved_work", "shutdown").Has("unsavedWork", []string{"Part1"})
	if strings.Contains(string(refused.Raw), "rungsTried") {
		t.Error("only the host refused")
	}
	s.mishap("GetDocuments", sim.Ignored, 0)
	s.Call("stop", quickly()).Refused("unsaved_unknown")
	Equal(t, "documents", s.titles(), []string{"Part1"})
	s.did()
}

func TestWorkThatAppearsDuringAQuitStopsIt(t *testing.T) {
	s := simulated(t, allowWrites)
	s.user(func(w *sim.World) { w.New(sim.Part) })
	s.Call("docs", nil).OK()
	// The server asks twice whether it is unsaved. The host's first and last looks come after that.
	for _, unseen := range []int{2, 7} {
		s.user(func(w *sim.World) {
			w.Docs[0].Touch()
			w.Mishaps = slices.Repeat([]sim.Mishap{{Member: "GetSaveFlag", What: sim.Ignored}}, unseen)
		})
		Equal(t, "rungs", rungs(s.Call("stop", quickly()).Refused("unsaved_work")), []string{"a failed"})
		Equal(t, "documents", s.titles(), []string{"Part1"})
	}
	s.did()
}

func TestABlockingDialogRefusesAQuit(t *testing.T) {
	s := simulated(t, allowWrites)
	s.dialog("Open", pc.Field(""), pc.Button("Open"))
	s.Call("stop", quickly()).Refused("stop_blocked_by_dialog", "Open").Has("blockingDialogs.0.kind", "fileOpen")
	s.did()

	// One that the quit itself raises ends the climb, and is left to the user.
	s.restarts()
	s.pc(func(m *pc.PC) { m.Close(m.Titled("Open")) })
	s.logs(logHeader + platformLoads)
	s.user(func(w *sim.World) { w.New(sim.Part).Touch() })
	s.Call("stop", quickly(Args{"userAuthorized": true, "maxRung": "d"})).Refused("stop_blocked_by_dialog", "Save changes")
	s.did("WM_CLOSE to " + pc.FrameTitle)
	Equal(t, "documents", s.titles(), []string{"Part1"})
}

func TestAQuitDuringStartUpSendsOnlyWindowMessages(t *testing.T) {
	s := simulated(t, allowWrites)
	s.restarts()
	s.logs(logHeader + platformLoads)
	for _, args := range []Args{{"maxRung": "c"}, {"userAuthorized": true}} {
		s.Call("stop", quickly(args)).Refused("host_app_starting", "userAuthorized")
	}
	s.did()
	done := s.Call("stop", quickly(Args{"userAuthorized": true, "maxRung": "c"})).Has("gatePassedFor", "windowMessageRungs")
	Equal(t, "rungs", rungs(done), []string{"a skipped", "b skipped", "c quit"})
}

func TestKillEndsOneSolidworksAndNothingElse(t *testing.T) {
	s := simulated(t, allowWrites)
	var second, other int
	s.pc(func(m *pc.PC) { second, other = m.Start(machine.Solidworks, 0).PID, m.Start("explorer.exe", 0).PID })
	s.Call("kill", optIn()).Refused("invalid_arguments", "processId")
	s.Call("kill", with(optIn(), Args{"processId": other})).Refused("invalid_arguments")
	s.did()
	s.Call("kill", with(optIn(), Args{"processId": second})).Has("processId", second)
	s.did("ended SLDWORKS.exe")
	s.Call("docs", nil).OK()
}

func TestNothingIsEndedOrClosedUnlessTheLedgerTookIt(t *testing.T) {
	s := simulated(t, allowWrites)
	handle := s.dialog("Note", pc.Label("Rebuilt."), pc.Button("OK"))
	ledger := filepath.Join(s.simDir, "ledger.jsonl")
	for name, args := range map[string]Args{"kill": optIn(), "close_window": with(optIn(), Args{"hwnd": handle})} {
		// The machine is held still, so the ledger breaks after the opt-in and before the act.
		machine := flock.New(filepath.Join(s.simDir, "pc.json.lock"))
		if err := errors.Join(os.RemoveAll(ledger), machine.Lock()); err != nil {
			t.Fatal(err)
		}
		reply := make(chan Reply)
		go func() { reply <- s.Call(name, args) }()
		Await(t, "the opt-in is in the ledger", func() bool { content, _ := os.ReadFile(ledger); return len(content) > 0 })
		if err := errors.Join(os.Remove(ledger), os.Mkdir(ledger, 0o700), machine.Close()); err != nil {
			t.Error(err)
		}
		(<-reply).Refused("failed", "ledger")
		s.did()
	}
}
