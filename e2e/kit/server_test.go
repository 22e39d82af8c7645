package kit

import (
	"os"
	"strings"
	"sync"
	"testing"

	. "deskhand/e2e/harness"
)

func pid(door Door) any { return door.Call("pid", nil).OK().Get("pid") }

// awaitProgress waits until some call on the server reports the message.
func awaitProgress(t *testing.T, door Door, message string) {
	t.Helper()
	Await(t, "a call reports "+message, func() bool {
		return strings.Contains(string(door.Call("progress", nil).Raw), message)
	})
}

func TestCallersShareOneServer(t *testing.T) {
	t.Parallel()
	u := probe.User(t)
	u.Call("echo", nil).OK()
	Contains(t, u.Run("stop-server").Stdout, "No server")

	var callers sync.WaitGroup
	pids := make([]any, 6)
	for i := range pids {
		callers.Go(func() { pids[i] = pid(u) })
	}
	callers.Wait()
	first := pid(u.MCP())
	for _, other := range pids {
		Equal(t, "server", other, first)
	}
	Contains(t, u.Run("stop-server").Stdout, "has stopped")
	if pid(u) == first {
		t.Error("the server survived stop-server")
	}
}

func TestADeepDataFolderStillGetsASocket(t *testing.T) {
	t.Parallel()
	u := probe.User(t, "PROBE_HOME="+t.TempDir()+strings.Repeat("/folder", 20))
	Equal(t, "server", pid(u), pid(u))
}

func TestAPortServerTakesOver(t *testing.T) {
	t.Parallel()
	u := probe.User(t)
	u.Call("hold", nil).OK()
	first := u.HTTP()
	Await(t, "it has taken over", func() bool { return pid(u) == float64(first.Process.Process.Pid) })

	second := u.HTTP()
	Equal(t, "a second one's calls go to", pid(second), pid(first))
	first.Kill()
	Equal(t, "then they go to", pid(second), any(float64(second.Process.Process.Pid)))
}

func TestLongWorkDelaysATakeoverAndNoCall(t *testing.T) {
	t.Parallel()
	u := probe.User(t)
	long := make(chan Reply, 1)
	go func() { long <- u.Call("wait", Args{"until": "go"}) }()
	awaitProgress(t, u, "waiting")
	working, port := pid(u), u.HTTP()
	for range 20 { // its request to take over comes some time after its port opens
		Equal(t, "the servers of both doors", []any{pid(port), pid(u)}, []any{working, working})
	}
	u.Write("go", nil)
	(<-long).OK()
	Await(t, "it has taken over", func() bool { return pid(u) == float64(port.Process.Process.Pid) })
}

func TestAnIdleServerEnds(t *testing.T) {
	t.Parallel()
	u := probe.User(t, "PROBE_IDLE_LIMIT=300ms")
	pid(u)
	Await(t, "the server has gone", func() bool {
		_, err := os.Stat(u.DataDir + "/run/server.sock")
		return err != nil
	})
	pid(u)
}

func TestAServerOfAnotherVersion(t *testing.T) {
	t.Parallel()
	u := probe.User(t)
	old := u.With("PROBE_VERSION=1.0.0")
	if before := pid(old); pid(u) == before {
		t.Error("an idle server of another version was not replaced")
	}
	u.Call("hold", nil).OK()
	old.Call("pid", nil).Refused("server_version_mismatch", "1.0.0", "stop-server")
}

func TestAPanicFailsOnlyItsCall(t *testing.T) {
	t.Parallel()
	probe.User(t).EachDoor(t, func(t *testing.T, door Door) {
		door.Call("crash", nil).Refused("internal_error", "on purpose")
		before := pid(door)
		door.Call("crash", nil).Refused("internal_error")
		Equal(t, "server", pid(door), before)
	})
}

func TestStatusAndProgressAnswerDuringASlowCall(t *testing.T) {
	t.Parallel()
	u := probe.User(t)
	server := u.HTTP()
	slow := make(chan Reply)
	go func() { slow <- server.Call("wait", Args{"until": "go", "lane": "a"}) }()
	awaitProgress(t, server, "waiting")

	_, status := server.Send("GET", "/status", nil, nil)
	Contains(t, string(status), `"busy":true`)
	u.Call("progress", nil).Has("active.0.verb", "wait").Has("active.0.progress.total", 2)
	server.Call("wait", Args{"lane": "b"}).OK()

	u.Write("go", nil)
	(<-slow).OK()
}

func TestLongWorkIsDeferred(t *testing.T) {
	t.Parallel()
	u := probe.User(t, "PROBE_PATIENCE=300ms")
	for name, door := range map[string]Door{"http": u.HTTP(), "mcp": u.MCP()} {
		// With so little patience a poll may be deferred itself, on a busy machine.
		outcome := func(args Args) (reply Reply) {
			Await(t, "the job ends", func() bool {
				reply = door.Call("progress", Args{"jobId": args["jobId"], "cancel": args["cancel"], "waitSeconds": 0})
				return reply.Get("stillRunning") == false
			})
			return reply
		}
		first := door.Call("wait", Args{"until": name, "lane": "a"}).OK().Has("stillRunning", true).Has("statusVerb", "probe_progress")
		awaitProgress(t, u, "waiting")
		queued := door.Call("wait", Args{"lane": "a"}).Has("stillRunning", true).Has("progress", Args{})
		doomed := door.Call("wait", Args{"until": "never"})

		outcome(Args{"jobId": doomed.Get("jobId"), "cancel": true}).Has("result.errorCode", "cancelled")
		u.Write(name, nil)
		outcome(Args{"jobId": first.Get("jobId")}).Has("result.success", true)
		outcome(Args{"jobId": queued.Get("jobId")}).Has("result.success", true)
	}
	u.Call("progress", Args{"jobId": "nonesuch"}).Refused("unknown_job")
}

func TestTheCLIWaitsAndItsEndCancels(t *testing.T) {
	t.Parallel()
	u := probe.User(t, "PROBE_PATIENCE=1ms")
	caller := u.Command("wait", "--until", "never")
	if err := caller.Start(); err != nil {
		t.Fatal(err)
	}
	awaitProgress(t, u, "waiting")
	_ = caller.Process.Kill()
	_ = caller.Wait()
	awaitProgress(t, u, "cancelled")
}

func TestTimeLimitsAndTimings(t *testing.T) {
	t.Parallel()
	u := probe.User(t)
	u.Call("verb_times", nil).Has("since", nil).Has("verbs", []any{})
	u.Call("wait", Args{"until": "never", "limitMs": 1}).Refused("timed_out", "1ms")
	u.Call("wait", nil).OK()
	u.Call("verb_times", Args{"limit": 1}).Has("verbs.0.verb", "wait").Has("verbs.0.count", 2).Has("verbs.0.failures", 1)
}
