// Package modeller runs a modelling script in SOLIDWORKS. It checks each step by its effect, and undoes the whole script if one fails.
package modeller

import (
	"encoding/json"
	"errors"
	"strings"

	"deskhand/internal/bridge/job"
	"deskhand/internal/bridge/verb"
	"deskhand/internal/cad/report"
	"deskhand/internal/solidworks/codes"
	"deskhand/internal/solidworks/guard"
	"deskhand/internal/solidworks/live"
	"deskhand/internal/solidworks/script"
	"deskhand/internal/solidworks/sldworks"
)

// Modelled is the outcome of a script.
type Modelled struct {
	report.Answer
	DryRun    bool                `json:"dryRun"`
	Steps     []StepResult        `json:"steps"`
	VolumeMm3 *float64            `json:"volumeMm3" doc:"of a part at the end; null in a dry run"`
	Assembly  *report.Arrangement `json:"assembly,omitempty" doc:"of an assembly at the end: its components, its mates, and what can still move"`
}

type StepResult struct {
	Step       int      `json:"step"`
	Op         string   `json:"op"`
	Name       string   `json:"name,omitempty"`
	VolumeMm3  *float64 `json:"volumeMm3" doc:"of the part after this step"`
	Parameters []string `json:"parameters,omitempty" doc:"what set_parameter can now drive"`
	Components []string `json:"components,omitempty" doc:"the instances that it made"`
}

// Stopped is added to the failure of a step.
type Stopped struct {
	FailedStep int          `json:"failedStep"`
	RolledBack bool         `json:"rolledBack"`
	Steps      []StepResult `json:"steps"`
}

func parseScript(source json.RawMessage, scope script.Scope) ([]script.Step, error) {
	steps, err := script.Parse(source, scope)
	if err != nil {
		return nil, verb.Fail(codes.InvalidScript, "%w", err).WithHint("Nothing was done. describe run_script lists every op and its fields.")
	}
	return steps, nil
}

// DryRun checks a script against what a part holds. It needs no SOLIDWORKS.
func DryRun(source json.RawMessage, scope script.Scope) (Modelled, error) {
	steps, err := parseScript(source, scope)
	out := Modelled{DryRun: true}
	for _, step := range steps {
		out.Steps = append(out.Steps, StepResult{Step: step.Number, Op: step.Op, Name: step.Name})
	}
	return out, err
}

// ScriptArgs is a script, and the folder in which its relative paths start.
type ScriptArgs struct {
	Source json.RawMessage
	Dir    string
}

var CheckScript = live.Op[ScriptArgs, Modelled]{
	Terms: live.Terms{Name: "check_script", Access: guard.Free, Target: live.OwnTarget}, Run: checkScript,
}

func checkScript(s *live.Session, in ScriptArgs) (Modelled, error) {
	m := modeller{Session: s}
	if err := m.readNames(in.Dir); err != nil {
		return Modelled{}, err
	}
	return DryRun(in.Source, m.scope)
}

// RunScript works in a new part or assembly if there is no target.
var RunScript = live.Op[ScriptArgs, Modelled]{
	Terms: live.Terms{Name: "run_script", Access: guard.Modify, Target: live.OwnTarget}, Run: runScript,
}

// Operations lists those of this package.
func Operations() []live.Operation { return []live.Operation{RunScript, CheckScript} }

// modeller runs one script in the Target.
type modeller struct {
	*live.Session
	scope   script.Scope
	current script.Step
	planes  []string // front, top and right, by their names in this part
	origin  string
	before  snapshot
	known   map[int32]bool // the features that are accounted for
	solid   live.VolumeMoment
	changes map[string]live.VolumeMoment // what each feature of this script did to the solid
	equated []string                     // what its equations set
	named   []string                     // the parameters of the step under way
	made    []string                     // and its components
	tied    map[string]script.Value      // and the dimensions that it has tied to formulas
	doomed  []doomed                     // what is to be deleted once every step has worked
	deleted bool                         // whether some of that has gone, for good

	aliases  map[string]string        // the instance for each name that the script gave
	sources  map[string]live.Document // the files that it uses, by path
	inserted []string                 // the instances that it has added
	undo     []func()                 // for its changes to those that were there
}

// measure gives nothing for an assembly, whose steps are checked by where its components stand.
func (m *modeller) measure() live.VolumeMoment {
	if m.inAssembly() {
		return live.VolumeMoment{}
	}
	return live.VolumeMomentOf(m.Target.Doc)
}

func (m *modeller) inAssembly() bool { return m.scope.Kind == sldworks.Assembly }

