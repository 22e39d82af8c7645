package com

import (
	"fmt"
	"unicode/utf16"
	"unsafe"
)

const (
	vtEmpty    = 0
	vtNull     = 1
	vtI2       = 2
	vtI4       = 3
	vtR4       = 4
	vtR8       = 5
	vtBSTR     = 8
	vtDispatch = 9
	vtBool     = 11
	vtVariant  = 12
	vtUnknown  = 13
	vtUI1      = 17
	vtI8       = 20
	vtInt      = 22
	vtArray    = 0x2000
	vtByRef    = 0x4000
)

// variant is a VARIANT. Its payload is reached through data, like a by-reference cell or an array element.
type variant struct {
	vt      uint16
	_       [3]uint16
	payload [2]uintptr
}

func (v *variant) data() unsafe.Pointer { return unsafe.Pointer(&v.payload) }

// cell is where a by-reference variant points.
func (v *variant) cell() unsafe.Pointer { return *(*unsafe.Pointer)(v.data()) }

func (v *variant) clear() { call(oleaut32("VariantClear"), uintptr(unsafe.Pointer(v))) }

const ownsDispatches = 0x400 // FADF_DISPATCH

// safeArray is a SAFEARRAY, up to the length of its first dimension.
type safeArray struct {
	dimensions, features uint16
	stride, _            uint32
	elements             unsafe.Pointer
	count                uint32
}

// typeOf returns the VARIANT type that stands for a by-value x.
func typeOf(x any) (uint16, error) {
	switch x.(type) {
	case nil:
		return vtEmpty, nil
	case Null:
		return vtNull, nil
	case Nothing, Object:
		return vtDispatch, nil
	case bool:
		return vtBool, nil
	case int16:
		return vtI2, nil
	case int32:
		return vtI4, nil
	case int64:
		return vtI8, nil
	case float64:
		return vtR8, nil
	case string:
		return vtBSTR, nil
	case []bool:
		return vtArray | vtBool, nil
	case []int32:
		return vtArray | vtI4, nil
	case []float64:
		return vtArray | vtR8, nil
	case []string:
		return vtArray | vtBSTR, nil
	case []Object:
		return vtArray | vtDispatch, nil
	case []any:
		return vtArray | vtVariant, nil
	}
	return 0, fmt.Errorf("COM has no type for a %T", x)
}

// write stores x as a vt in the empty memory at p, which then owns a copy or a reference.
func write(p unsafe.Pointer, vt uint16, x any) (err error) {
	if vt == vtVariant {
		v := (*variant)(p)
		if v.vt, err = typeOf(x); err != nil {
			return err
		}
		return write(v.data(), v.vt, x)
	}
	switch x := x.(type) {
	case bool:
		*(*int16)(p) = 0
		if x {
			*(*int16)(p) = -1
		}
	case int16:
		*(*int16)(p) = x
	case int32:
		*(*int32)(p) = x
	case int64:
		*(*int64)(p) = x
	case float64:
		*(*float64)(p) = x
	case string:
		*(*uintptr)(p) = newBSTR(x)
	case *remote:
		x.addRef()
		*(**unknown)(p) = x.unknown
	case Servable:
		*(*uintptr)(p) = uintptr(unsafe.Pointer(serve(x)))
	case Object:
		return fmt.Errorf("a %T cannot be sent through COM", x)
	case []bool:
		return writeArray(p, vtBool, x)
	case []int32:
		return writeArray(p, vtI4, x)
	case []float64:
		return writeArray(p, vtR8, x)
	case []string:
		return writeArray(p, vtBSTR, x)
	case []Object:
		return writeArray(p, vtDispatch, x)
	case []any:
		return writeArray(p, vtVariant, x)
	}
	return nil
}

func writeArray[T any](p unsafe.Pointer, vt uint16, items []T) error {
	*(*uintptr)(p) = call(oleaut32("SafeArrayCreateVector"), uintptr(vt), 0, uintptr(len(items)))
	array := *(**safeArray)(p)
	if array == nil {
		return fmt.Errorf("no memory for an array of %d", len(items))
	}
	for i, item := range items {
		if err := write(unsafe.Add(array.elements, i*int(array.stride)), vt, item); err != nil {
			return err
		}
	}
	return nil
}

// read copies the vt at p into Go. Each Object holds a reference of its own.
func read(p unsafe.Pointer, vt uint16) (any, error) {
	if vt&vtByRef != 0 {
		return read(*(*unsafe.Pointer)(p), vt&^vtByRef)
	}
	switch vt {
	case vtEmpty:
		return nil, nil
	case vtNull:
		return Null{}, nil
	case vtBool:
		return *(*int16)(p) != 0, nil
	case vtUI1:
		return int32(*(*uint8)(p)), nil
	case vtI2:
		return *(*int16)(p), nil
	case vtI4, vtInt:
		return *(*int32)(p), nil
	case vtI8:
		return *(*int64)(p), nil
	case vtR4:
		return float64(*(*float32)(p)), nil
	case vtR8:
		return *(*float64)(p), nil
	case vtBSTR:
		return readBSTR(*(**uint16)(p)), nil
	case vtVariant:
		return read((*variant)(p).data(), (*variant)(p).vt)
	case vtDispatch, vtUnknown:
		return readObject(*(**unknown)(p), vt)
	case vtArray | vtBool:
		return readArray[bool](p, vt)
	case vtArray | vtI4, vtArray | vtInt, vtArray | vtUI1:
		return readArray[int32](p, vt)
	case vtArray | vtR8, vtArray | vtR4:
		return readArray[float64](p, vt)
	case vtArray | vtBSTR:
		return readArray[string](p, vt)
	case vtArray | vtDispatch, vtArray | vtUnknown:
		return readArray[Object](p, vt)
	case vtArray | vtVariant, vtArray | vtI2:
		return readArray[any](p, vt)
	}
	return nil, fmt.Errorf("unsupported VARIANT type %#x", vt)
}

func readObject(u *unknown, vt uint16) (any, error) {
	if u == nil {
		return Nothing{}, nil
	}
	if own := servedAt(u); own != nil {
		return own.object, nil
	}
	if vt == vtUnknown {
		return u.dispatch()
	}
	u.addRef()
	return &remote{unknown: u}, nil
}

func readArray[T any](p unsafe.Pointer, vt uint16) ([]T, error) {
	array := *(**safeArray)(p)
	if array == nil {
		return nil, nil
	}
	if array.dimensions != 1 {
		return nil, fmt.Errorf("unsupported array of %d dimensions", array.dimensions)
	}
	if vt == vtArray|vtDispatch {
		array.features |= ownsDispatches // Wine 8 loses the flag in transit, and would then release no element
	}
	items := make([]T, array.count)
	for i := range items {
		item, err := read(unsafe.Add(array.elements, i*int(array.stride)), vt&^vtArray)
		if err != nil {
			return nil, err
		}
		items[i], _ = item.(T) // an absent object stays nil
	}
	return items, nil
}

func newBSTR(s string) uintptr {
	units := utf16.Encode([]rune(s))
	return call(oleaut32("SysAllocStringLen"), uintptr(unsafe.Pointer(unsafe.SliceData(units))), uintptr(len(units)))
}

func readBSTR(b *uint16) string {
	if b == nil {
		return ""
	}
	size := *(*uint32)(unsafe.Add(unsafe.Pointer(b), -4)) // in bytes, stored before the text
	return string(utf16.Decode(unsafe.Slice(b, size/2)))
}

func freeBSTR(b *uint16) { call(oleaut32("SysFreeString"), uintptr(unsafe.Pointer(b))) }
