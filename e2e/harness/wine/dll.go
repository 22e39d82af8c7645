package wine

import (
	"debug/pe"
	"encoding/binary"
	"unsafe"
)

// exports is a PE export directory with one name, followed by its tables and strings.
type exports struct {
	_                                       [3]uint32
	LibraryAt, FirstOrdinal                 uint32
	Functions, Names                        uint32
	FunctionsAt, NamesAt, OrdinalsAt        uint32
	Function, Name, Ordinal                 uint32
	LibraryText, NameText, ForwardingTarget [32]byte
}

// randomDLL returns a bcryptprimitives.dll, which the Go runtime needs and Wine 8 lacks. It holds
// no code: ProcessPrng is forwarded to RtlGenRandom, which takes the same arguments.
func randomDLL() []byte {
	const page, sector, headerAt = 0x1000, 0x200, 0x40

	var e exports
	e.FirstOrdinal, e.Functions, e.Names = 1, 1, 1
	e.LibraryAt = page + uint32(unsafe.Offsetof(e.LibraryText))
	e.FunctionsAt = page + uint32(unsafe.Offsetof(e.Function))
	e.NamesAt = page + uint32(unsafe.Offsetof(e.Name))
	e.OrdinalsAt = page + uint32(unsafe.Offsetof(e.Ordinal))
	e.Name = page + uint32(unsafe.Offsetof(e.NameText))
	e.Function = page + uint32(unsafe.Offsetof(e.ForwardingTarget)) // inside the directory, so a forwarder
	copy(e.LibraryText[:], "bcryptprimitives.dll")
	copy(e.NameText[:], "ProcessPrng")
	copy(e.ForwardingTarget[:], "advapi32.SystemFunction036")

	var h struct {
		Signature [4]byte
		File      pe.FileHeader
		Image     pe.OptionalHeader64
		Section   pe.SectionHeader32
	}
	copy(h.Signature[:], "PE")
	h.File.Machine, h.File.NumberOfSections = pe.IMAGE_FILE_MACHINE_AMD64, 1
	h.File.SizeOfOptionalHeader = uint16(binary.Size(h.Image))
	h.File.Characteristics = pe.IMAGE_FILE_DLL | pe.IMAGE_FILE_EXECUTABLE_IMAGE | pe.IMAGE_FILE_LARGE_ADDRESS_AWARE
	h.Image.Magic, h.Image.ImageBase = 0x20b, 0x190000000
	h.Image.SectionAlignment, h.Image.SizeOfImage = page, 2*page
	h.Image.FileAlignment, h.Image.SizeOfHeaders = sector, sector
	h.Image.Subsystem, h.Image.MajorSubsystemVersion = pe.IMAGE_SUBSYSTEM_WINDOWS_CUI, 6
	h.Image.DllCharacteristics = pe.IMAGE_DLLCHARACTERISTICS_NX_COMPAT
	h.Image.NumberOfRvaAndSizes = uint32(len(h.Image.DataDirectory))
	h.Image.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_EXPORT] = pe.DataDirectory{VirtualAddress: page, Size: uint32(binary.Size(e))}
	copy(h.Section.Name[:], ".edata")
	h.Section.VirtualAddress, h.Section.VirtualSize = page, sector
	h.Section.PointerToRawData, h.Section.SizeOfRawData = sector, sector
	h.Section.Characteristics = pe.IMAGE_SCN_CNT_INITIALIZED_DATA | pe.IMAGE_SCN_MEM_READ

	file := make([]byte, 2*sector)
	copy(file, "MZ")
	file[0x3c] = headerAt
	_, _ = binary.Encode(file[headerAt:], binary.LittleEndian, h) // both fit
	_, _ = binary.Encode(file[sector:], binary.LittleEndian, e)
	return file
}
