package swx

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"deskhand/internal/bridge/text"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/report"
	"deskhand/internal/solidworks/client"
	"deskhand/internal/solidworks/live"
	"deskhand/internal/solidworks/parameter"
	"deskhand/internal/solidworks/script"
	"deskhand/internal/swx/explain"
)

func (sw *solidworks) modellingVerbs() []verb.Verb {
	return []verb.Verb{sw.getParameters(), sw.setParameter(), sw.addComponent(), sw.propsSet(), sw.rebuildCheck(), sw.getDesignInfo()}
}

type getParametersIn struct {
	Type string `json:"type" enum:"user,model,all" doc:"user for global variables, model for dimensions; all by default"`
	savedArgs
}

type getParametersOut struct{ report.Parameters }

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
		Name: "get_parameters", AppOptional: true, Timeout: client.SlowLimit,
		Summary: "List the global variables, equations and dimensions of a document, saved or open, in millimetres and degrees.",
		Plan:    withEffect[getParametersIn](verb.Read),
		Run: func(ctx context.Context, call *verb.Call, in getParametersIn) (getParametersOut, error) {
			only := strings.TrimPrefix(in.Type, "all")
			out, err := explained(ctx, sw, call, in.savedArgs, live.GetParameters, only, func(d *explain.Document) (report.Parameters, error) {
				return d.Parameters(only)
			})
			return getParametersOut{out}, err
		},
	}
}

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
		Name: "set_parameter", Everyday: true, Timeout: client.SlowLimit,
		Summary: "Change a dimension or a global variable in the active configuration, rebuild, and read it back.",
		Details: "A value that breaks a feature is taken back.",
		Example: `{"name":"depth@plate","expression":"25 mm"}`,
		Plan:    withEffect[setParameterIn](verb.Modify),
		Run: relay(sw, live.SetParameter, func(in setParameterIn) parameter.Setting {
			quantity, _ := script.ParseQuantity(string(in.Expression))
			return parameter.Setting{Name: in.Name, Quantity: quantity}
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
		Name: "add_component", Timeout: client.SlowLimit,
		Summary: "Place a part or a subassembly in an assembly, at an exact position.",
		Example: `{"filePath":"bracket.SLDPRT","position":[0,0,20]}`,
		Plan:    withEffect[addComponentIn](verb.Modify),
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
		Plan:    withEffect[propsSetIn](verb.Modify),
		Run: relay(sw, live.SetProperties, func(in propsSetIn) live.SetPropertiesArgs {
			return live.SetPropertiesArgs{Configuration: in.Configuration, Values: textValues(in.Properties)}
		}),
	}
}

func (sw *solidworks) rebuildCheck() verb.Verb {
	return verb.Def[target, live.Rebuilt]{
		Name: "rebuild_check", Timeout: client.SlowLimit,
		Summary: "Rebuild every feature of a document, and list those with errors or warnings.",
		Details: "A rebuild changes the document, so it passes the write gate. An assembly's components are not rebuilt.",
		Plan:    withEffect[target](verb.Modify),
		Run:     relay(sw, live.RebuildCheck, noArgs[target]),
	}
}

func (sw *solidworks) getDesignInfo() verb.Verb {
	return verb.Def[savedArgs, report.Design]{
		Name: "get_design_info", AppOptional: true, Timeout: client.SlowLimit,
		Summary: "Describe a document, saved or open: configurations, material, components, bodies and features.",
		Plan:    withEffect[savedArgs](verb.Read),
		Run: func(ctx context.Context, call *verb.Call, in savedArgs) (report.Design, error) {
			return explained(ctx, sw, call, in, live.DesignInfo, live.None{}, func(d *explain.Document) (report.Design, error) {
				return d.Design(ctx)
			})
		},
	}
}
