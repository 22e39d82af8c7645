package sldfile

import (
	"bytes"
	"fmt"
	"strings"
)

const keywordsStream = "swXmlContents/KeyWords"

// Material is what was assigned to a part, which a property called "Material" need not agree with.
type Material struct {
	Name    string
	Library string
	// Density is in kg/m³, or nil when the file names the material without defining it.
	Density *float64
}

// Materials gives a part's material by the name of each configuration that has one.
func (f *File) Materials() (map[string]Material, error) {
	data, err := f.optional("swXmlContents/MATERIALTREE", MaxOtherBytes)
	if err != nil {
		return nil, err
	}
	if len(data) == 0 {
		return f.materialNames()
	}
	if bytes.HasPrefix(data, []byte("\xFF\xFE")) {
		data = utf16ToUTF8(data)
	}
	materials, densities := map[string]Material{}, map[[2]string]*float64{}
	s := scan(data)
	for defining := [2]string{}; s.next(); {
		switch s.name() {
		case "material":
			defining = libraryAndName(s.attribute("name"))
		case "DENS":
			if density := make([]float64, 1); parseFloats([]string{s.raw("value")}, density) && density[0] > 0 {
				densities[defining] = &density[0]
			}
		case "configuration":
			if key := libraryAndName(s.attribute("material")); key[1] != "" {
				materials[s.attribute("name")] = Material{Library: key[0], Name: key[1]}
			}
		}
	}
	for configuration, material := range materials {
		material.Density = densities[[2]string{material.Library, material.Name}]
		materials[configuration] = material
	}
	return materials, s.err()
}

// Densities reads a materials database, which is a .sldmat file. It gives kg/m³ by the name of each material.
func Densities(database []byte) (map[string]float64, error) {
	if bytes.HasPrefix(database, []byte("\xFF\xFE")) {
		database = utf16ToUTF8(database)
	}
	densities, s := map[string]float64{}, scan(database)
	for name := ""; s.next(); {
		switch density := make([]float64, 1); {
		case s.name() == "material":
			name = s.attribute("name")
		case s.name() == "DENS" && parseFloats([]string{s.raw("value")}, density) && density[0] > 0:
			densities[name] = density[0]
		}
	}
	if err := s.err(); err != nil || len(densities) > 0 {
		return densities, err
	}
	return nil, fmt.Errorf("a density: %w", ErrAbsent)
}

// libraryAndName splits "Library|Name", which may end in "|id".
func libraryAndName(reference string) [2]string {
	library, rest, qualified := strings.Cut(reference, "|")
	if !qualified {
		return [2]string{"", reference}
	}
	name, _, _ := strings.Cut(rest, "|")
	return [2]string{library, name}
}

// materialNames reads the keywords, where "no material" is a translated phrase in angle brackets.
func (f *File) materialNames() (map[string]Material, error) {
	data, err := f.optional(keywordsStream, MaxBulkBytes)
	if err != nil {
		return nil, err
	}
	materials := map[string]Material{}
	s := scan(data)
	for s.next() {
		if s.name() != "Configuration" {
			continue
		}
		if name := s.attribute("Material"); name != "" && !strings.ContainsAny(name, "<＜") {
			materials[s.attribute("Name")] = Material{Name: name}
		}
	}
	return materials, s.err()
}
