package live

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/report"
	"deskhand/internal/solidworks/codes"
	"deskhand/internal/solidworks/guard"
	"deskhand/internal/solidworks/parameter"
	"deskhand/internal/solidworks/script"
	"deskhand/internal/solidworks/sldworks"
)

func unitOf(q sldworks.Quantity) script.Unit {
	return map[sldworks.Quantity]script.Unit{sldworks.Length: script.Millimetres, sldworks.Angle: script.Degrees}[q]
}

func variableAt(equations sldworks.Equations, i int) report.Parameter {
	p := report.Parameter{Type: report.Variable}
	p.Name, p.Expression = equations.At(i)
	if q, err := script.ParseQuantity(p.Expression); err == nil && q.Unit != script.Unitless {
		p.Value, p.Unit = new(sldworks.RoundSize(q.Amount)), new(string(q.Unit))
	} else if value, ok := equations.Value(i); ok {
		p.Value = new(sldworks.RoundSize(value))
	}
	return p
}

func dimensionParameter(d sldworks.Dimension) report.Parameter {
	value, quantity := d.Value()
	q := script.Quantity{Amount: sldworks.RoundSize(value), Unit: unitOf(quantity)}
	return report.Parameter{
		Name: d.Name(), Type: report.Dimension, Expression: q.String(), Value: &q.Amount, Unit: new(string(q.Unit)), Driven: d.Driven(),
	}
}

// parameters lists only the document's own, never those of its components.
func parameters(doc sldworks.Doc) []report.Parameter {
	all, formulas, seen := []report.Parameter{}, map[string]string{}, map[string]bool{}
	equations := doc.Equations()
	for i := range equations.Count() {
		if name, expression := equations.At(i); strings.Contains(name, "@") {
			formulas[strings.ToLower(name)] = expression
		} else {
			all = append(all, variableAt(equations, i))
		}
	}
	for _, f := range Features(doc) {
		for _, d := range f.Dimensions() {
			p := dimensionParameter(d)
			if formula, ok := formulas[strings.ToLower(p.Name)]; ok {
				p.Expression, p.Driven = formula, true
			}
			if !seen[p.Name] {
				all, seen[p.Name] = append(all, p), true
			}
		}
	}
	return all
}

func hasDimensions(all []report.Parameter) bool {
	return slices.ContainsFunc(all, func(p report.Parameter) bool { return p.Type == report.Dimension })
}

// targetParameters allows for a release in which features list their dimensions only while those are shown.
func (s *Session) targetParameters() []report.Parameter {
	all := parameters(s.Target.Doc)
	switch ours := s.borrowed() || s.Ownership.Claim(s.Target.Identity).Origin != guard.Users; {
	case hasDimensions(all):
	case ours && s.ShowDimensionsForNow():
		return parameters(s.Target.Doc)
	case !ours && s.Target.Kind() == sldworks.Part && !s.Target.DimensionsShown():
		s.Warn("SOLIDWORKS listed no dimensions; it may do so only while Show Feature Dimensions is on")
	}
	return all
}

// GetParameters takes the type to list, or "" for both.
var GetParameters = Op[string, report.Parameters]{Terms{"get_parameters", guard.Free, AnyTarget}, getParameters}

func getParameters(s *Session, only string) (report.Parameters, error) {
	if _, err := s.RequireKind(sldworks.Part, sldworks.Assembly); err != nil {
		return report.Parameters{}, err
	}
	return report.Parameters{
		Parameters: keep(s.targetParameters(), func(p report.Parameter) bool { return only == "" || p.Type == only }),
	}, nil
}

type ParameterSet struct {
	report.Answer
	report.Parameter
	Previous  string   `json:"previous" doc:"the expression before"`
	VolumeMm3 *float64 `json:"volumeMm3" doc:"of a part after the rebuild"`
}

var SetParameter = Op[parameter.Setting, ParameterSet]{Terms{"set_parameter", guard.Modify, OpenTarget}, setParameter}

