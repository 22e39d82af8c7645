package host

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"deskhand/internal/bridge/job"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/com"
	"deskhand/internal/swx/guard"
	"deskhand/internal/swx/live"
	"deskhand/internal/swx/sim"
	"deskhand/internal/swx/sldworks"
)

// Simulated reports whether the simulator was asked for. It is never chosen otherwise.
func Simulated() bool { return os.Getenv("SWX_MOCK") == "1" }

// Source is what replies call whoever answers.
func Source() string {
	if Simulated() {
		return "simulator"
	}
	return "live"
}

// Worker answers requests inside the host.
type Worker struct {
	Dir string
	// Attach finds SOLIDWORKS. It runs for each request, so nothing is held between them.
	Attach func() (com.Object, guard.Session, error)
}

// Serve is the host's main function. It ends the process when its parent goes, even in mid-call.
func Serve(dir string) error {
	replies := json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // so that no stray print is taken for a reply
	requests := make(chan Request)
	go func() {
		for lines := json.NewDecoder(bufio.NewReader(os.Stdin)); ; {
			var request Request
			if lines.Decode(&request) != nil {
				os.Exit(0)
			}
			requests <- request
		}
	}()
	worker := Worker{Dir: dir, Attach: attach}
	if Simulated() {
		worker.Attach = func() (com.Object, guard.Session, error) { return attachSimulator(dir) }
	} else if err := enterApartment(); err != nil {
		return err
	}
	for {
		request := <-requests
		report := func(p job.Progress) { _ = replies.Encode(Reply{ID: request.ID, Progress: &p}) }
		if err := replies.Encode(worker.Answer(request, report)); err != nil {
			return err
		}
	}
}

var simulator *sim.Simulator

func attachSimulator(dir string) (com.Object, guard.Session, error) {
	fresh, err := sim.Open(dir)
	switch {
	case err != nil:
		return nil, guard.Session{}, err
	case fresh.Started == 0:
		return nil, guard.Session{}, notRunning()
	}
	simulator = cmp.Or(simulator, fresh) // one for the host's life, so that it sees a leak
	return simulator.App(), guard.Session{PID: fresh.PID, Started: fresh.Started}, nil
}

// NotInstalled is the refusal of all that needs SOLIDWORKS on a machine without it.
func NotInstalled() error {
	return verb.Fail(CodeNotInstalled, "this needs SOLIDWORKS, which is not installed here").
		WithHint("Verbs that take a filePath work without it. SWX_MOCK=1 selects a simulator, for trying things out.")
}

// Unreachable is the failure of a SOLIDWORKS that runs, and has not registered with COM.
func Unreachable() error {
	return verb.Fail(CodeUnreachable, "SOLIDWORKS is running, but cannot be reached over COM").
		WithHint("Ask the user to look at it: it may be starting or waiting for a sign-in. Or only one of it and swx is elevated, or SWX_SOLIDWORKS_PID names another.")
}

func notRunning() error {
	return verb.Fail(CodeNotRunning, "SOLIDWORKS is not running").WithHint("Call start, or ask the user to start it.")
}

// Answer carries out one request.
func (w Worker) Answer(request Request, report func(job.Progress)) Reply {
	reply := Reply{ID: request.ID}
	result, err := w.answer(request, report, &reply)
	if err == nil {
		reply.Result, err = json.Marshal(result)
	}
	if err != nil {
		if reply.Failure = live.Explain(err); reply.Failure.Details != nil {
			reply.Details, _ = json.Marshal(reply.Failure.Details)
		}
	}
	return reply
}

