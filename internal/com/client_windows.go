package com

import (
	"fmt"
	"runtime"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Slots in the method tables of the interfaces used here.
const (
	slotQueryInterface = 0
	slotAddRef         = 1
	slotRelease        = 2
	slotGetIDsOfNames  = 5 // IDispatch
	slotInvoke         = 6
	slotRegister       = 3 // IRunningObjectTable
	slotGetObject      = 6
	slotEnumRunning    = 9
	slotNext           = 3  // IEnumMoniker
	slotGetDisplayName = 20 // IMoniker
)

const (
	errException       HRESULT = 0x80020009
	dispidPropertyPut  int32   = -3
	localeUserDefault          = 0x400
	systemInterfaceTag         = 0x46
)

// systemIID returns one of the identifiers {id-0000-0000-C000-000000000046}.
func systemIID(id uint32) *windows.GUID {
	return &windows.GUID{Data1: id, Data4: [8]byte{0: 0xC0, 7: systemInterfaceTag}}
}

const idUnknown, idClassFactory, idDispatch = 0, 1, 0x20400

var procs sync.Map

func proc(dll, name string) uintptr {
	address, ok := procs.Load(name)
	if !ok {
		address = windows.NewLazySystemDLL(dll).NewProc(name).Addr()
		procs.Store(name, address)
	}
	return address.(uintptr)
}

func ole32(name string) uintptr    { return proc("ole32.dll", name) }
func oleaut32(name string) uintptr { return proc("oleaut32.dll", name) }

// call moves what its arguments point at to the heap: COM can re-enter Go, and the stack can then move.
//
//go:uintptrescapes
func call(address uintptr, args ...uintptr) uintptr {
	r, _, _ := syscall.SyscallN(address, args...)
	return r
}

func status(r uintptr) error {
	if int32(r) < 0 {
		return HRESULT(r)
	}
	return nil
}

// unknown is any COM interface.
type unknown struct{ methods *[32]uintptr }

//go:uintptrescapes
func (u *unknown) call(slot int, args ...uintptr) error {
	return status(call(u.methods[slot], append([]uintptr{uintptr(unsafe.Pointer(u))}, args...)...))
}

func (u *unknown) addRef()  { _ = u.call(slotAddRef) }
func (u *unknown) Release() { _ = u.call(slotRelease) }

func (u *unknown) dispatch() (Object, error) {
	var d *unknown
	if err := u.call(slotQueryInterface, uintptr(unsafe.Pointer(systemIID(idDispatch))), uintptr(unsafe.Pointer(&d))); err != nil {
		return nil, err
	}
	return &remote{unknown: d}, nil
}

// remote is an IDispatch that COM handed us.
type remote struct {
	*unknown
	ids map[string]int32 // for this object only: the same name has other ids on other interfaces
}

type dispParams struct {
	args              *variant
	namedIDs          *int32
	count, namedCount uint32
}

type excepInfo struct {
	code, _                       uint16
	source, description, helpFile *uint16
	_                             uint32
	_, _                          uintptr
	status                        HRESULT
}

func (r *remote) idOf(member string) (int32, error) {
	if id, ok := r.ids[member]; ok {
		return id, nil
	}
	name, err := windows.UTF16PtrFromString(member)
	if err != nil {
		return 0, err
	}
	var id int32
	err = r.call(slotGetIDsOfNames, uintptr(unsafe.Pointer(new(windows.GUID))), uintptr(unsafe.Pointer(&name)), 1,
		localeUserDefault, uintptr(unsafe.Pointer(&id)))
	if err != nil {
		return 0, err
	}
	if r.ids == nil {
		r.ids = map[string]int32{}
	}
	r.ids[member] = id
	return id, nil
}

func (r *remote) Invoke(kind Kind, member string, args ...any) (any, error) {
	id, err := r.idOf(member)
	if err != nil {
		return nil, err
	}
	// values own the data, and the last is the result. sent is what COM sees: reversed, and pointing
	// at values for the by-reference arguments.
	n := len(args)
	values, sent := make([]variant, n+1), make([]variant, n+1)
	var pinner runtime.Pinner
	pinner.Pin(&values[0])
	defer func() {
		for i := range values {
			values[i].clear()
		}
		pinner.Unpin()
	}()
	for i, arg := range args {
		if sent[n-1-i], err = lend(&values[i], arg); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	params := dispParams{args: &sent[0], count: uint32(n)}
	if kind == Put {
		params.namedIDs, params.namedCount = new(dispidPropertyPut), 1
	}
	var exception excepInfo
	faulty := uint32(n)
	err = r.call(slotInvoke, uintptr(id), uintptr(unsafe.Pointer(new(windows.GUID))), localeUserDefault, uintptr(kind),
		uintptr(unsafe.Pointer(&params)), uintptr(unsafe.Pointer(&values[n])), uintptr(unsafe.Pointer(&exception)),
		uintptr(unsafe.Pointer(&faulty)))
	switch code, _ := err.(HRESULT); { //nolint:errorlint // call returns it bare
	case code == errException:
		return nil, exception.take()
	case code == ErrTypeMismatch && int(faulty) < n:
		return nil, fmt.Errorf("argument %d: %w", n-int(faulty), err)
	case err != nil:
		return nil, err
	}
	for i, arg := range args {
		if _, byRef := Deref(arg); byRef {
			out, err := read(unsafe.Pointer(&values[i]), vtVariant)
			if err != nil {
				return nil, fmt.Errorf("argument %d: %w", i+1, err)
			}
			Assign(arg, out)
		}
	}
	return read(unsafe.Pointer(&values[n]), vtVariant)
}

// lend stores arg in value and returns the VARIANT to send for it.
func lend(value *variant, arg any) (variant, error) {
	held, byRef := Deref(arg)
	if !byRef {
		err := write(unsafe.Pointer(value), vtVariant, arg)
		return *value, err
	}
	err := write(unsafe.Pointer(value), vtVariant, held)
	if _, whole := arg.(*any); whole {
		return variant{vt: vtByRef | vtVariant, payload: [2]uintptr{uintptr(unsafe.Pointer(value))}}, err
	}
	return variant{vt: vtByRef | value.vt, payload: [2]uintptr{uintptr(value.data())}}, err
}

func (e *excepInfo) take() error {
	text := readBSTR(e.description)
	freeBSTR(e.source)
	freeBSTR(e.description)
	freeBSTR(e.helpFile)
	if text == "" {
		text = fmt.Sprintf("the server raised exception 0x%08X", uint32(e.status)|uint32(e.code))
	}
	return Exception(text)
}
