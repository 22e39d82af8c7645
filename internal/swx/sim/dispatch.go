package sim

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"deskhand/internal/com"
)

// Simulator answers calls about the World in one folder.
type Simulator struct {
	*World
	dir         string
	held        int
	inert, late bool // for the call being answered
	// Served is set when clients are in other processes.
	Served bool
}

// Open loads the World in dir.
func Open(dir string) (*Simulator, error) {
	w, err := Load(dir)
	return &Simulator{World: w, dir: dir}, err
}

// member is one method, or one half of a property.
type member struct {
	name string // Interface.Member
	kind com.Kind
	// signature has a letter for each parameter, then > and one for the result if there is one:
	// b bool, h int16, i int32, l int64, d double, s string, o object, v variant.
	// A capital is passed by reference.
	signature string
	changes   bool
	// run returns the result, or an error.
	run func(args) any
}

func ask(name, signature string, run func(args) any) member {
	return member{name, com.Method, signature, false, run}
}

func do(name, signature string, run func(args) any) member {
	return member{name, com.Method, signature, true, run}
}

func get(name, signature string, run func(args) any) member {
	return member{name, com.Get, signature, false, run}
}

func put(name, signature string, set func(args)) member {
	return member{name, com.Put, signature, true, func(a args) any { set(a); return nil }}
}

// is answers with a value that cannot change while the object is held.
func is(value any) func(args) any { return func(args) any { return value } }

// reads answers with the current value of a field.
func reads[T any](field *T) func(args) any { return func(args) any { return *field } }

// writes stores a property's new value.
func writes[T any](field *T) func(args) { return func(a args) { *field = a[0].(T) } }

// handle is an object that a client holds.
type handle struct {
	sim      *Simulator
	subject  any // what it stands for, when it is passed back
	members  []member
	stale    func() bool
	released bool
}

func (s *Simulator) object(subject any, stale func() bool, members ...member) com.Object {
	s.held++
	return &handle{sim: s, subject: subject, members: members, stale: stale}
}

func (h *handle) Release() {
	if h.released {
		panic("an object was released twice")
	}
	h.released = true
	h.sim.held--
}

func (m member) answersTo(name string) bool {
	return strings.EqualFold(m.name[strings.IndexByte(m.name, '.')+1:], name)
}

func (h *handle) Has(name string) bool {
	return slices.ContainsFunc(h.members, func(m member) bool { return m.answersTo(name) })
}

func (h *handle) Invoke(kind com.Kind, name string, given ...any) (any, error) {
	s := h.sim
	i := slices.IndexFunc(h.members, func(m member) bool { return m.kind&kind != 0 && m.answersTo(name) })
	switch {
	case h.released || h.stale != nil && h.stale():
		return nil, com.ErrDisconnected
	case i < 0 && h.Has(name):
		return nil, com.ErrMemberNotFound
	case i < 0:
		return nil, com.ErrUnknownName
	}
	m := h.members[i]
	params, returns, _ := strings.Cut(m.signature, ">")
	a, err := coerce(params, given)
	if err == nil {
		err = s.available(m)
	}
	if err != nil {
		return nil, err
	}
	trouble, counted := s.trouble(name, m.changes)
	result := s.answer(m, a, trouble)
	if m.changes || counted {
		if err := s.Save(s.dir); err != nil {
			return nil, err
		}
	}
	if s.Dialog != "" {
		result = s.awaitDialog()
	}
	if s.Served && s.Started == 0 {
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill() // an orderly exit would wait for this very call
	}
	if err, failed := result.(error); failed {
		return nil, err
	}
	if result == nil {
		result = nothing(returns)
	}
	return result, nil
}

// nothing is what a call that did nothing returns.
func nothing(returns string) any {
	switch returns {
	case "b":
		return false
	case "i":
		return int32(0)
	case "d":
		return 0.0
	case "s":
		return ""
	case "o":
		return com.Nothing{}
	}
	return nil
}

// available reloads the World as a conversation begins, which a client marks by asking who answers.
func (s *Simulator) available(m member) error {
	if m.name == processIDMember || s.Dialog != "" {
		w, err := Load(s.dir)
		if err != nil {
			return err
		}
		if s.World = w; w.Held != s.held-1 {
			w.Held = s.held - 1 // all but the application itself
			if err := w.Save(s.dir); err != nil {
				return err
			}
		}
	}
	switch {
	case s.Started == 0:
		return com.ErrServerGone
	case s.Dialog != "":
		return com.ErrCallRejected
	}
	return nil
}

