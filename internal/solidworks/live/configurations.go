package live

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/report"
	"deskhand/internal/solidworks/codes"
	"deskhand/internal/solidworks/guard"
	"deskhand/internal/solidworks/parameter"
	"deskhand/internal/solidworks/script"
	"deskhand/internal/solidworks/sldworks"
)

// ListConfigurations activates none of them.
var ListConfigurations = Op[None, report.Configurations]{Terms{"list_configurations", guard.Free, AnyTarget}, listConfigurations}

func listConfigurations(s *Session, _ None) (out report.Configurations, err error) {
	kind, err := s.RequireKind(sldworks.Part, sldworks.Assembly)
	if err != nil {
		return out, err
	}
	d, names := s.Target, s.Target.ConfigurationNames()
	active := d.ActiveConfiguration().Name()
	if !slices.Contains(names, active) {
		return out, NoEffect("%s does not list its configurations", d.Identity.Title)
	}
	for _, name := range names {
		c := d.Configuration(name)
		v := readVariant(d.Doc, kind, c, name, cmp.Or(d.FileName(), d.Identity.Title))
		info := report.ConfigurationInfo{Name: name, Active: name == active, Parent: parentName(c), PartNumber: v.PartNumber,
			Parameters: map[string]string{}, Properties: map[string]string{}}
		for _, p := range v.Properties {
			info.Properties[p.Name] = p.Value
		}
		if info.Active {
			info.Suppressed = SuppressedNow(d)
		} else {
			info.Suppressed = suppressedFeatures(d, name)
		}
		out.Configurations = append(out.Configurations, info)
	}
	for _, f := range Features(d.Doc) {
		for _, dimension := range f.Dimensions() {
			values := valuesIn(dimension, names)
			if slices.Min(values) == slices.Max(values) {
				continue
			}
			name := dimension.Name()
			for i, value := range values {
				out.Configurations[i].Parameters[name] = value
			}
		}
	}
	return out, nil
}

// parentName is empty unless the configuration is derived.
func parentName(c sldworks.Configuration) string {
	if parent := c.Parent(); parent.Exists() {
		return parent.Name()
	}
	return ""
}

func valuesIn(d sldworks.Dimension, configurations []string) (values []string) {
	for _, name := range configurations {
		value, quantity := d.ValueIn(name)
		values = append(values, script.Quantity{Amount: sldworks.RoundSize(value), Unit: unitOf(quantity)}.String())
	}
	return values
}

func (d Document) RequireConfiguration(name string) error {
	if name != "" && !d.Configuration(name).Exists() {
		return verb.Fail(design.CodeUnknownConfiguration, "%s has no configuration %q; it has: %s", d.Identity.Title,
			name, strings.Join(d.ConfigurationNames(), ", ")).
			WithHint("Name one of those, or none.")
	}
	return nil
}

func (d Document) switchTo(configuration string) error {
	if strings.EqualFold(d.ActiveConfiguration().Name(), configuration) {
		return nil
	}
	d.ShowConfiguration(configuration)
	if !strings.EqualFold(d.ActiveConfiguration().Name(), configuration) {
		return NoEffect("%s did not switch to configuration %q", d.Identity.Title, configuration)
	}
	d.RebuildAll()
	return nil
}

