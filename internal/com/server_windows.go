package com

import (
	"errors"
	"slices"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Servable is a Go object that other processes can call. Sending one through COM hands it over: it
// is released when its last client lets go.
type Servable interface {
	Object
	Has(member string) bool
}

const errNoInterface, errNotImplemented, errRaised = 0x80004002, 0x80004001, 0x80040200

// served is the COM face of a Go object. All calls arrive on the apartment's thread.
type served struct {
	unknown
	iid        uint32
	references uintptr
	object     Servable
	members    []string // a DISPID is an index into this, plus one
}

// alive keeps served objects from the garbage collector, which cannot see COM's references.
var alive sync.Map

func serve(object Servable) *served { return newServed(object, idDispatch, dispatchMethods()) }

func newServed(object Servable, iid uint32, methods *[32]uintptr) *served {
	s := &served{unknown: unknown{methods}, iid: iid, references: 1, object: object}
	alive.Store(&s.unknown, s)
	return s
}

func servedAt(u *unknown) *served {
	s, _ := alive.Load(u)
	own, _ := s.(*served)
	return own
}

// A process can make only some 2,000 callbacks, so each table is built once.
var dispatchTable *[32]uintptr

func dispatchMethods() *[32]uintptr {
	if dispatchTable == nil {
		dispatchTable = methodTable(
			func(_ *served, count *uint32) uintptr { *count = 0; return 0 },
			func(_ *served, _, _, _ uintptr) uintptr { return errNotImplemented },
			(*served).idOf, (*served).invoke)
	}
	return dispatchTable
}

func methodTable(own ...any) *[32]uintptr {
	var table [32]uintptr
	for i, method := range append([]any{(*served).query, (*served).retain, (*served).release}, own...) {
		table[i] = syscall.NewCallback(method)
	}
	return &table
}

func (s *served) query(iid *windows.GUID, out *uintptr) uintptr {
	if *iid != *systemIID(idUnknown) && *iid != *systemIID(s.iid) {
		*out = 0
		return errNoInterface
	}
	s.retain()
	*out = uintptr(unsafe.Pointer(s))
	return 0
}

func (s *served) retain() uintptr { s.references++; return s.references }

func (s *served) release() uintptr {
	if s.references--; s.references == 0 {
		alive.Delete(&s.unknown)
		s.object.Release()
	}
	return s.references
}

func (s *served) idOf(_ uintptr, names **uint16, _, _ uintptr, id *int32) uintptr {
	name := windows.UTF16PtrToString(*names)
	if !s.object.Has(name) {
		*id = -1
		return uintptr(ErrUnknownName)
	}
	if !slices.Contains(s.members, name) {
		s.members = append(s.members, name)
	}
	*id = int32(slices.Index(s.members, name) + 1)
	return 0
}

func (s *served) invoke(id int32, _, _ uintptr, kind Kind, params *dispParams, result *variant, exception *excepInfo, _ uintptr) uintptr {
	if id < 1 || int(id) > len(s.members) {
		return uintptr(ErrMemberNotFound)
	}
	if kind == Put && (params.namedCount != 1 || *params.namedIDs != dispidPropertyPut) {
		return uintptr(ErrParamNotOptional)
	}
	if result == nil {
		result = new(variant)
		defer result.clear()
	}
	err := s.answer(kind, s.members[id-1], unsafe.Slice(params.args, params.count), result)
	if code, ok := errors.AsType[HRESULT](err); ok || err == nil {
		return uintptr(code)
	}
	if exception != nil {
		*exception = excepInfo{status: errRaised}
		_ = write(unsafe.Pointer(&exception.description), vtBSTR, err.Error())
	}
	return uintptr(errException)
}

func (s *served) answer(kind Kind, member string, reversed []variant, result *variant) error {
	args := make([]any, len(reversed))
	for i := range args {
		v := &reversed[len(args)-1-i]
		held, err := read(v.data(), v.vt)
		if err != nil {
			return ErrTypeMismatch
		}
		args[i] = held
		if cell := newCell(v.vt); cell != nil {
			Assign(cell, held)
			args[i] = cell
		}
	}
	out, err := s.object.Invoke(kind, member, args...)
	if err != nil {
		return err
	}
	for i, arg := range args {
		if held, byRef := Deref(arg); byRef {
			err = errors.Join(err, writeBack(&reversed[len(args)-1-i], held))
		}
	}
	return errors.Join(err, write(unsafe.Pointer(result), vtVariant, out))
}

func newCell(vt uint16) any {
	switch vt {
	case vtByRef | vtBool:
		return new(bool)
	case vtByRef | vtI4:
		return new(int32)
	case vtByRef | vtR8:
		return new(float64)
	case vtByRef | vtBSTR:
		return new(string)
	case vtByRef | vtVariant:
		return new(any)
	}
	return nil
}

func writeBack(v *variant, held any) error {
	switch v.vt &^ vtByRef {
	case vtBSTR:
		freeBSTR(*(**uint16)(v.cell()))
	case vtVariant:
		if _, lent := held.(Object); lent {
			return nil // script clients pass every variable by reference
		}
		(*variant)(v.cell()).clear()
	}
	return write(v.cell(), v.vt&^vtByRef, held)
}

// Publish enters object in the running object table under name, and offers it to clients that
// create class. Both last as long as the process.
func Publish(object Servable, name string, class windows.GUID) error {
	const keepAlive, localServer, multipleUse = 1, 4, 1
	s := serve(object)
	table, err := runningTable()
	if err != nil {
		return err
	}
	defer table.Release()
	var moniker *unknown
	var cookie uint32
	err = status(call(ole32("CreateItemMoniker"), uintptr(unsafe.Pointer(new(uint16))),
		uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(name))), uintptr(unsafe.Pointer(&moniker))))
	if err != nil {
		return err
	}
	defer moniker.Release()
	factory := newServed(object, idClassFactory, methodTable(
		func(_ *served, _ uintptr, iid *windows.GUID, out *uintptr) uintptr { return s.query(iid, out) },
		func(_ *served, _ uintptr) uintptr { return 0 }))
	return errors.Join(
		status(call(ole32("CoRegisterClassObject"), uintptr(unsafe.Pointer(&class)), uintptr(unsafe.Pointer(factory)),
			localServer, multipleUse, uintptr(unsafe.Pointer(&cookie)))),
		table.call(slotRegister, keepAlive, uintptr(unsafe.Pointer(s)), uintptr(unsafe.Pointer(moniker)), uintptr(unsafe.Pointer(&cookie))))
}

// Pump delivers calls to served objects until the thread is told to quit.
func Pump() {
	var message [6]uintptr
	for int32(call(proc("user32.dll", "GetMessageW"), uintptr(unsafe.Pointer(&message)), 0, 0, 0)) > 0 {
		call(proc("user32.dll", "DispatchMessageW"), uintptr(unsafe.Pointer(&message)))
	}
}