// trouble takes the mishap that is due at this call, and says whether any was waiting for it.
func (s *Simulator) trouble(name string, changes bool) (Mishap, bool) {
	i := slices.IndexFunc(s.Mishaps, func(m Mishap) bool { return m.Member == name && (changes || !m.Always) })
	if i < 0 {
		return Mishap{}, false
	}
	due := s.Mishaps[i]
	if due.Skip > 0 {
		s.Mishaps[i].Skip--
		return Mishap{}, true
	}
	if !due.Always {
		s.Mishaps = slices.Delete(s.Mishaps, i, i+1)
	}
	return due, true
}

func (s *Simulator) answer(m member, a args, trouble Mishap) any {
	s.inert, s.late = trouble.What == Inert, trouble.What == Late
	switch trouble.What {
	case Ignored:
		return nil
	case Throws:
		return com.ErrServerFault
	case Rejected:
		return com.ErrCallRejected
	case RetryLater:
		return com.ErrRetryLater
	case OpensDialog:
		return s.dialog("SOLIDWORKS")
	case Crashes:
		s.Quit()
		return com.ErrCallFailed
	case HostDies:
		fmt.Fprintln(os.Stderr, "simulated death in", m.name, s.Save(s.dir))
		os.Exit(3)
	case UserSwitches:
		if d := s.find(func(d *Doc) bool { return d.ID == trouble.Doc }); d != nil {
			s.Show(d)
		}
	}
	return m.run(a)
}

// dialog makes the call that is being answered block.
func (s *Simulator) dialog(title string) any {
	s.Dialog = title
	return nil
}

// awaitDialog returns when someone has cleared the dialog from the file.
func (s *Simulator) awaitDialog() error {
	if err := s.Save(s.dir); err != nil {
		return err
	}
	for s.Dialog != "" {
		time.Sleep(20 * time.Millisecond)
		if w, err := Load(s.dir); err == nil {
			s.World = w
		}
	}
	return com.Exception("the dialog was cancelled")
}

// args have been checked against the signature.
type args []any

func (a args) bool(i int) bool      { return a[i].(bool) }
func (a args) int(i int) int32      { return a[i].(int32) }
func (a args) float(i int) float64  { return a[i].(float64) }
func (a args) length(i int) float64 { return a.float(i) * mm }
func (a args) string(i int) string  { return a[i].(string) }

// mm is how many the API's unit of length holds. The simulator works in millimetres.
const mm = 1000

// subject returns what an object argument stands for, if that is a T.
func subject[T any](arg any) (T, bool) {
	if h, ok := arg.(*handle); ok && (h.stale == nil || !h.stale()) {
		t, ok := h.subject.(T)
		return t, ok
	}
	var none T
	return none, false
}

func coerce(params string, given []any) (args, error) {
	switch {
	case len(given) < len(params):
		return nil, com.ErrParamNotOptional
	case len(given) > len(params):
		return nil, com.ErrBadParamCount
	}
	a := slices.Clone(given)
	for i, want := range params {
		held, byRef := com.Deref(a[i])
		_, wholeVariant := a[i].(*any)
		if unicode.IsUpper(want) {
			if !byRef || wholeVariant != (want == 'V') || want != 'V' && letterOf(held) != unicode.ToLower(want) {
				return nil, com.ErrTypeMismatch
			}
			continue
		}
		if byRef {
			a[i] = held
		}
		if n, short := a[i].(int16); short && want != 'h' {
			a[i] = int32(n)
		}
		if n, whole := a[i].(int32); whole && want == 'd' {
			a[i] = float64(n)
		}
		if want != 'v' && letterOf(a[i]) != want {
			return nil, com.ErrTypeMismatch
		}
	}
	return a, nil
}

func letterOf(value any) rune {
	switch value.(type) {
	case bool:
		return 'b'
	case int16:
		return 'h'
	case int32:
		return 'i'
	case float64:
		return 'd'
	case string:
		return 's'
	case com.Object, com.Nothing:
		return 'o'
	}
	return 'v'
}

// array wraps each item as an object. Like SOLIDWORKS, it gives no array at all for no items.
func array[T any](items []T, wrap func(int, T) com.Object) any {
	if len(items) == 0 {
		return nil
	}
	objects := make([]com.Object, len(items))
	for i, item := range items {
		objects[i] = wrap(i, item)
	}
	return objects
}
