package swx

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/host"
	"deskhand/internal/swx/live"
	"deskhand/internal/swx/script"
)

func (sw *solidworks) modellingVerbs() []verb.Verb {
	return []verb.Verb{
		sw.runScript(), sw.getParameters(), sw.setParameter(), sw.addComponent(), sw.propsSet(), sw.rebuildCheck(), sw.getDesignInfo(),
	}
}

const maxScriptBytes = 1 << 20

// scriptSource is left for package script to read, so that its errors can name the step.
type scriptSource json.RawMessage

func (s *scriptSource) UnmarshalJSON(data []byte) error {
	return (*json.RawMessage)(s).UnmarshalJSON(data)
}

func (scriptSource) Schema() *jsonschema.Schema {
	steps := &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{Type: "object"}}
	return &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{"steps": steps}, Required: []string{"steps"}}
}

type runScriptIn struct {
	ScriptPath verb.Path    `json:"scriptPath" arg:"positional" doc:"a file that holds the script"`
	Script     scriptSource `json:"script" doc:"{\"steps\": [...]}, in place of scriptPath"`
	DryRun     bool         `json:"dryRun" doc:"only check the script; needs no SOLIDWORKS"`
	target
}

func (in runScriptIn) Validate() error {
	if (in.Script == nil) == (in.ScriptPath == "") {
		return errors.New("give either script or scriptPath")
	}
	return nil
}

func (in runScriptIn) source() (source []byte, err error) {
	size := int64(len(in.Script))
	if info, err := os.Stat(string(in.ScriptPath)); err == nil {
		size = info.Size()
	}
	if size > maxScriptBytes {
		return nil, verb.Fail(verb.CodeLimitExceeded, "a script holds at most %d bytes", maxScriptBytes).WithHint("Split it; later scripts can use the names of earlier ones.")
	}
	if in.Script != nil {
		return in.Script, nil
	}
	if source, err = os.ReadFile(string(in.ScriptPath)); err != nil {
		return nil, err
	}
	if source, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), source); err != nil {
		return nil, err
	}
	return json.Marshal(string(source)) // as text, in case it is not JSON
}

type runScriptOut struct{ live.Modelled }

func (r runScriptOut) NextStep() string {
	switch {
	case r.DryRun:
		return "Run it without dryRun."
	case r.Assembly != nil:
		return "Check it with interference, look at it with render, and keep it with save_as."
	}
	return "Look at it with render, change it with set_parameter, label it with props_set, and keep it with save_as. The next script extends this part, unless new_document comes first."
}

func (r runScriptOut) Print(p *text.Printer) {
	var rows [][]string
	outcome := "Volume mm³"
	for _, s := range r.Steps {
		result := figure(s.VolumeMm3, 1)
		if r.Assembly != nil {
			outcome, result = "Components", strings.Join(s.Components, " ")
		}
		rows = append(rows, []string{strconv.Itoa(s.Step), s.Op, s.Name, result, strings.Join(s.Parameters, " ")})
	}
	p.Table([]string{"Step", "Op", "Name", outcome, "Parameters"}, rows)
	printArrangement(p, r.Assembly)
	if r.DryRun {
		p.Note("The script is valid. Nothing was run.")
	} else {
		printAnswer(p, r.Answer)
	}
}

// figure prints an unknown as such.
func figure(v *float64, decimals int) string {
	if v == nil {
		return text.Unknown
	}
	return strconv.FormatFloat(*v, 'f', decimals, 64)
}

func printAnswer(p *text.Printer, a live.Answer) {
	p.Note("%s (%s)", a.DocumentName, cmp.Or(a.Basis, a.Source))
	printWarnings(p, a.Warnings)
}

