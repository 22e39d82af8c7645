package com

import (
	"iter"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

// EnterApartment binds the calling goroutine to its thread for good and makes that thread a
// single-threaded apartment. Objects may be used only on the goroutine that obtained them.
func EnterApartment() error {
	runtime.LockOSThread()
	return status(call(ole32("CoInitializeEx"), 0, windows.COINIT_APARTMENTTHREADED))
}

// RunningNames lists the display names in the running object table. It calls no server, so it
// answers while one hangs.
func RunningNames() (names []string, err error) {
	for entry := range running(&err) {
		names = append(names, entry.name)
	}
	return names, err
}

// Attach returns the running object that has this display name. It never starts a server.
func Attach(name string) (_ Object, err error) {
	for entry := range running(&err) {
		if entry.name != name {
			continue
		}
		var object *unknown
		if err := entry.table.call(slotGetObject, uintptr(unsafe.Pointer(entry.moniker)), uintptr(unsafe.Pointer(&object))); err != nil {
			return nil, err
		}
		if object == nil {
			break
		}
		defer object.Release()
		return object.dispatch()
	}
	if err == nil {
		err = ErrNotRunning
	}
	return nil, err
}

type tableEntry struct {
	table, moniker *unknown
	name           string
}

func runningTable() (table *unknown, err error) {
	err = status(call(ole32("GetRunningObjectTable"), 0, uintptr(unsafe.Pointer(&table))))
	return table, err
}

// running yields the table's entries, and sets *err if it cannot be read.
func running(err *error) iter.Seq[tableEntry] {
	return func(yield func(tableEntry) bool) {
		var table, monikers, context *unknown
		if table, *err = runningTable(); *err != nil {
			return
		}
		defer table.Release()
		if *err = table.call(slotEnumRunning, uintptr(unsafe.Pointer(&monikers))); *err != nil {
			return
		}
		defer monikers.Release()
		if *err = status(call(ole32("CreateBindCtx"), 0, uintptr(unsafe.Pointer(&context)))); *err != nil {
			return
		}
		defer context.Release()
		for more := true; more; {
			var moniker *unknown
			if *err = monikers.call(slotNext, 1, uintptr(unsafe.Pointer(&moniker)), 0); *err != nil || moniker == nil {
				return
			}
			var name *uint16
			if moniker.call(slotGetDisplayName, uintptr(unsafe.Pointer(context)), 0, uintptr(unsafe.Pointer(&name))) == nil {
				more = yield(tableEntry{table, moniker, windows.UTF16PtrToString(name)})
				windows.CoTaskMemFree(unsafe.Pointer(name))
			}
			moniker.Release()
		}
	}
}
