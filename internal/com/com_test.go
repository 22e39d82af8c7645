package com

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"testing"

	"deskhand/e2e/harness/wine"
)

func TestMain(m *testing.M) {
	defer wine.Shutdown()
	m.Run()
}

// mirror tells its client what it was sent.
type mirror struct{ held *int32 }

func (m mirror) Has(member string) bool { return member != "Absent" }
func (m mirror) Release()               { *m.held-- }
func (m mirror) child() Object          { *m.held++; return m }

func (m mirror) Invoke(kind Kind, member string, args ...any) (any, error) {
	switch member {
	case "Echo":
		return args[0], nil
	case "Describe":
		text := fmt.Sprint(kind)
		for _, arg := range args {
			text += fmt.Sprintf(" %T", arg)
		}
		return text, nil
	case "Fill":
		for i, v := range []any{true, int32(-2), 2.5, "Größe", []string{"x", "零件"}} {
			Assign(args[i], v)
		}
		return nil, nil
	case "Children":
		*args[0].(*any) = []any{m.child(), "text"}
		return []Object{m.child(), nil, m.child()}, nil
	case "Held":
		return *m.held, nil
	case "Busy":
		return nil, ErrRetryLater
	case "Raise":
		return nil, Exception("rebuild failed")
	}
	return nil, ErrUnknownName
}

// exercise sends every kind of argument to a mirror, however it is reached.
func exercise(t *testing.T, m Object) {
	t.Helper()
	invoke := func(kind Kind, member string, args ...any) any {
		t.Helper()
		got, err := m.Invoke(kind, member, args...)
		if err != nil {
			t.Fatalf("%s%v: %v", member, args, err)
		}
		return got
	}
	for _, v := range []any{
		nil, Null{}, Nothing{}, true, false, int16(-1), int32(-2), int64(1 << 40), 3e-9, "", "a\x00零件𝄞",
		[]bool{true, false}, []int32{1, -1}, []float64{1.5, -2}, []float64{}, []string{"Größe", ""}, []any{int32(1), "two", []float64{3}},
	} {
		if got := invoke(Method, "Echo", v); !reflect.DeepEqual(got, v) {
			t.Errorf("sent %#v, got back %#v", v, got)
		}
	}

	flags := [2]bool{false, false}
	var whole int32
	var number float64
	var anything any
	text := "old"
	invoke(Method, "Fill", &flags[0], &whole, &number, &text, &anything)
	if got := fmt.Sprint(flags, whole, number, " ", text, anything); got != "[true false] -2 2.5 Größe[x 零件]" {
		t.Errorf("by-reference outputs: %s", got)
	}

	var more any
	children := invoke(Get, "Children", &more).([]Object)
	if got := invoke(Put, "Describe", children[0], children[:1], "value"); got != "4 com.mirror []com.Object string" {
		t.Errorf("objects arrived as %q", got)
	}
	if held := invoke(Get, "Held"); held != int32(3) || children[1] != nil {
		t.Errorf("%v objects held, children %v", held, children)
	}
	for o := range Received(children, []any{&more}) {
		o.Release()
	}
	if held := invoke(Get, "Held"); held != int32(0) {
		t.Errorf("%v objects left behind", held)
	}

	for member, want := range [...]error{ErrRetryLater, Exception("rebuild failed"), ErrUnknownName} {
		_, err := m.Invoke(Method, [...]string{"Busy", "Raise", "Absent"}[member])
		if !errors.Is(err, want) || Busy(err) != (member == 0) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestRecordingReplays(t *testing.T) {
	var recorder Recorder
	exercise(t, recorder.Root(mirror{new(int32)}))
	stored, err := json.Marshal(recorder.Calls)
	if err != nil {
		t.Fatal(err)
	}
	var player Player
	if err := json.Unmarshal(stored, &player.Calls); err != nil {
		t.Fatal(err)
	}
	if _, err := player.Root().Invoke(Method, "Echo", Null{}); err == nil {
		t.Error("a call with another argument type was answered")
	}
	exercise(t, player.Root())
	if len(player.Calls) != 0 {
		t.Errorf("%d calls were not replayed", len(player.Calls))
	}
}

func TestUnderWine(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("these tests run natively here")
	}
	wine.Shared(t).RunTests(t, "deskhand/internal/com", "TestAcrossProcesses")
}
