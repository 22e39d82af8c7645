package sldfile

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
)

const (
	treeStream     = "swXmlContents/COMPINSTANCETREE"
	featuresStream = "swXmlContents/Features"
)

// Tree is the structure that a part or assembly recorded at its last save. It includes
// sub-assemblies to their full depth, as they were then. A hostile file can make it circular.
type Tree struct {
	// Files starts with the document itself.
	Files []*Reference
	// Roots is the document in each of its configurations.
	Roots []*Model
	// Bases are the models that the document's own features derive from.
	Bases []*Model

	external []externalFeature
}

// Model is a file in one configuration.
type Model struct {
	File          *Reference
	Configuration Configuration
	Components    []Component
	// Stamp counts the changes to the model. Where a parent's differs from the file's own, the file
	// has changed since that parent was saved. It is 0 if it was not recorded.
	Stamp int
	// ChangedByFeatures is set when an assembly's own features, such as cuts, alter its components.
	ChangedByFeatures bool
}

// Component is one instance of a model in an assembly.
type Component struct {
	// Name is its label in the feature tree, such as "bracket-2".
	Name      string
	Model     *Model
	Transform Transform
	// Suppressed is also set when the record is Shortened.
	Suppressed bool
	// Shortened records do not say whether they are suppressed. They are reported to mean so.
	Shortened       bool
	Hidden          bool
	ExcludedFromBOM bool
	Envelope        bool
	// Flexible sub-assemblies are posed by their parent, so Model is that parent's own copy.
	Flexible bool
}

// Transform places a component in its direct parent. A point is a row vector on its left, so
// elements 12 to 14 are the translation.
type Transform [16]float64

// Root finds the document in one configuration, or gives nil.
func (t *Tree) Root(configuration string) *Model {
	for _, root := range t.Roots {
		if root.Configuration.Name == configuration {
			return root
		}
	}
	return nil
}

// Tree gives ErrAbsent for a drawing, and for a part saved before 2011.
func (f *File) Tree() (*Tree, error) {
	stream := featuresStream
	if f.Kind() == Assembly {
		stream = treeStream
	}
	data, err := f.read(stream, MaxBulkBytes)
	if err == nil && len(data) == 0 {
		err = fmt.Errorf("%s: %w", stream, ErrAbsent)
	}
	if err != nil {
		return nil, err
	}
	return parseTree(data)
}

// treeParser links elements by id, in whichever order they come.
type treeParser struct {
	*scanner
	tree   Tree
	files  map[int]*Reference
	models map[int]*Model
}

func entryOf[T any](byID map[int]*T, id int) *T {
	if byID[id] == nil {
		byID[id] = new(T)
	}
	return byID[id]
}

func parseTree(data []byte) (*Tree, error) {
	p := treeParser{scanner: scan(data), files: map[int]*Reference{}, models: map[int]*Model{}}
	type root struct {
		model         *Model
		configuration Configuration
	}
	var roots []root
	for current := new(Model); p.next(); {
		switch p.name() {
		case "swFile":
			p.file()
		case "swModel":
			current = p.model()
		case "swReference":
			current.Components = append(current.Components, p.component())
		case "swExtFeature":
			p.externalFeature()
		case "swConfiguration":
			c := Configuration{Name: p.attribute("swName"), ID: p.number("swID"), Active: p.yes("swMostRecentConfiguration")}
			if !isInternal(c.Name) {
				roots = append(roots, root{entryOf(p.models, p.number("swModelRef")), c})
			}
		}
	}
	if err := p.err(); err != nil {
		return nil, err
	}
	for _, model := range p.models {
		if model.File == nil || model.File.Kind == "" {
			return nil, damaged("its tree refers to a file that it does not list")
		}
	}
	if len(p.tree.Files) == 0 {
		return nil, damaged("its tree is empty")
	}
	for _, r := range roots {
		model := *r.model // two configurations can share one
		r.configuration.Flags, r.configuration.UserPartNumber = model.Configuration.Flags, model.Configuration.UserPartNumber
		model.Configuration = r.configuration
		p.tree.Roots = append(p.tree.Roots, &model)
	}
	return &p.tree, nil
}

// isInternal recognises the configurations that SOLIDWORKS makes for flexible poses.
func isInternal(name string) bool {
	return strings.Contains(name, "-_flexible") && regexp.MustCompile(`-_flexible\d+$`).MatchString(name)
}

func (p *treeParser) yes(attribute string) bool { return p.raw(attribute) == "YES" }

func (p *treeParser) file() {
	file := entryOf(p.files, p.number("id"))
	*file = Reference{
		Path: p.attribute("swPath"), Kind: Part, Created: int64(p.number("swCreationTime")), ImportedFrom: p.attribute("swImportedPath"),
	}
	if p.raw("swDocType") == "ASSEMBLY" {
		file.Kind = Assembly
	}
	file.Embedded = strings.Contains(file.Path, "VC~~") || file.Imported()
	p.tree.Files = append(p.tree.Files, file)
}

func (p *treeParser) model() *Model {
	model := entryOf(p.models, p.number("id"))
	model.File = entryOf(p.files, p.number("swFileRef"))
	model.Configuration = Configuration{
		Name: p.attribute("swConfigurationName"), ID: p.number("swConfigurationId"),
		Flags: Flags(p.number("swConfigurationFlags")), UserPartNumber: p.attribute("swConfigurationAlternateName"),
	}
	model.Stamp = p.number("swLastModifiedStamp")
	model.ChangedByFeatures = p.raw("swAssemblyFeatureEffectedComponents") != ""
	return model
}

func (p *treeParser) externalFeature() {
	e := externalFeature{
		id: p.number("swID"), name: p.attribute("swName"), kind: p.attribute("swFeatureType"), configuration: p.attribute("swConfigurationName"),
		suppressed: p.number("swSuppressed") != 0, model: entryOf(p.models, p.number("swModelRef")),
	}
	p.tree.Bases, p.tree.external = append(p.tree.Bases, e.model), append(p.tree.external, e)
}

func (p *treeParser) component() Component {
	c := Component{
		Name:      p.attribute("swName") + "-" + p.raw("swReferenceNumber"),
		Model:     entryOf(p.models, p.number("swModelRef")),
		Shortened: p.raw("swSuppressed") == "", Hidden: p.yes("swHidden"),
		ExcludedFromBOM: p.yes("swExcludeFromBOM"), Envelope: p.yes("swZone"), Flexible: p.yes("swFlexible"),
	}
	c.Suppressed = c.Shortened || p.yes("swSuppressed")
	if !parseFloats(strings.Fields(p.raw("swTransform")), c.Transform[:]) {
		c.Transform = Transform{}
	}
	return c
}

// Known is false for the zero Transform, which stands for one that was not recorded.
func (t Transform) Known() bool { return t != Transform{} }

// Embedded opens a virtual or imported component that this file holds. It needs no closing.
// An imported assembly holds none: its components lie beside it, in the file that it was imported into.
func (f *File) Embedded(component *Reference) (*File, error) {
	name := component.Name()
	stream := "ImportedComp/" + name
	if !component.Imported() {
		own, _, _ := strings.Cut(strings.TrimSuffix(name, name[max(0, len(name)-len(".sldprt")):]), "^")
		stream = "VirtualComp/" + own
	}
	for _, candidate := range f.streams.names() {
		if strings.EqualFold(candidate, stream) {
			stream = candidate
		}
	}
	data, err := f.read(stream, f.room)
	if err != nil {
		return nil, err
	}
	inner, err := New(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", stream, err)
	}
	inner.room = f.room - len(data)
	return inner, nil
}