// change applies all but the properties to the active configuration. It rebuilds once, because values
// that go together may not be valid one at a time. undo is never nil.
func (s *Session) change(c parameter.Changes) (undo func() error, err error) {
	d, faults, suppressed := s.Target, s.Target.Faults(), SuppressedNow(s.Target)
	active := d.ActiveConfiguration().Name()
	others := keep(d.ConfigurationNames(), func(name string) bool { return name != active })
	type setting struct {
		old       report.Parameter
		want      script.Quantity
		elsewhere []string
	}
	elsewhere := func(p report.Parameter) []string {
		if p.Type != report.Dimension {
			return nil
		}
		return valuesIn(d.Dimension(p.Name), others)
	}
	var made []setting
	undo = func() (err error) {
		for _, m := range made {
			err = errors.Join(err, write(d.Doc, m.old, m.old.Expression))
		}
		return errors.Join(err, s.RestoreSuppression(suppressed))
	}
	for _, name := range c.Unsuppress {
		if err := s.SetSuppressed(name, false); err != nil {
			return undo, err
		}
	}
	all := s.targetParameters()
	for _, p := range c.Parameters {
		old, err := parameter.Find(all, p.Name)
		if err != nil {
			return undo, err
		}
		want, err := inUnitOf(old, p.Quantity)
		if err == nil {
			made = append(made, setting{old, want, elsewhere(old)})
			err = write(d.Doc, old, want.String())
		}
		if err != nil {
			return undo, fmt.Errorf("%s: %w", old.Name, err)
		}
	}
	for _, name := range c.Suppress {
		if err := s.SetSuppressed(name, true); err != nil {
			return undo, err
		}
	}
	d.RebuildAll()
	for _, m := range made {
		if now := reread(d.Doc, m.old); now.Value == nil || !sldworks.Near(*now.Value, m.want.Amount) {
			return undo, fmt.Errorf("%s is %s after the rebuild, not %s", m.old.Name, now.Expression, m.want)
		}
		if !slices.Equal(elsewhere(m.old), m.elsewhere) {
			return undo, fmt.Errorf("%s changed in other configurations too", m.old.Name)
		}
	}
	return undo, s.CheckFaults(faults)
}

type ConfigureArgs struct {
	Name, Parent, Description string
	Activate                  bool
	parameter.Changes
}

type Configured struct {
	report.Answer
	Configuration  report.ConfigurationInfo `json:"configuration" doc:"as it was read back"`
	VolumeMm3      *float64                 `json:"volumeMm3" doc:"of a part, in that configuration"`
	Configurations []string                 `json:"configurations" doc:"all that the document now has"`
}

func (s *Session) prepareToConfigure(mustExist string) error {
	if _, err := s.RequireKind(sldworks.Part, sldworks.Assembly); err != nil {
		return err
	}
	if err := s.Target.RequireConfiguration(mustExist); err != nil {
		return err
	}
	if err := s.ActivateTarget(); err != nil {
		return err
	}
	return s.SilenceErrorDialogs()
}

var AddConfiguration = Op[ConfigureArgs, Configured]{Terms{"add_configuration", guard.Modify, OpenTarget}, addConfiguration}

func addConfiguration(s *Session, in ConfigureArgs) (Configured, error) {
	if err := s.prepareToConfigure(in.Parent); err != nil {
		return Configured{}, err
	}
	d := s.Target
	if d.Configuration(in.Name).Exists() {
		return Configured{}, verb.Fail(verb.CodeInvalidArguments, "%s already has a configuration %q", d.Identity.Title, in.Name).
			WithHint("set_configuration changes it.")
	}
	home := d.ActiveConfiguration().Name()
	d.AddConfiguration(in.Name, in.Parent, in.Description)
	if !d.Configuration(in.Name).Exists() {
		return Configured{}, NoEffect("the configuration %q was not added", in.Name)
	}
	if err := d.switchTo(home); err != nil { // in case it was activated after all
		return Configured{}, err
	}
	out, err := configure(s, in)
	if err != nil && !IsConnectionLost(err) {
		if left := s.inConfiguration(home, func() error { return d.deleteConfiguration(in.Name) }); left != nil {
			s.Warn("the new configuration is still there: %v", left)
		}
	}
	return out, err
}

var SetConfiguration = Op[ConfigureArgs, Configured]{Terms{"set_configuration", guard.Modify, OpenTarget}, setConfiguration}

func setConfiguration(s *Session, in ConfigureArgs) (Configured, error) {
	if err := s.prepareToConfigure(in.Name); err != nil {
		return Configured{}, err
	}
	return configure(s, in)
}

// ActivateConfiguration is SetConfiguration with no changes.
var ActivateConfiguration = Op[string, Configured]{Terms{"activate_configuration", guard.Modify, OpenTarget}, activateConfiguration}