func (w Worker) answer(request Request, report func(job.Progress), reply *Reply) (result any, err error) {
	op := live.Find(request.Op)
	if op == nil {
		return nil, verb.Fail(verb.CodeUnknownVerb, "the COM host has no operation %q", request.Op)
	}
	root, session, err := w.Attach()
	if err != nil {
		return nil, err
	}
	defer root.Release()
	if request.Ready != nil && *request.Ready != session { //guard:TestARestartedSolidworksIsNotBornReady
		return nil, verb.Fail(CodeOtherSession, "SOLIDWORKS has been restarted").WithHint("Nothing was done. Call again.")
	}
	var recorder com.Recorder
	if request.Trace {
		root = recorder.Root(root)
	}
	s := &live.Session{
		App: sldworks.Converse(root, request.Patience), ID: session, Report: report, Destination: request.Destination,
		Book: guard.OpenBook(filepath.Join(w.Dir, "com-host-created.json")), Journal: filepath.Join(w.Dir, "borrowed.json"),
		Override: func(refusal *verb.Error) error { return override(request.OptIn, refusal, reply) },
	}
	defer s.App.End()

	if err = s.Attempt(func() error { return admit(s, op.Declared(), request) }); err == nil {
		result, err = op.Call(s, request.Args)
	}
	title := s.Target.Identity.Title
	if !com.Died(err) {
		s.Settle()
	}
	sldworks.Anonymise(recorder.Calls)
	reply.Session, reply.Claims, reply.Calls, reply.Trace = session, s.Claimed, s.App.Calls(), recorder.Calls
	if answer, ok := result.(interface{ Header() *live.Answer }); ok {
		*answer.Header() = live.Answer{Source: Source(), DocumentName: title, Warnings: s.Warnings}
	}
	if err != nil && s.Warnings != nil {
		failure := live.Explain(err)
		err = failure.WithHint(failure.Hint + " Also: " + strings.Join(s.Warnings, "; ") + ".")
	}
	return result, err
}

// admit finds the request's target, and is the host's own veto. It relies on nothing that the server
// has checked.
func admit(s *live.Session, terms live.Terms, request Request) error {
	if terms.Name == live.Probe.Name {
		return nil
	}
	if s.App.ProcessID(); !s.App.Started() {
		return verb.Fail(CodeStarting, "SOLIDWORKS is still starting").WithHint("Try again in a few seconds.")
	}
	census, err := s.Resume(terms.Name == live.Mend.Name)
	if err == nil {
		err = aim(s, terms, request, census)
	}
	if err != nil {
		return err
	}
	var refusals []*verb.Error
	if _, err := os.Lstat(request.Destination); err == nil {
		refusals = append(refusals, verb.Fail(verb.CodeDestinationExists, "%s already exists", request.Destination))
	}
	if s.Target.Exists() || terms.Access == guard.OptInOnly {
		refusals = append(refusals, s.Book.Refusal(terms.Access, terms.Name, s.Target.Identity))
	}
	if s.Target.Exists() && terms.Access == guard.Modify && s.Book.Claim(s.Target.Identity).Origin == guard.Made {
		users, err := s.UsersOfTarget()
		if err != nil {
			return err
		}
		if users != nil {
			refusals = append(refusals, verb.Fail(guard.CodeNotOurs, "%s is part of the user's %s, which would change with it", s.Target.Identity.Title, users[0]))
		}
	}
	for _, refusal := range refusals {
		if refusal != nil { //guard:TestTheHostRefusesByItself
			if err := s.Override(refusal); err != nil {
				return err
			}
		}
	}
	return s.Begin(terms.Access)
}

func aim(s *live.Session, terms live.Terms, request Request, census guard.Census) (err error) {
	ref := request.Target
	if request.File != "" {
		ref.Name = request.File
	}
	if terms.Target == live.NoTarget {
		return nil
	}
	found, err := s.Book.Resolve(ref, terms.Access == guard.Free && terms.Target != live.OwnTarget, census)
	switch failure, _ := errors.AsType[*verb.Error](err); {
	case err == nil:
		return s.Aim(found.Identity)
	case failure.Code == guard.CodeNoDocument && terms.Target.Optional() && ref.Expect == "":
		return nil
	case failure.Code == guard.CodeNotOpen && terms.Target == live.AnyTarget && request.File != "":
		s.Target, err = s.Borrow(request.File)
	}
	return err
}

// override reads the user's half of the opt-in from this process's own environment.
func override(call verb.Common, refusal *verb.Error, reply *Reply) error {
	if os.Getenv(guard.OptInVariable) != "1" || !call.AllowUserWrites || !call.Confirm || strings.TrimSpace(call.Reason) == "" {
		reply.Vetoed = true
		return refusal
	}
	reply.Overridden = append(reply.Overridden, refusal.Message)
	return nil
}
