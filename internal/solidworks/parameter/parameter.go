// Package parameter describes a model's dimensions and variables, and changes to them, as plain data.
package parameter

import (
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/report"
	"deskhand/internal/solidworks/script"
)

// Find also looks in the sketch and the plane that a step made for itself.
func Find(all []report.Parameter, name string) (report.Parameter, error) {
	var names []string
	for _, suffix := range []string{"", script.SketchSuffix, script.PlaneSuffix} {
		names = names[:0]
		for _, p := range all {
			names = append(names, p.Name)
			if strings.EqualFold(p.Name, name+suffix) {
				return p, nil
			}
		}
	}
	hint := "get_parameters lists them. A component's dimensions are set in its own document."
	if nearest := verb.Nearest(name, names); nearest != "" {
		hint = "Did you mean " + nearest + "? " + hint
	}
	return report.Parameter{}, verb.Fail(verb.CodeNotFound, "the document has no parameter %q", name).WithHint(hint)
}

// Setting gives one parameter a value.
type Setting struct {
	Name     string
	Quantity script.Quantity
}

// Changes are made to one configuration.
type Changes struct {
	Parameters           []Setting
	Suppress, Unsuppress []string
	Properties           map[string]*string
}

// Changeable is all that Changes can name in one model.
type Changeable struct {
	// Units are the model's own unit of length.
	Units                    string
	Parameters               []report.Parameter
	Properties, Suppressible []string
}
