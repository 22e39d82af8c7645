package swx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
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

func (sw *solidworks) configurationVerbs() []verb.Verb {
	return []verb.Verb{
		sw.listConfigurations(), sw.addConfiguration(), sw.setConfiguration(), sw.activateConfiguration(), sw.deleteConfiguration(),
	}
}

type configurationsOut struct{ report.Configurations }

func pairs(values map[string]string) string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		all = append(all, name+"="+values[name])
	}
	return strings.Join(all, " ")
}

func (out configurationsOut) Print(p *text.Printer) {
	var rows [][]string
	for _, c := range out.Configurations.Configurations {
		if c.Active {
			c.Name += " (active)"
		}
		parameters, suppressed := pairs(c.Parameters), strings.Join(c.Suppressed, " ")
		if c.Parameters == nil {
			parameters, suppressed = text.Unknown, text.Unknown
		}
		rows = append(rows, []string{c.Name, c.PartNumber, parameters, suppressed, pairs(c.Properties)})
	}
	p.Table([]string{"Configuration", "Part number", "Parameters", "Suppressed", "Properties"}, rows)
	if len(out.DesignTable) > 0 {
		p.Line("")
		p.Table(out.DesignTable[0], out.DesignTable[1:])
	}
	printAnswer(p, out.Answer)
}

func (sw *solidworks) listConfigurations() verb.Verb {
	return verb.Def[fileOrLive, configurationsOut]{
		Name: "list_configurations", AppOptional: true, Timeout: client.SlowLimit,
		Summary: "List a document's configurations, with the dimensions, suppressed features and properties that set each apart.",
		Plan:    withEffect[fileOrLive](verb.Read),
		Run: func(ctx context.Context, call *verb.Call, in fileOrLive) (configurationsOut, error) {
			subject := savedArgs{fileOrLive: in}
			listed, err := explained(ctx, sw, call, subject, live.ListConfigurations, live.None{}, (*explain.Document).Configurations)
			return configurationsOut{listed}, err
		},
	}
}

type configurationIn struct {
	Name string `json:"name" alias:"configuration" arg:"required,positional" doc:"the configuration"`
	target
}

type configureIn struct {
	configurationIn
	Parameters map[string]scalar  `json:"parameters" doc:"dimensions and global variables, with their values in this configuration"`
	Suppress   []string           `json:"suppress" doc:"features, mates or top-level components"`
	Unsuppress []string           `json:"unsuppress"`
	Properties map[string]*scalar `json:"properties" doc:"its own custom properties; null deletes one"`
	Activate   bool               `json:"activate" doc:"leave it active; otherwise the active one stays so"`
}

func (in configureIn) args() (args live.ConfigureArgs, err error) {
	args = live.ConfigureArgs{Name: in.Name, Activate: in.Activate, Changes: parameter.Changes{
		Suppress: in.Suppress, Unsuppress: in.Unsuppress, Properties: textValues(in.Properties),
	}}
	for _, name := range slices.Sorted(maps.Keys(in.Parameters)) {
		quantity, err := script.ParseQuantity(string(in.Parameters[name]))
		if err != nil {
			return args, fmt.Errorf("%s: %w", name, err)
		}
		args.Parameters = append(args.Parameters, parameter.Setting{Name: name, Quantity: quantity})
	}
	if _, nameless := in.Properties[""]; nameless {
		err = errors.New("each property needs a name")
	}
	return args, err
}

func (in configureIn) Validate() error {
	_, err := in.args()
	return err
}

type addConfigurationIn struct {
	configureIn
	Parent      string `json:"parent" doc:"derive it from this one; by default it starts as a copy of the active one"`
	Description string `json:"description"`
}

func (in addConfigurationIn) Validate() (err error) {
	if strings.ContainsAny(in.Name, `/@`) || strings.TrimSpace(in.Name) != in.Name || in.Name == "" {
		err = errors.New("a configuration's name cannot hold / or @, or start or end with a space")
	}
	return cmp.Or(err, in.configureIn.Validate())
}

func (sw *solidworks) addConfiguration() verb.Verb {
	return verb.Def[addConfigurationIn, live.Configured]{
		Name: "add_configuration", Timeout: client.SlowLimit,
		Summary: "Add a configuration with its own dimensions, suppressed features and properties.",
		Details: "It is rebuilt and read back, and removed again if anything fails. Its name is its part number. " +
			"make_variants makes separate files from a table.",
		Example: `{"name":"Long","parameters":{"depth@plate":"40 mm"},"properties":{"Description":"Long plate"}}`,
		Plan:    withEffect[addConfigurationIn](verb.Modify),
		Run: relay(sw, live.AddConfiguration, func(in addConfigurationIn) live.ConfigureArgs {
			args, _ := in.args()
			args.Parent, args.Description = in.Parent, in.Description
			return args
		}),
	}
}

func (sw *solidworks) setConfiguration() verb.Verb {
	return verb.Def[configureIn, live.Configured]{
		Name: "set_configuration", Timeout: client.SlowLimit,
		Summary: "Change the dimensions, suppressed features and properties of one configuration: all of them, or none.",
		Example: `{"name":"Long","suppress":["mount"]}`,
		Plan:    withEffect[configureIn](verb.Modify),
		Run:     relay(sw, live.SetConfiguration, func(in configureIn) live.ConfigureArgs { args, _ := in.args(); return args }),
	}
}

func (sw *solidworks) activateConfiguration() verb.Verb {
	return verb.Def[configurationIn, live.Configured]{
		Name: "activate_configuration", Timeout: client.SlowLimit,
		Summary: "Switch a document to another configuration, and rebuild it.",
		Example: `{"name":"Long"}`,
		Plan:    withEffect[configurationIn](verb.Modify),
		Run:     relay(sw, live.ActivateConfiguration, func(in configurationIn) string { return in.Name }),
	}
}

func (sw *solidworks) deleteConfiguration() verb.Verb {
	return verb.Def[configurationIn, configurationsOut]{
		Name: "delete_configuration", Timeout: client.SlowLimit,
		Summary: "Delete a configuration that is not active, and has none derived from it.",
		Example: `{"name":"Long"}`,
		Plan:    withEffect[configurationIn](verb.Modify),
		Run: func(ctx context.Context, call *verb.Call, in configurationIn) (configurationsOut, error) {
			left, err := client.Ask(ctx, sw.Client, call, live.DeleteConfiguration, in.request(), in.Name)
			return configurationsOut{left}, err
		},
	}
}