func setParameter(s *Session, in parameter.Setting) (out ParameterSet, err error) {
	kind, err := s.RequireKind(sldworks.Part, sldworks.Assembly)
	if err := cmp.Or(err, s.RequireIdle()); err != nil {
		return out, err
	}
	d := s.Target
	old, err := parameter.Find(s.targetParameters(), in.Name)
	if err != nil {
		return out, err
	}
	want, err := inUnitOf(old, in.Quantity)
	if err != nil {
		return out, verb.Fail(verb.CodeInvalidArguments, "%s: %w", old.Name, err)
	}
	if err := s.SilenceErrorDialogs(); err != nil {
		return out, err
	}
	faults := d.Faults()
	err = s.Attempt(func() (err error) {
		if out.Parameter, err = assign(d.Doc, old, want.String()); err != nil {
			return err
		}
		if out.Value == nil || !sldworks.Near(*out.Value, want.Amount) {
			return fmt.Errorf("it is still %s after the rebuild", out.Expression)
		}
		return s.CheckFaults(faults)
	})
	if err != nil && !IsConnectionLost(err) {
		hint := "It is back at " + old.Expression + "."
		if now, undone := assign(d.Doc, old, old.Expression); undone != nil || now.Expression != old.Expression {
			hint = "It could NOT be put back to " + old.Expression + "; check it with get_parameters."
		}
		err = verb.Fail(codes.NoEffect, "%s cannot be %s: %s", old.Name, want, err).WithHint(hint)
	}
	out.Previous = old.Expression
	if err == nil && kind == sldworks.Part {
		out.VolumeMm3 = s.volume()
	}
	return out, err
}

// volume is that of a part, or nil: a change stands even if it cannot be measured.
func (s *Session) volume() *float64 {
	var solid VolumeMoment
	if s.App.Try(func() { solid = VolumeMomentOf(s.Target.Doc) }) != nil {
		return nil
	}
	return new(sldworks.RoundSize(solid.Volume))
}

func inUnitOf(p report.Parameter, q script.Quantity) (script.Quantity, error) {
	_, notPlain := script.ParseQuantity(p.Expression)
	switch {
	case p.Driven && notPlain != nil:
		return q, fmt.Errorf("it follows the equation %s; set what that depends on", p.Expression)
	case p.Driven:
		return q, errors.New("it is driven, and cannot be set")
	case p.Unit == nil && q.Unit == script.Unitless && notPlain != nil:
		return q, fmt.Errorf("it is now %s; give a unit with the new value", p.Expression)
	case p.Unit == nil:
		return q, nil
	}
	amount, err := q.In(script.Unit(*p.Unit))
	return script.Quantity{Amount: amount, Unit: script.Unit(*p.Unit)}, err
}

// assign sets a parameter, rebuilds, and reads it back through a fresh handle.
func assign(doc sldworks.Doc, p report.Parameter, expression string) (report.Parameter, error) {
	err := write(doc, p, expression)
	doc.RebuildAll()
	return reread(doc, p), err
}

// write changes the active configuration alone.
func write(doc sldworks.Doc, p report.Parameter, expression string) error {
	if p.Type == report.Dimension {
		q, _ := script.ParseQuantity(expression)
		dimension := doc.Dimension(p.Name)
		_, quantity := dimension.Value()
		return dimension.SetValue(q.Amount, quantity)
	}
	equations := doc.Equations()
	switch i := EquationIndex(equations, p.Name); {
	case i < 0:
		return fmt.Errorf("the variable %s is gone", p.Name)
	case len(doc.ConfigurationNames()) > 1:
		equations.ReplaceHere(i, p.Name, expression)
	default:
		equations.Replace(i, p.Name, expression)
	}
	return nil
}

// reread gives no value for a variable that is gone.
func reread(doc sldworks.Doc, p report.Parameter) report.Parameter {
	if p.Type == report.Dimension {
		return dimensionParameter(doc.Dimension(p.Name))
	}
	equations := doc.Equations()
	if i := EquationIndex(equations, p.Name); i >= 0 {
		return variableAt(equations, i)
	}
	return report.Parameter{Name: p.Name, Expression: "undefined"}
}

func EquationIndex(equations sldworks.Equations, name string) int {
	for i := range equations.Count() {
		if left, _ := equations.At(i); left == name {
			return i
		}
	}
	return -1
}
