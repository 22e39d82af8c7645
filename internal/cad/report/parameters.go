package report

type Parameters struct {
	Answer
	Parameters []Parameter `json:"parameters"`
}

// Parameter is a dimension or a global variable.
type Parameter struct {
	Name       string   `json:"name"`
	Type       string   `json:"type" enum:"user,model" doc:"user for a global variable, model for a dimension"`
	Expression string   `json:"expression"`
	Value      *float64 `json:"value" doc:"null if its equation cannot be evaluated"`
	Unit       *string  `json:"unit" doc:"mm, deg, or empty for a count; null if the equation does not say"`
	Driven     bool     `json:"driven,omitempty" doc:"it only measures, or follows an equation"`
	Rounded    bool     `json:"rounded,omitempty" doc:"from a file: the value has only the digits that SOLIDWORKS displayed"`
}

// The types of a Parameter, as the Fusion bridge names them.
const (
	Variable  = "user"
	Dimension = "model"
)
