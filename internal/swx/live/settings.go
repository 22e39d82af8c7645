package live

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/swx/guard"
	"deskhand/internal/swx/sldworks"
)

// Preferences are the user's settings that swx can read and set.
type Preferences struct {
	InvertScrollZoom     *bool  `json:"invertScrollZoom,omitempty" doc:"reverse the mouse wheel"`
	AskForDimensionValue *bool  `json:"askForDimensionValue,omitempty" doc:"open the Modify box for each new dimension"`
	LoadLightweight      *bool  `json:"loadLightweight,omitempty" doc:"load components lightweight"`
	VerifyOnRebuild      *bool  `json:"verifyOnRebuild,omitempty" doc:"check every face against all others"`
	AutoRecover          *bool  `json:"autoRecover,omitempty" doc:"save auto-recover information"`
	AutoRecoverInterval  *int32 `json:"autoRecoverInterval,omitempty" doc:"minutes between those saves"`
	BackupCopies         *int32 `json:"backupCopies,omitempty" doc:"backups kept of each document"`
	StepProtocol         *int32 `json:"stepProtocol,omitempty" doc:"203 or 214, for STEP exports"`
}

func (p *Preferences) toggles() map[sldworks.Toggle]**bool {
	return map[sldworks.Toggle]**bool{
		sldworks.ReverseWheelZoom: &p.InvertScrollZoom, sldworks.AskForDimensionValue: &p.AskForDimensionValue,
		sldworks.LoadLightweight: &p.LoadLightweight, sldworks.VerifyOnRebuild: &p.VerifyOnRebuild, sldworks.AutoRecover: &p.AutoRecover,
	}
}

func (p *Preferences) numbers() map[sldworks.Number]**int32 {
	return map[sldworks.Number]**int32{
		sldworks.AutoRecoverInterval: &p.AutoRecoverInterval, sldworks.BackupCopies: &p.BackupCopies, sldworks.STEPProtocol: &p.StepProtocol,
	}
}

// Settings lists those that are given.
func (p *Preferences) Settings() (settings []sldworks.Setting) {
	for toggle, on := range p.toggles() {
		if *on != nil && **on {
			settings = append(settings, toggle.On())
		} else if *on != nil {
			settings = append(settings, toggle.Off())
		}
	}
	for number, value := range p.numbers() {
		if *value != nil {
			settings = append(settings, number.Is(**value))
		}
	}
	return settings
}

type CurrentPreferences struct {
	Answer
	Current Preferences  `json:"current"`
	Applied *Preferences `json:"applied,omitempty"`
}

func currentPreferences(s *Session, _ None) (out CurrentPreferences, _ error) {
	for toggle, on := range out.Current.toggles() {
		*on = new(s.App.Setting(toggle.Preference()) == toggle.On())
	}
	for number, value := range out.Current.numbers() {
		*value = new(s.App.Setting(number.Preference()).Value)
	}
	return out, nil
}

var GetPreferences = Op[None, CurrentPreferences]{Terms{"get_preferences", guard.Free, NoTarget}, currentPreferences}

// SetPreferences borrows the settings, and keeps them only if all of them took.
var SetPreferences = Op[Preferences, CurrentPreferences]{Terms{Name: "set_preferences"}, func(s *Session, in Preferences) (CurrentPreferences, error) {
	if err := s.borrowSettings(in.Settings()...); err != nil {
		return CurrentPreferences{}, err
	}
	s.loans.Settings = nil
	out, _ := currentPreferences(s, None{})
	out.Applied = &in
	return out, s.note()
}}

type SetPropertiesArgs struct {
	Configuration string
	Values        map[string]*string // nil deletes
}

type PropertiesSet struct {
	Answer
	Configuration string             `json:"configuration,omitempty"`
	Applied       map[string]*string `json:"applied" doc:"each value as SOLIDWORKS now shows it"`
	Previous      map[string]*string `json:"previous" doc:"null where there was none"`
}

// SetProperties sets all of them or none.
var SetProperties = Op[SetPropertiesArgs, PropertiesSet]{Terms{"set_properties", guard.Modify, OpenTarget}, setProperties}

