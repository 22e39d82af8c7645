package swx

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"deskhand/internal/bridge/ab"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/bridge/watch"
	"deskhand/internal/swx/guard"
	"deskhand/internal/swx/host"
	"deskhand/internal/swx/launch"
	"deskhand/internal/swx/live"
	"deskhand/internal/swx/machine"
	"deskhand/internal/swx/sim/pc"
)

// solidworks is the server's way to the running application. Every request goes through ask.
type solidworks struct {
	dataDir string
	program *verb.Program
	// life ends with the server.
	life     context.Context
	host     *host.Client
	machine  machine.Machine
	ab       ab.Client
	launches *launch.Supervisor
	sessions sessions
	badge    drivingBadge
	views    watch.Server
	// owned guards the server's own record of what swx made and opened.
	owned sync.Mutex
}

// simulatorFolder gives the simulator a server and records of its own.
const simulatorFolder = "simulator"

func newSolidworks(dataDir string) *solidworks {
	sw := &solidworks{dataDir: dataDir, life: context.Background(), machine: machine.Real{}, ab: ab.New("swx")}
	if host.Simulated() {
		sw.dataDir = filepath.Join(dataDir, simulatorFolder)
		sw.machine = pc.In(sw.dataDir)
	}
	sw.host, sw.launches = host.NewClient(sw.dataDir), sw.newSupervisor()
	return sw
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

const (
	lane = "solidworks"
	// slow is the time limit of a verb that may load or rebuild a large assembly.
	slow = 10 * time.Minute
)

// patient lets a caller choose how long SOLIDWORKS is waited for.
type patient struct {
	TimeoutSeconds uint16 `json:"timeoutSeconds" doc:"give up on SOLIDWORKS after this long"`
}

func (p patient) plan(effect verb.Effect) verb.Plan {
	return verb.Plan{Effect: effect, Needs: verb.App, Lane: lane, Timeout: time.Duration(p.TimeoutSeconds) * time.Second}
}

// target names an open document.
type target struct {
	TargetDocument string `json:"targetDocument" alias:"document" doc:"title or path of an open document, or \"active\"; by default the one that swx last made, opened or activated"`
	ExpectDocument string `json:"expectDocument" doc:"fail with wrong_document unless it is this one"`
	patient
}

func (t target) plan(effect verb.Effect) verb.Plan {
	plan := t.patient.plan(effect)
	plan.Target = t.TargetDocument
	return plan
}

func (t target) request() host.Request {
	return host.Request{Target: guard.Ref{Name: t.TargetDocument, Expect: t.ExpectDocument}}
}

// planned gives a verb one effect, whatever its arguments.
func planned[In interface{ plan(verb.Effect) verb.Plan }](effect verb.Effect) func(In) verb.Plan {
	return func(in In) verb.Plan { return in.plan(effect) }
}

// disturbGate is the write gate for whatever is not confined to one document, and so for any verb
// that has no plan.
func disturbGate(_ context.Context, call *verb.Call) error {
	if call.Plan.Effect != verb.Disturb {
		return nil
	}
	if err := call.Override(guard.NeedsOptIn(call.Verb)); err != nil { //guard:TestEndingAndClosingNeedTheFullOptIn
		return err
	}
	return nil
}

// withBook runs f on the server's record, and saves it.
func (sw *solidworks) withBook(f func(*guard.Book) error) error {
	sw.owned.Lock()
	defer sw.owned.Unlock()
	book := guard.OpenBook(filepath.Join(sw.dataDir, "owned-docs.json"))
	err := f(book)
	return cmp.Or(err, book.Save())
}

// documentGate is the write gate for a call that modifies a document. It runs in the call's turn,
// not ahead of the queue, and pins the document that it passed, so the answer cannot go stale.
func (sw *solidworks) documentGate(ctx context.Context, call *verb.Call, terms live.Terms, ref *guard.Ref) error {
	if call.Plan.Effect != verb.Modify {
		return nil
	}
	var census guard.Census
	if _, err := sw.send(ctx, call, host.Request{Op: live.TakeCensus.Name}, live.None{}, &census); err != nil {
		return err
	}
	access := guard.Modify
	if terms.Access == guard.Close {
		access = guard.Close
	}
	return sw.withBook(func(book *guard.Book) error {
		book.Reconcile(census)
		document, err := book.Resolve(*ref, false, census)
		if codeOf(err) == guard.CodeNoDocument && terms.Target.Optional() {
			return nil
		} else if err != nil {
			return err
		}
		ref.Pinned, call.Plan.Target = &document.Identity, cmp.Or(document.Path, document.Title)
		if refusal := book.Refusal(access, call.Verb, document.Identity); refusal != nil { //guard:TestTheGateOpensOnlyToTheFullOptIn
			return call.Override(refusal)
		}
		return nil
	})
}

func codeOf(err error) string {
	if err == nil {
		return ""
	}
	return verb.Failed(err).Failure.Code
}

// ask has the host run an operation for a call.
func ask[In, Out any](ctx context.Context, sw *solidworks, call *verb.Call, op live.Op[In, Out], request host.Request, in In) (out Out, err error) {
	if err = sw.documentGate(ctx, call, op.Terms, &request.Target); err == nil {
		request.Op = op.Name
		_, err = sw.send(ctx, call, request, in, &out)
	}
	return out, err
}

func (sw *solidworks) send(ctx context.Context, call *verb.Call, request host.Request, in, out any) (reply host.Reply, err error) {
	if request.Args, err = json.Marshal(in); err != nil {
		return reply, err
	}
	if call.MissingOptIn() == nil {
		request.OptIn = call.Common
	}
	if reply, err = sw.whenReady(ctx, call, request); err != nil {
		return reply, err
	}
	sw.showBadge()
	for _, refusal := range reply.Overridden {
		_ = call.Record("opt_in_host", refusal) // the work is done, and its caller must hear of that
	}
	if reply.Claims != nil {
		err = sw.withBook(func(book *guard.Book) error { book.Add(reply.Session, reply.Claims...); return nil })
	}
	if failure := reply.Failure; failure != nil {
		if reply.Details != nil {
			failure.Details = reply.Details
		}
		if reply.Vetoed {
			return reply, cmp.Or[error](call.Override(failure), failure) // for the hint that says what is missing
		}
		return reply, failure
	}
	return reply, cmp.Or(err, json.Unmarshal(reply.Result, out))
}

// relay is the handler of a verb that is one operation on its target.
func relay[V interface{ request() host.Request }, In, Out any](sw *solidworks, op live.Op[In, Out], args func(V) In) func(context.Context, *verb.Call, V) (Out, error) {
	return func(ctx context.Context, call *verb.Call, in V) (Out, error) {
		return ask(ctx, sw, call, op, in.request(), args(in))
	}
}

func (patient) request() host.Request { return host.Request{} }

func noArgs[V any](V) live.None { return live.None{} }