const scriptGuide = `Numbers are millimetres and degrees. A string may carry a unit ("0.5 in") or name a variable ("w", "-w").
Each step has "op" and an optional "name"; a named step's dimensions can be driven afterwards, as in depth@plate.

- variables: values {"w": 50}
- sketch: plane (front is x,y; top is x,-z; right is -z,y) with an optional offset, or face; shapes [...]
  - {"rectangle": {center or corner, width, height}}, {"circle": {center, diameter}}, {"slot": {center, length, width, vertical}}
  - {"polygon": {center, sides, diameter or acrossFlats}}, {"polygon": {points}}
  - {"path": [[0,0], [9,0], {"to": [0,9], "radius": 9, "clockwise": false}, [0,0]]}, which ends where it starts
- extrude: sketch (the latest by default), depth, direction (normal, reverse, both)
- cut: sketch, depth or "through": true, direction
- revolve: sketch, axis (x, y, z), angle (360), cut
- hole: plane or face, at [[u,v], ...], size ("M5 clearance", "M5 tapped") or diameter, depth or through
- fillet: edges, radius. chamfer: edges, distance. shell: thickness, remove [faces]
- linear_pattern: features, direction ("x", "-y"), count, spacing. circular_pattern: features, axis, count, angle (360)
- mirror: features, plane, offset. material: name ("6061 Alloy")
- base_flange (sheet metal): thickness, radius, kFactor; with a closed sketch, or with plane, line [[u,v], ...] and depth
- suppress, unsuppress: features (or mates), or components

A face is "+z" (the outermost facing that way) or {normal, at, near [x,y,z], size (largest, smallest)}. It has the coordinates of the plane parallel to it.
Edges are "all" or {face, parallel, length, diameter, near, count}.

In an assembly, a component is named by its instance ("bolt-2"), by its file if there is one of it ("bolt"), or by its step's name:
- component: file (a saved part or assembly), configuration, position [x,y,z], rotation [x,y,z], fixed (the first one is)
- mate: type (coincident, concentric, parallel, distance, angle), a and b as {component, face}, distance or angle, aligned
  - Faces are in their own part's coordinates. A round one is {diameter, near [x,y,z], axis}. Flat ones face each other unless aligned is true.
- move: component, position, rotation. replace: component, file or configuration. fix, float: components
- linear_pattern and circular_pattern take components in place of features

The whole script is checked first, and a failure undoes it. It works in the document that swx last made, or else in a new one: call new_document before each further part, and before an assembly.`

func (sw *solidworks) runScript() verb.Verb {
	return verb.Def[runScriptIn, runScriptOut]{
		Name: "run_script", Aliases: []string{"run_modeling_script"}, Everyday: true, Timeout: slow,
		Summary: "Build or extend a part or an assembly from a list of steps, each checked by its effect.",
		Details: scriptGuide,
		Example: `{"script":{"steps":[{"op":"sketch","plane":"front","shapes":[{"rectangle":{"width":50,"height":30}}]},` +
			`{"op":"extrude","name":"plate","depth":20},{"op":"hole","face":"+z","at":[[0,0]],"size":"M5 clearance","through":true}]}}`,
		Plan: func(in runScriptIn) verb.Plan {
			switch {
			case !in.DryRun:
				return in.plan(verb.Modify)
			case in.TargetDocument == "" && host.Absence() != nil:
				return verb.Plan{Effect: verb.Read, Needs: verb.Files}
			}
			return in.plan(verb.Read)
		},
		Run: func(ctx context.Context, call *verb.Call, in runScriptIn) (out runScriptOut, err error) {
			source, err := in.source()
			args := live.ScriptArgs{Source: source, Dir: call.Caller.Dir}
			if in.ScriptPath != "" {
				args.Dir = filepath.Dir(string(in.ScriptPath))
			}
			switch {
			case err != nil:
			case call.Plan.Needs == verb.Files:
				out.Modelled, err = live.DryRun(source, script.Scope{Dir: args.Dir})
				out.Source = fromFile
			case in.DryRun:
				out.Modelled, err = ask(ctx, sw, call, live.CheckScript, in.request(), args)
			default:
				out.Modelled, err = ask(ctx, sw, call, live.RunScript, in.request(), args)
			}
			return out, err
		},
	}
}

type getParametersIn struct {
	Type string `json:"type" enum:"user,model,all" doc:"user for global variables, model for dimensions; all by default"`
	openOrFile
}

type getParametersOut struct{ live.Parameters }

func (g getParametersOut) Print(p *text.Printer) {
	var rows [][]string
	for _, parameter := range g.Parameters.Parameters {
		rows = append(rows, []string{parameter.Name, parameter.Type, parameter.Expression, figure(parameter.Value, -1)})
	}
	p.Table([]string{"Name", "Type", "Expression", "Value"}, rows)
	printAnswer(p, g.Answer)
}

func (sw *solidworks) getParameters() verb.Verb {
	return verb.Def[getParametersIn, getParametersOut]{
		Name: "get_parameters", Timeout: slow,
		Summary: "List a document's global variables and dimensions, in millimetres and degrees.",
		Plan:    planned[getParametersIn](verb.Read),
		Run: func(ctx context.Context, call *verb.Call, in getParametersIn) (getParametersOut, error) {
			out, err := ask(ctx, sw, call, live.GetParameters, in.request(), strings.TrimPrefix(in.Type, "all"))
			return getParametersOut{out}, err
		},
	}
}

// scalar is text that may also be given as a JSON number or boolean.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '{' || data[0] == '[' {
		return errors.New("it must be a string or a number")
	}
	if json.Unmarshal(data, (*string)(s)) != nil {
		*s = scalar(data)
	}
	return nil
}

func (scalar) Schema() *jsonschema.Schema { return &jsonschema.Schema{Type: "string"} }

