// Package com makes late-bound COM calls. Its types are portable, so that code above it runs
// anywhere against a stand-in; on 64-bit Windows it also reaches and serves real objects.
//
// A Go value stands for each VARIANT type:
//
//	nil                 VT_EMPTY
//	Null                VT_NULL
//	Nothing             VT_DISPATCH holding a null pointer
//	Object              VT_DISPATCH
//	bool, string        VT_BOOL, VT_BSTR
//	int16, int32, int64 VT_I2, VT_I4, VT_I8
//	float64             VT_R8
//	[]T                 VT_ARRAY of bool, int32, float64, string, Object or any (VT_VARIANT)
//	*T                  VT_BYREF of bool, int32, float64, string or any (VT_VARIANT)
package com

import (
	"errors"
	"fmt"
	"iter"
)

// Object is an IDispatch. The caller owns, and must release, each Object that Invoke hands it:
// results, array elements and by-reference outputs. Arguments are only lent.
type Object interface {
	// Invoke calls a member. For Put, the value is the last argument.
	Invoke(kind Kind, member string, args ...any) (any, error)
	Release()
}

// Kind says how a member is invoked. Script clients send Method|Get when they cannot tell.
type Kind uint16

const (
	Method Kind = 1
	Get    Kind = 2
	Put    Kind = 4
)

type (
	// Null is VT_NULL, which few servers take in place of an object.
	Null struct{}
	// Nothing is an absent object.
	Nothing struct{}
)

// HRESULT is a failed COM status.
type HRESULT uint32

const (
	ErrMemberNotFound   HRESULT = 0x80020003
	ErrTypeMismatch     HRESULT = 0x80020005
	ErrUnknownName      HRESULT = 0x80020006
	ErrBadParamCount    HRESULT = 0x8002000E
	ErrParamNotOptional HRESULT = 0x8002000F
	ErrCallRejected     HRESULT = 0x80010001
	ErrServerFault      HRESULT = 0x80010105
	ErrDisconnected     HRESULT = 0x80010108
	ErrRetryLater       HRESULT = 0x8001010A
	ErrNotRunning       HRESULT = 0x800401E3
	ErrNotConnected     HRESULT = 0x800401FD
	ErrServerGone       HRESULT = 0x800706BA
	ErrCallFailed       HRESULT = 0x800706BE
)

func (h HRESULT) Error() string {
	meaning := "COM error"
	switch h {
	case ErrMemberNotFound, ErrUnknownName:
		meaning = "no such member"
	case ErrTypeMismatch:
		meaning = "an argument has the wrong type"
	case ErrBadParamCount, ErrParamNotOptional:
		meaning = "wrong number of arguments"
	case ErrCallRejected, ErrRetryLater:
		meaning = "the server is busy"
	case ErrServerFault:
		meaning = "the server threw an exception"
	case ErrDisconnected, ErrNotConnected:
		meaning = "the object is gone"
	case ErrNotRunning:
		meaning = "the server is not running"
	case ErrServerGone, ErrCallFailed:
		meaning = "the server's process ended"
	}
	return fmt.Sprintf("%s (0x%08X)", meaning, uint32(h))
}

// Exception is an error that the server described itself.
type Exception string

func (e Exception) Error() string { return string(e) }

// Busy reports whether the server turned the call away unrun. No other failure may be retried.
func Busy(err error) bool { return errors.Is(err, ErrCallRejected) || errors.Is(err, ErrRetryLater) }

// Died reports whether the server's process has ended.
func Died(err error) bool { return errors.Is(err, ErrServerGone) || errors.Is(err, ErrCallFailed) }

// Received yields every Object that a call handed over, given its result and its arguments.
func Received(result any, args []any) iter.Seq[Object] {
	return func(yield func(Object) bool) {
		more := true
		visit := func(o Object) Object { more = more && yield(o); return o }
		mapObjects(result, visit)
		for _, arg := range args {
			if out, ok := arg.(*any); ok {
				mapObjects(*out, visit)
			}
		}
	}
}

// mapObjects returns v with f applied to each Object in it.
func mapObjects(v any, f func(Object) Object) any {
	switch v := v.(type) {
	case Object:
		return f(v)
	case []Object:
		mapped := make([]Object, len(v))
		for i, o := range v {
			if o != nil {
				mapped[i] = f(o)
			}
		}
		return mapped
	case []any:
		mapped := make([]any, len(v))
		for i, e := range v {
			mapped[i] = mapObjects(e, f)
		}
		return mapped
	}
	return v
}

// Deref returns what a by-reference argument holds, and false for any other argument.
func Deref(arg any) (any, bool) {
	switch cell := arg.(type) {
	case *bool:
		return *cell, true
	case *int32:
		return *cell, true
	case *float64:
		return *cell, true
	case *string:
		return *cell, true
	case *any:
		return *cell, true
	}
	return nil, false
}

// Assign stores v in a by-reference argument, and leaves any other argument alone.
func Assign(arg, v any) {
	switch cell := arg.(type) {
	case *bool:
		*cell, _ = v.(bool)
	case *int32:
		*cell, _ = v.(int32)
	case *float64:
		*cell, _ = v.(float64)
	case *string:
		*cell, _ = v.(string)
	case *any:
		*cell = v
	}
}
