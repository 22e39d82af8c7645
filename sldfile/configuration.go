package sldfile

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
)

const configurationStream = "Contents/CMgrHdr2"

// FlatPatternSuffix follows a configuration's name in that of its flat pattern.
const FlatPatternSuffix = "SM-FLAT-PATTERN"

// Configuration is one variant of a part or assembly.
type Configuration struct {
	Name string
	// ID is the number in the names of its streams, and not a position.
	ID int
	// Active marks the one that was showing at the last save.
	Active bool
	// Parent names the configuration that this one derives from, or is "".
	Parent         string
	Description    string
	Comment        string
	Flags          Flags
	UserPartNumber string
	// stamp counts the changes to the model, or is 0.
	stamp int
}

// Flags are a configuration's options.
type Flags uint32

// The flags whose meaning is known.
const (
	// OwnPartNumber takes the part number from the configuration instead of the file's name.
	OwnPartNumber Flags = 0x1
	// HidesChildren probably makes an assembly one line in a BOM. Only one sample had it.
	HidesChildren Flags = 0x2
)

// PartNumber is what a SOLIDWORKS BOM shows for this configuration of the file with that name.
func (c Configuration) PartNumber(fileName string) string {
	if c.Flags&OwnPartNumber != 0 {
		return cmp.Or(c.UserPartNumber, c.Name)
	}
	if dot := strings.LastIndexByte(fileName, '.'); dot > 0 {
		return fileName[:dot]
	}
	return fileName
}

// Configurations lists those of a part or assembly. A drawing has none.
func (f *File) Configurations() ([]Configuration, error) {
	if f.Kind() == Drawing {
		return nil, nil
	}
	data, err := f.optional(configurationStream, MaxOtherBytes)
	if err != nil {
		return nil, err
	}
	if configurations := parseConfigurations(data, f.Version()); configurations != nil {
		return configurations, nil
	}
	if slices.Contains(f.Streams(), "Contents/config-0") { // spelled so only by the importer of assemblies
		return f.importedConfiguration()
	}
	// A newer release may have changed the record. The XML says the same, less the notes.
	tree, err := f.Tree()
	if errors.Is(err, ErrAbsent) || (err == nil && len(tree.Roots) == 0) {
		err = damaged("it lists no configuration")
	}
	if err != nil {
		return nil, err
	}
	var configurations []Configuration
	for _, root := range tree.Roots {
		configurations = append(configurations, root.Configuration)
	}
	return configurations, nil
}

// importedConfiguration reads a part that was written during the import of an assembly, and never opened. It has one.
func (f *File) importedConfiguration() ([]Configuration, error) {
	data, err := f.optional("Contents/CMgr", MaxOtherBytes)
	if err != nil {
		return nil, err
	}
	_, rest, _ := bytes.Cut(data, []byte("moPartConfiguration_c\xFF\xFF\x01\x00\x0C\x00moNodeName_c"))
	in := cursor{data: rest}
	if name := in.string(); !in.failed {
		return []Configuration{{Name: name, Active: true}}, nil
	}
	return nil, damaged("it lists no configuration")
}

// parseConfigurations gives nil for a stream that is not laid out as we know it.
func parseConfigurations(data []byte, version Version) []Configuration {
	in := cursor{data: data}
	if !in.skip("\xFF\xFF\x01\x00\x13\x00dmConfigMgrHeader_c") {
		return nil
	}
	var configurations []Configuration
	var parents []int
	names := map[int]string{}
	for count, tag := in.uint16(), "\xFF\xFF\x01\x00\x10\x00dmConfigHeader_c"; count > 0; count, tag = count-1, "\x03\x80" {
		if !in.skip(tag) {
			return nil
		}
		c := Configuration{Active: in.uint32() == 1, Name: in.string(), ID: in.uint32()}
		c.stamp = in.uint32()
		c.Description = in.string()
		parents = append(parents, in.uint32())
		in.uint32() // needs a rebuild
		c.Comment, c.UserPartNumber = in.string(), in.string()
		if version >= 4400 {
			c.Flags = Flags(in.uint32())
		}
		if version >= 12000 {
			in.take(4)
		}
		if version >= 13000 {
			in.take(8)
		}
		configurations, names[c.ID] = append(configurations, c), c.Name
	}
	if in.failed {
		return nil
	}
	for i, parent := range parents {
		configurations[i].Parent = names[parent]
	}
	return configurations
}

// FindConfiguration picks one by name, in any letter case as SOLIDWORKS does. "" picks the active one.
func FindConfiguration(configurations []Configuration, name string) (Configuration, bool) {
	at := slices.IndexFunc(configurations, func(c Configuration) bool { return c.Name == name || (name == "" && c.Active) })
	if at < 0 {
		at = slices.IndexFunc(configurations, func(c Configuration) bool { return name == "" || strings.EqualFold(c.Name, name) })
	}
	if at < 0 {
		return Configuration{}, false
	}
	return configurations[at], true
}