type setParameterIn struct {
	Name       string `json:"name" arg:"required,positional" doc:"a global variable, or a dimension such as depth@plate"`
	Expression scalar `json:"expression" alias:"value" arg:"required,positional" doc:"such as \"25 mm\" or \"0.5 in\"; a bare number is millimetres or degrees"`
	target
}

func (in setParameterIn) Validate() error {
	_, err := script.ParseQuantity(string(in.Expression))
	return err
}

func (sw *solidworks) setParameter() verb.Verb {
	return verb.Def[setParameterIn, live.ParameterSet]{
		Name: "set_parameter", Everyday: true, Timeout: slow,
		Summary: "Change a dimension or a global variable in the active configuration, rebuild, and read it back.",
		Details: "A value that breaks a feature is taken back.",
		Example: `{"name":"depth@plate","expression":"25 mm"}`,
		Plan:    planned[setParameterIn](verb.Modify),
		Run: relay(sw, live.SetParameter, func(in setParameterIn) live.SetParameterArgs {
			quantity, _ := script.ParseQuantity(string(in.Expression))
			return live.SetParameterArgs{Name: in.Name, Quantity: quantity}
		}),
	}
}

type addComponentIn struct {
	FilePath      verb.Path `json:"filePath" alias:"path" arg:"required,positional" doc:"a saved part or assembly"`
	Configuration string    `json:"configuration" doc:"its active one by default"`
	Position      []float64 `json:"position" arg:"commas" doc:"x, y, z of its origin, in mm"`
	Rotation      []float64 `json:"rotation" arg:"commas" doc:"degrees about x, then y, then z"`
	target
}

func (in addComponentIn) Validate() error {
	for name, list := range map[string][]float64{"position": in.Position, "rotation": in.Rotation} {
		if list != nil && len(list) != 3 {
			return fmt.Errorf("%s takes three numbers, not %d", name, len(list))
		}
	}
	return nil
}

func (sw *solidworks) addComponent() verb.Verb {
	return verb.Def[addComponentIn, live.ComponentAdded]{
		Name: "add_component", Timeout: slow,
		Summary: "Place a part or a subassembly in an assembly, at an exact position.",
		Example: `{"filePath":"bracket.SLDPRT","position":[0,0,20]}`,
		Plan:    planned[addComponentIn](verb.Modify),
		Run: relay(sw, live.AddComponent, func(in addComponentIn) live.AddComponentArgs {
			args := live.AddComponentArgs{Source: script.Source{Path: string(in.FilePath), Configuration: in.Configuration}}
			copy(args.Position[:], in.Position)
			copy(args.Rotation[:], in.Rotation)
			return args
		}),
	}
}

type propsSetIn struct {
	Properties    map[string]*scalar `json:"properties" arg:"required" doc:"names and their new values; null deletes one"`
	Configuration string             `json:"configuration" doc:"set that configuration's own, in place of the file's"`
	target
}

func (in propsSetIn) Validate() error {
	if _, nameless := in.Properties[""]; nameless || len(in.Properties) == 0 {
		return errors.New("properties needs at least one entry, and each needs a name")
	}
	return nil
}

func (sw *solidworks) propsSet() verb.Verb {
	return verb.Def[propsSetIn, live.PropertiesSet]{
		Name:    "props_set",
		Summary: "Set or delete custom properties of an open document: all of them, or none.",
		Example: `{"properties":{"Description":"Motor bracket","Revision":"B"}}`,
		Hint:    "The change is in memory until the document is saved.",
		Plan:    planned[propsSetIn](verb.Modify),
		Run: relay(sw, live.SetProperties, func(in propsSetIn) live.SetPropertiesArgs {
			return live.SetPropertiesArgs{Configuration: in.Configuration, Values: textValues(in.Properties)}
		}),
	}
}

func (sw *solidworks) rebuildCheck() verb.Verb {
	return verb.Def[target, live.Rebuilt]{
		Name: "rebuild_check", Timeout: slow,
		Summary: "Rebuild every feature of a document, and list those with errors or warnings.",
		Details: "A rebuild changes the document, so it passes the write gate. An assembly's components are not rebuilt.",
		Plan:    planned[target](verb.Modify),
		Run:     relay(sw, live.RebuildCheck, noArgs[target]),
	}
}

func (sw *solidworks) getDesignInfo() verb.Verb {
	return verb.Def[openOrFile, live.Design]{
		Name: "get_design_info", Timeout: slow,
		Summary: "Describe a document as SOLIDWORKS has it: configurations, material, components, bodies and features.",
		Plan:    planned[openOrFile](verb.Read),
		Run:     relay(sw, live.DesignInfo, noArgs[openOrFile]),
	}
}