func activateConfiguration(s *Session, name string) (Configured, error) {
	return SetConfiguration.Run(s, ConfigureArgs{Name: name, Activate: true})
}

// configure makes all of the changes or none.
func configure(s *Session, in ConfigureArgs) (out Configured, err error) {
	d, home := s.Target, s.Target.ActiveConfiguration().Name()
	variables := func() []report.Parameter {
		return keep(parameters(d.Doc), func(p report.Parameter) bool { return p.Type == report.Variable })
	}
	atHome := variables()
	if err := s.borrowConfiguration(in.Name); err != nil {
		return out, err
	}
	name, undo := d.ActiveConfiguration().Name(), func() error { return nil }
	err = s.Attempt(func() (err error) {
		if undo, err = s.change(in.Changes); err != nil {
			return err
		}
		if d.Kind() == sldworks.Part {
			out.VolumeMm3 = s.volume()
		}
		if name != home { // a variable can be read only in the active configuration
			if err := d.switchTo(home); err != nil {
				return err
			}
			if !slices.EqualFunc(variables(), atHome, func(a, b report.Parameter) bool { return a.Expression == b.Expression }) {
				return fmt.Errorf("a variable changed in configuration %q too", home)
			}
			if err := d.switchTo(name); err != nil {
				return err
			}
		}
		_, err = setProperties(s, SetPropertiesArgs{name, in.Properties})
		return err
	})
	if IsConnectionLost(err) {
		return out, err
	} else if err != nil {
		hint := "Nothing was changed."
		if failed := s.inConfiguration(name, undo); failed != nil {
			hint = "It could NOT be put back (" + failed.Error() + "); look at it with list_configurations."
		}
		failure := verb.Fail(codes.NoEffect, "configuration %q: %s", name, err)
		if verb.HasCode(err, verb.CodeNotFound, verb.CodeInvalidArguments) {
			failure = Explain(err)
		}
		return out, failure.WithHint(strings.TrimSpace(hint + " " + failure.Hint))
	}
	if in.Activate {
		s.saved.Documents = keep(s.saved.Documents, func(l savedItem) bool { return l.What != savedConfiguration })
	}
	listed, err := listConfigurations(s, None{})
	for _, c := range listed.Configurations {
		out.Configurations = append(out.Configurations, c.Name)
		if c.Name == name {
			out.Configuration = c
		}
	}
	out.Configuration.Active = in.Activate || name == home
	return out, errors.Join(err, s.writeJournal())
}

// inConfiguration switches the Target to a configuration, and only then acts.
func (s *Session) inConfiguration(name string, act func() error) error {
	return s.Attempt(func() error {
		if err := s.Target.switchTo(name); err != nil { //guard:TestAnUndoNeverWritesIntoAnotherConfiguration
			return err
		}
		return act()
	})
}

func (d Document) deleteConfiguration(name string) error {
	d.DeleteConfiguration(name)
	if d.Configuration(name).Exists() {
		return NoEffect("the configuration %q is still there; an open assembly or drawing may be using it", name)
	}
	return nil
}

var DeleteConfiguration = Op[string, report.Configurations]{Terms{"delete_configuration", guard.Modify, OpenTarget}, deleteConfiguration}

func deleteConfiguration(s *Session, name string) (report.Configurations, error) {
	if err := s.prepareToConfigure(name); err != nil {
		return report.Configurations{}, err
	}
	d := s.Target
	if strings.EqualFold(d.ActiveConfiguration().Name(), name) {
		return report.Configurations{}, verb.Fail(verb.CodeInvalidArguments, "%q is the active configuration", name).
			WithHint("Activate another first.")
	}
	for _, other := range d.ConfigurationNames() {
		if parent := parentName(d.Configuration(other)); parent != "" && strings.EqualFold(parent, name) {
			return report.Configurations{}, verb.Fail(verb.CodeInvalidArguments, "%q is derived from %q, and would go with it", other, name).
				WithHint("Delete that one first.")
		}
	}
	if err := d.deleteConfiguration(name); err != nil {
		return report.Configurations{}, err
	}
	return listConfigurations(s, None{})
}