func setProperties(s *Session, in SetPropertiesArgs) (PropertiesSet, error) {
	out := PropertiesSet{Configuration: in.Configuration, Applied: map[string]*string{}, Previous: map[string]*string{}}
	if err := s.Target.requireConfiguration(in.Configuration); err != nil {
		return out, err
	}
	properties := s.Target.Properties(in.Configuration)
	err := s.Attempt(func() (err error) {
		for _, name := range slices.Sorted(maps.Keys(in.Values)) {
			old, present := properties.Get(name)
			if s.App.Err() != nil {
				return nil
			}
			if out.Previous[name] = nil; present {
				out.Previous[name] = &old.Text
			}
			if out.Applied[name], err = setProperty(properties, name, in.Values[name]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil && !lost(err) {
		for name, old := range out.Previous {
			if undone := s.Attempt(func() error { _, err := setProperty(properties, name, old); return err }); undone != nil {
				s.warn("%s could not be put back: %v", name, undone)
			}
		}
	}
	return out, err
}

// RewriteArgs are the changes to one file.
type RewriteArgs struct {
	Path string
	Sets []SetPropertiesArgs
}

// RewriteProperties sets properties in a file of the user's, and saves it.
var RewriteProperties = Op[RewriteArgs, Answer]{Terms{Name: "rewrite_properties"}, func(s *Session, in RewriteArgs) (_ Answer, err error) {
	if s.Target, err = s.borrow(OpenArgs{Path: in.Path}, false); err != nil {
		return Answer{}, err
	}
	if s.Warnings != nil { //guard:TestBatchPropertiesNeverRepointAnAssembly
		return Answer{}, saveFailed(s.Target, errors.New("that would change its references: "+s.Warnings[0]))
	}
	switch d := s.Target; {
	case d.state.Unsaved && !s.borrowed():
		return Answer{}, verb.Fail(CodeUnsaved, "%s has unsaved changes, which would be saved too", d.Identity.Title).WithHint("Save or close it first.")
	case d.ReadOnly():
		return Answer{}, saveFailed(d, errors.New("it is read-only, or open read-only"))
	}
	if err := cmp.Or(s.requireIdle(), s.Begin(guard.Modify)); err != nil {
		return Answer{}, err
	}
	var undo []SetPropertiesArgs
	err = s.Attempt(func() error {
		for _, set := range in.Sets {
			done, err := setProperties(s, set)
			if err != nil {
				return err
			}
			undo = append(undo, SetPropertiesArgs{set.Configuration, done.Previous})
		}
		return save(s.Target)
	})
	for i := 0; err != nil && i < len(undo); i++ {
		if undone := s.Attempt(func() error { _, err := setProperties(s, undo[i]); return err }); undone != nil {
			s.warn("the open document could not be put back: %v", undone)
		}
	}
	return Answer{}, err
}}

func (d Document) requireConfiguration(name string) error {
	if name != "" && !d.Configuration(name).Exists() {
		return verb.Fail(CodeNoConfiguration, "%s has no configuration %q; it has: %s", d.Identity.Title, name, strings.Join(d.ConfigurationNames(), ", ")).
			WithHint("Name one of those, or none.")
	}
	return nil
}

func setProperty(properties sldworks.Properties, name string, value *string) (shown *string, err error) {
	if value == nil {
		properties.Delete(name)
	} else if err := properties.Set(name, *value); err != nil {
		return nil, verb.Fail(verb.CodeInvalidArguments, "%s: %w", name, err)
	}
	switch now, present := properties.Get(name); {
	case present != (value != nil) || present && now.Text != *value:
		return nil, noEffect("the property %s did not change", name)
	case present:
		return &now.Resolved, nil
	}
	return nil, nil
}

type MacroArgs struct {
	Path, Module, Procedure string
}

// RunMacro always needs the opt-in: a macro has the whole API in reach.
var RunMacro = Op[MacroArgs, Answer]{Terms{Name: "run_macro"}, func(s *Session, in MacroArgs) (Answer, error) {
	if err := s.requireIdle(); err != nil {
		return Answer{}, err
	}
	if err := s.App.RunMacro(in.Path, in.Module, in.Procedure); err != nil {
		return Answer{}, verb.Fail("macro_failed", "%s.%s: %w", in.Module, in.Procedure, err).WithHint("Check the names of the module and the procedure.")
	}
	return Answer{}, nil
}}

type Evaluated struct {
	Answer
	Result any `json:"result" doc:"in the API's own units; an object shows as its interface"`
}

// Eval applies the allowlist itself, so that it holds whatever the server lets through.
var Eval = Op[string, Evaluated]{Terms{"eval", guard.Free, OptionalTarget}, func(s *Session, expression string) (Evaluated, error) {
	chain, err := ParseChain(expression)
	if err == nil && chain.OnDoc && !s.Target.Exists() {
		err = verb.Fail(guard.CodeNoDocument, "$doc needs an open document").WithHint("Call open first.")
	}
	if err != nil {
		return Evaluated{}, err
	}
	return Evaluated{Result: chain.Eval(s.App, s.Target.Doc)}, nil
}}

// ParseChain gives a code to the allowlist's refusal.
func ParseChain(expression string) (sldworks.Chain, error) {
	chain, err := sldworks.ParseChain(expression)
	if err != nil {
		return chain, verb.Fail("eval_not_allowed", "%w", err).WithHint("com_eval only reads. Use a verb, or run_macro, to change anything.")
	}
	return chain, nil
}
