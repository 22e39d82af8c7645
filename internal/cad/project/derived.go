package project

import (
	"fmt"
	"slices"

	"deskhand/sldfile"
)

// MasterState is how a master stands to a part that derives from it. The worse ones are higher.
type MasterState int

// The states.
const (
	MasterUnchanged MasterState = iota
	MasterUnchecked             // it is missing, or nothing tells
	MasterStale                 // it is itself behind a master
	MasterChanged               // in a way that may not affect the part
	MasterReshaped              // its bodies are not those that the part took
)

// Master is a part that another derives from.
type Master struct {
	Name string
	// Path is "" if it was not found.
	Path  string
	State MasterState
}

// IsAhead reports whether the derived part is out of date, or may be.
func (m Master) IsAhead() bool { return m.State > MasterUnchecked }

// Verdict is what to say of the derived part, as the rest of a sentence. It calls the master by the name given.
func (m Master) Verdict(name string) string {
	return fmt.Sprintf([]string{
		MasterUnchanged: "is up to date with %s",
		MasterUnchecked: "derives from %s, and could not be checked against it",
		MasterStale:     "may be out of date: it derives from %s, which is itself out of date",
		MasterChanged:   "may be out of date: it derives from %s, which has changed since the part was last rebuilt",
		MasterReshaped:  "is out of date: it derives from %s, whose shape has changed since the part was last rebuilt",
	}[m.State], name)
}

// Masters lists those of a part in one configuration, the worst first. A part with no file of its own has the path "".
func (p *Project) Masters(file *sldfile.File, path string, c sldfile.Configuration) ([]Master, error) {
	return p.mastersOf(file, path, c, map[masterKey]MasterState{})
}

// masterKey is a file in one configuration.
type masterKey struct{ path, configuration string }

// mastersOf keeps in behind whether each master met so far is behind its own. That also ends a circle of references.
func (p *Project) mastersOf(file *sldfile.File, path string, c sldfile.Configuration, behind map[masterKey]MasterState) ([]Master, error) {
	derivations, err := file.Derivations(c)
	if len(derivations) == 0 || err != nil {
		return nil, err
	}
	self, _, err := file.References()
	if err != nil {
		return nil, err
	}
	var masters []Master
	for _, d := range derivations {
		master := Master{Name: d.Master.File.Name(), State: MasterUnchecked}
		if path != "" {
			master.Path = p.resolve(place{path, self.Path}, d.Master.File).path
		}
		if master.Path != "" {
			master.State = p.stateOf(master.Path, d, behind)
		}
		if !slices.Contains(masters, master) {
			masters = append(masters, master)
		}
	}
	slices.SortStableFunc(masters, func(a, b Master) int { return int(b.State - a.State) })
	return masters, nil
}

// stateOf goes by the bodies where they settle it, and otherwise by the stamps.
func (p *Project) stateOf(path string, d sldfile.Derivation, behind map[masterKey]MasterState) MasterState {
	file, err := Open(path)
	if err != nil {
		return MasterUnchecked
	}
	defer file.Close()
	configurations, _ := file.Configurations()
	c, found := sldfile.FindConfiguration(configurations, d.Master.Configuration.Name)
	if len(configurations) == 1 { // it may have been renamed
		c, found = configurations[0], true
	}
	if !found {
		return MasterUnchecked
	}
	key, stamped := masterKey{path, c.Name}, d.Stamp != 0 && c.Stamp() != 0
	bodies := undecided
	// A piece is taken part-way through its master, so the finished bodies can only clear it.
	if !d.IsPiece || !stamped || d.Stamp != c.Stamp() {
		bodies = compareBodies(p.life, d, func() []solid {
			return p.solids.get(key, func() []solid { return solidsOf(p.life, file, c) })
		})
	}
	switch settled := bodies == sameBodies && !d.TakesMore; {
	case bodies == otherBodies && !d.IsPiece:
		return MasterReshaped
	case !settled && !stamped:
		return MasterUnchecked
	case !settled && d.Stamp != c.Stamp():
		return MasterChanged
	}
	if _, met := behind[key]; !met {
		behind[key] = MasterUnchanged
		if own, _ := p.mastersOf(file, path, c, behind); len(own) > 0 && own[0].IsAhead() {
			behind[key] = MasterStale
		}
	}
	return behind[key]
}