// readNames reads the names in the document. Planes go by their order, since their names are translated.
func (m *modeller) readNames(dir string) (err error) {
	m.scope = script.Scope{Names: map[string]script.Role{}, Variables: map[string]script.Quantity{}, Components: map[string]bool{}, Dir: dir}
	m.before = snapshot{features: map[int32]bool{}}
	m.known, m.changes = map[int32]bool{}, map[string]live.VolumeMoment{}
	if !m.Target.Exists() {
		return nil
	}
	if m.scope.Kind, err = m.RequireKind(sldworks.Part, sldworks.Assembly); err == nil && m.inAssembly() {
		m.before.components, err = m.componentStates()
	}
	if err != nil {
		return err
	}
	for _, c := range m.before.components {
		name := strings.ToLower(c.InstanceName)
		m.scope.Components[name], m.scope.Components[script.Stem(name)] = true, true
	}
	for _, f := range live.Features(m.Target.Doc) {
		name, id, role := f.Name(), f.ID(), script.IsFeature
		switch f.Type() {
		case sldworks.SketchType:
			role = script.IsSketch
			if !strings.HasSuffix(name, script.SketchSuffix) && !strings.HasSuffix(name, script.PathSuffix) {
				m.scope.LatestSketch = name
			}
		case sldworks.PlaneType:
			m.planes = append(m.planes, name)
		case sldworks.OriginType:
			m.origin = name
		}
		m.scope.Names[strings.ToLower(name)], m.before.features[id], m.known[id] = role, true, true
	}
	equations := m.Target.Equations()
	for i := range equations.Count() {
		if name, expression := equations.At(i); !strings.Contains(name, "@") {
			m.scope.Variables[strings.ToLower(name)] = script.Evaluate(expression, m.scope.Variables)
		}
	}
	if len(m.planes) < 3 || m.origin == "" {
		return live.NoEffect("%s does not list three planes and an origin", m.Target.Identity.Title)
	}
	return m.App.Err()
}

func runScript(s *live.Session, in ScriptArgs) (out Modelled, err error) {
	m, fresh := modeller{Session: s}, !s.Target.Exists()
	if fresh {
		steps, err := parseScript(in.Source, script.Scope{Dir: in.Dir})
		if err == nil {
			err = s.Create(live.NewArgs{Kind: script.KindFor(steps)})
		}
		if err != nil {
			return out, err
		}
	}
	err = s.Attempt(func() (err error) { out, err = m.run(in); return err })
	if err != nil && fresh {
		s.CloseAfterwards()
	}
	return out, err
}

func (m *modeller) run(in ScriptArgs) (out Modelled, err error) {
	if err := m.readNames(in.Dir); err != nil {
		return out, err
	}
	steps, err := parseScript(in.Source, m.scope)
	if err == nil {
		err = m.borrowSources(steps)
	}
	if err == nil {
		err = m.prepare()
	}
	if err != nil {
		return out, err
	}
	m.before.volume, m.before.equations = m.solid.Volume, m.Target.Equations().Count()
	faults := m.Target.Faults()
	if err := m.App.Err(); err != nil {
		return out, err
	}
	out.Steps = []StepResult{}
	for i, step := range steps {
		m.Report(job.Progress{Message: step.Op, Done: i, Total: len(steps)})
		if err := m.Attempt(func() error { return m.step(step, faults) }); err != nil {
			return out, m.fail(step.Fail(err), out.Steps)
		}
		if !m.inAssembly() {
			out.VolumeMm3 = new(sldworks.RoundSize(m.solid.Volume))
		}
		out.Steps = append(out.Steps, StepResult{step.Number, step.Op, step.Name, out.VolumeMm3, m.named, m.made})
	}
	for _, d := range m.doomed {
		if err := m.Attempt(func() error { return m.remove(d) }); err != nil {
			return out, m.fail(d.step.Fail(err), out.Steps[:d.step.Number-1])
		}
	}
	if m.inAssembly() {
		if err := m.Attempt(func() (err error) { out.Assembly, err = live.ArrangementOf(m.Target); return err }); err != nil {
			out.Assembly = nil
			m.Warn("the script ran, but the assembly could not be read back: %v", err)
		}
	}
	return out, nil
}

func (m *modeller) prepare() error {
	if err := m.ActivateTarget(); err != nil {
		return err
	}
	if err := m.BorrowSettings(sldworks.AskIfDriven.Off(), sldworks.DrivenByDefault.On()); err != nil {
		return err
	}
	if err := m.SaveSketchOption(); err != nil {
		return err
	}
	m.solid = m.measure()
	return m.SilenceErrorDialogs()
}

var errUserSwitched = errors.New("the user switched to another document")

func (m *modeller) step(step script.Step, faultsBefore []sldworks.Fault) error {
	m.named, m.made, m.tied, m.current = nil, nil, map[string]script.Value{}, step
	for _, action := range step.Actions {
		if !m.IsActive(m.Target) {
			return errUserSwitched
		}
		if err := m.perform(action); err != nil {
			return err
		}
	}
	if err := m.checkTies(); err != nil {
		return err
	}
	return m.CheckFaults(faultsBefore)
}
