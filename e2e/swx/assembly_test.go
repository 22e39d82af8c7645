package swx

import (
	"fmt"
	"math"
	"strings"
	"testing"

	. "deskhand/e2e/harness"
	"deskhand/internal/solidworks/sim"
)

// A drilled plate has a hole of 6 mm at x = 10.
const drilled = `{"op":"hole","name":"bore","face":"+z","at":[10,0],"diameter":6,"through":true}`

func mate(kind, a, aFace, b, bFace string, more ...string) string {
	return fmt.Sprintf(`{"op":"mate","type":%q,"a":{"component":%q,"face":%s},"b":{"component":%q,"face":%s}%s}`,
		kind, a, aFace, b, bFace, strings.Join(more, ""))
}

// standing describes one component of an assembly in a reply.
func standing(reply Reply, name string) string {
	for _, line := range lines(reply, "assembly.components", "name", "positionMm", "rotation", "constraint", "configuration") {
		if rest, found := strings.CutPrefix(line, name+"|"); found {
			return strings.TrimSuffix(rest, "|Default")
		}
	}
	return "absent"
}

type assemblyOperation struct{ step, member, component, want string }

func assemblyOperations() []assemblyOperation {
	return []assemblyOperation{
		{`{"op":"component","file":"base.SLDPRT"}`, "AddComponent5", "base-1", "[0 0 0]|[0 0 0]|fixed"},
		{`{"op":"component","file":"lid.SLDPRT","position":["1 in",2,90],"rotation":[0,0,90]}`, "Transform2", "lid-1",
			"[25.4 2 90]|[0 0 90]|under"},
		{`{"op":"move","component":"lid","rotation":[0,0,0]}`, "Transform2", "lid-1", "[25.4 2 90]|[0 0 0]|under"},
		{`{"op":"fix","components":"lid"}`, "FixComponent", "lid-1", "[25.4 2 90]|[0 0 0]|fixed"},
		{`{"op":"float","components":["lid-1"]}`, "UnfixComponent", "lid-1", "[25.4 2 90]|[0 0 0]|under"},
		{mate("distance", "base", `"+z"`, "lid", `"-z"`, `,"distance":5,"name":"gap"`), "AddMate5", "lid-1", "[25.4 2 25]|[0 0 0]|under"},
		{mate("concentric", "base", `"round"`, "lid", `{"diameter":6}`), "AddMate5", "lid-1", "[0 0 25]|[0 0 0]|under"},
		{mate("parallel", "base", `"+x"`, "lid", `"+y"`, `,"aligned":true`), "AddMate5", "lid-1", "[10 10 25]|[0 0 -90]|full"},
		{`{"op":"replace","component":"lid","file":"cover.SLDPRT"}`, "ReplaceComponents2", "cover-1", "[10 10 25]|[0 0 -90]|full"},
		{`{"op":"linear_pattern","components":"cover","direction":"z","count":3,"spacing":30}`, "CreateFeature", "cover-3",
			"[10 10 85]|[0 0 -90]|full"},
		{`{"op":"circular_pattern","components":"base","axis":"-x","count":2,"angle":90}`, "CreateFeature", "base-2", "[0 0 0]|[-90 0 0]|full"},
		{`{"op":"suppress","components":"cover-1"}`, "SetSuppression2", "cover-1", "null|null|null"},
		{`{"op":"unsuppress","components":"cover-1"}`, "SetSuppression2", "cover-1", "[10 10 25]|[0 0 -90]|full"},
		{`{"op":"component","file":"lid.SLDPRT","position":[200,9,9]}`, "AddComponent5", "lid-1", "[200 9 9]|[0 0 0]|under"},
		{`{"op":"mate","type":"coincident","a":{"plane":"front"},"b":{"component":"lid","plane":"front"}}`, "AddMate5", "lid-1",
			"[200 9 0]|[0 0 0]|under"},
		{`{"op":"mate","type":"width","a":{"component":"base-1","faces":["+y","-y"]},"b":{"component":"lid","faces":["+y","-y"]}}`,
			"CreateMate", "lid-1", "[200 0 0]|[0 0 0]|under"},
		{mate("tangent", "base-1", `"+x"`, "lid", `"round"`), "AddMate5", "lid-1", "[18 0 0]|[0 0 0]|full"},
		{`{"op":"delete","components":"lid"}`, "DeleteSelection2", "lid-1", "absent"},
	}
}

// threePlates leaves them on disk, and an empty assembly open.
func (s *seat) threePlates() {
	s.makePlate("base.SLDPRT", drilled)
	s.Write("lid.SLDPRT", s.Read("base.SLDPRT"))
	s.Write("cover.SLDPRT", s.Read("base.SLDPRT"))
	s.Call("new_document", Args{"type": "assembly"}).OK()
}

// Each operation is first run with a SOLIDWORKS that silently does nothing, and then for real.
func TestEveryAssemblyOperation(t *testing.T) {
	onBoth(t, func(t *testing.T, s *seat) {
		s.threePlates()
		for _, op := range assemblyOperations() {
			troubles := []sim.Trouble{sim.Ignored}
			if s.prefix == nil && (op.member == "AddMate5" || op.member == "CreateMate" || op.member == "CreateFeature") {
				troubles = append(troubles, sim.Inert)
			}
			for _, trouble := range troubles {
				before := s.world().Named("Assem1").Model
				mend := s.always(op.member, trouble)
				s.script(op.step).Refused("step_failed", "step 1").Has("rolledBack", true)
				mend()
				Equal(t, "the assembly after "+op.member+" was "+string(trouble), s.world().Named("Assem1").Model, before, equateEmpty)
			}
			Equal(t, op.step, standing(s.script(op.step), op.component), op.want)
		}
		s.Call("set_parameter", Args{"name": "distance@gap", "expression": 8}).OK()
		tree := s.Call("get_features", nil).Has("ok", true).Has("assembly.unconstrained", []string{})
		Equal(t, "after the gap is driven", standing(tree, "cover-2"), "[10 10 58]|[0 0 -90]|full")
		Equal(t, "mates", lines(tree, "assembly.mates", "name", "type", "components"),
			[]string{"gap|distance|[base-1 cover-1]", "mate_1|concentric|[base-1 cover-1]", "mate_2|parallel|[base-1 cover-1]"})
		s.Call("close_doc", nil).OK()
		Equal(t, "documents left", s.titles(), nil)
	})
}

func TestMatesPutFacesWhereTheySay(t *testing.T) {
	s := simulated(t)
	s.threePlates()
	s.Call("close_doc", nil).OK()
	const pair = `{"op":"component","file":"base.SLDPRT"},{"op":"component","name":"top","file":"base.SLDPRT","position":[0,0,50]}`
	for _, test := range []struct{ mate, want string }{
		{mate("coincident", "base-1", `"+z"`, "top", `"-z"`), "[0 0 20]|[0 0 0]|under"},
		{mate("coincident", "base-1", `"+z"`, "top", `"+z"`), "[0 0 40]|[180 0 0]|under"},
		{mate("coincident", "base-1", `"+z"`, "top", `"+z"`, `,"aligned":true`), "[0 0 0]|[0 0 0]|under"},
		{mate("distance", "top", `"-x"`, "base-1", `"+x"`, `,"distance":"1 cm"`), "[60 0 50]|[0 0 0]|under"},
	} {
		Equal(t, test.mate, standing(s.script(pair, test.mate).Has("volumeMm3", nil).
			Has("assembly.unconstrained", []string{"base-2"}), "base-2"), test.want)
		s.Call("close_doc", nil).OK()
	}
	s.script(pair, mate("coincident", "base-1", `"+z"`, "top", `"-z"`), mate("concentric", "base-1", `"round"`, "top", `"round"`),
		mate("angle", "base-1", `"+y"`, "top", `"+y"`, `,"angle":30,"aligned":true,"name":"swing"`)).Has("assembly.unconstrained", []string{})
	sides := Args{"a": Args{"component": "base-1", "face": "+x"}, "b": Args{"component": "base-2", "face": "+x"}}
	s.Call("measure", sides).Has("angleDeg", 30)
	s.Call("set_parameter", Args{"name": "angle@swing", "expression": "45 deg"}).OK()
	s.Call("measure", sides).Has("angleDeg", 45)
	tree := s.Call("get_features", nil)
	Equal(t, "the mates", lines(tree, "assembly.mates", "type", "expression"), []string{"coincident|null", "concentric|null", "angle|45deg"})
	at := tree.Get("assembly.components.1.positionMm").([]any)
	if fromHole := math.Hypot(at[0].(float64)-10, at[1].(float64)); math.Abs(fromHole-10) > 1e-4 || at[2] != 20.0 {
		t.Errorf("the plate did not swing about its hole: it is at %v", at)
	}
}

func TestARefusedMateLeavesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, s *seat) {
		s.threePlates()
		s.script(`{"op":"component","file":"base.SLDPRT"},{"op":"component","file":"lid.SLDPRT","position":[3,4,50]},`+
			`{"op":"component","file":"cover.SLDPRT","position":[0,99,0]}`,
			mate("coincident", "base", `"+z"`, "lid", `"-z"`)).OK()
		before := s.world().Named("Assem1").Model
		s.script(mate("concentric", "base", `"round"`, "lid", `"round"`), `{"op":"suppress","components":"cover"}`,
			`{"op":"component","file":"lid.SLDPRT"}`,
			mate("distance", "base", `"+z"`, "lid-1", `"-z"`, `,"distance":5`)).Refused("step_failed", "step 4", "conflicts").Has("rolledBack", true)
		Equal(t, "the assembly", s.world().Named("Assem1").Model, before, equateEmpty)
	})
}

func TestBadAssemblyScriptsNameTheStepAndTheCause(t *testing.T) {
	s := simulated(t)
	s.makePlate("holes.SLDPRT", drilled, `{"op":"hole","face":"+z","at":[-10,0],"diameter":6,"through":true}`)
	s.threePlates()
	const two = `{"op":"component","file":"base.SLDPRT"},{"op":"component","file":"holes.SLDPRT"}`
	for step, cause := range map[string]string{
		`{"op":"component","file":"absent.SLDPRT"}`:                          "must be saved",
		`{"op":"component","file":"base.step"}`:                              "must end in",
		`{"op":"extrude","depth":1}`:                                         "needs a document of type part",
		`{"op":"fix","components":"nut"}`:                                    `no component called "nut"`,
		`{"op":"move","component":"base"}`:                                   "needs a position",
		mate("glue", "base", `"+z"`, "holes", `"-z"`):                        "one of coincident",
		mate("concentric", "base", `"+z"`, "holes", `"round"`):               "needs round faces",
		mate("angle", "base", `"+z"`, "holes", `"+z"`):                       `needs "angle"`,
		mate("coincident", "base", `{"at":3}`, "holes", `"-z"`):              `a flat one has a "normal"`,
		mate("coincident", "base", `"+z"`, "holes", `"-z"`, `,"distance":3`): `has no "distance"`,
	} {
		s.script(two, step).Refused("invalid_script", "step 3", cause)
	}
	for step, cause := range map[string]string{
		mate("concentric", "base", `"round"`, "holes",
			`"round"`): `add "near" to choose among ["diameter 6 at [10 0 10]" "diameter 6 at [-10 0 10]"]`,
		mate("concentric", "base", `{"diameter":5}`, "holes",
			`"round"`): "base-1: no round face matches",
		mate("coincident", "base", `"+z"`, "base", `"-z"`):                         "both faces are on base-1",
		`{"op":"component","file":"base.SLDPRT"},{"op":"fix","components":"base"}`: `could be any of ["base-1" "base-2"]`,
		mate("coincident", "base", `"+z"`, "holes", `"-z"`) +
			`,{"op":"move","component":"holes","position":[0,0,0]}`: "took holes-1 back to [0 0 20]",
	} {
		s.script(two, step).Refused("step_failed", cause).Has("rolledBack", true)
	}
	s.script(`{"op":"component","file":"base.SLDPRT","configuration":"Long"}`).Refused("unknown_configuration", "step 1")
	Equal(t, "open documents", s.titles(), []string{"Assem1"})
}

func TestSubassembliesAndReplacing(t *testing.T) {
	s := simulated(t)
	s.threePlates()
	s.script(`{"op":"component","file":"lid.SLDPRT","position":[0,0,7]}`).OK()
	s.Call("save_as", Args{"outputPath": "sub.SLDASM"}).OK()
	s.Call("new_document", Args{"type": "assembly"}).OK()
	s.script(`{"op":"component","file":"base.SLDPRT"},{"op":"component","file":"sub.SLDASM"}`).OK()
	s.script(mate("coincident", "base", `"+z"`, "sub", `"-z"`)).Refused("step_failed", "sub-1/lid-1")
	Equal(t, "the subassembly", standing(s.script(mate("coincident", "base", `"+z"`, "sub/lid", `"-z"`)), "sub-1"), "[0 0 13]|[0 0 0]|under")
	s.script(`{"op":"suppress","components":"sub/lid"}`).Refused("step_failed", "only top-level")

	const replace = `{"op":"replace","component":"base","file":"cover.SLDPRT"}`
	s.script(replace, `{"op":"move","component":"sub","position":[0,0,0]}`).Refused("step_failed", "step 2").Has("rolledBack", true)
	s.Call("get_features", nil).Has("ok", true).Has("assembly.mates.0.components.0", "base-1")
	s.userOpens("base.SLDPRT", (*sim.Doc).Touch)
	before := s.theirs("base.SLDPRT")
	s.script(replace).Refused("step_failed", "could lose the unsaved changes in base.SLDPRT")
	Equal(t, "the user's work", s.theirs("base.SLDPRT"), before)
}

func TestAnAssemblyFollowsItsParts(t *testing.T) {
	s := simulated(t)
	s.script(plate).OK()
	s.Call("save_as", Args{"outputPath": "base.SLDPRT"}).OK()
	s.Call("add_configuration", Args{"name": "Thin", "parameters": Args{"depth@plate": 4}}).OK()
	s.Call("new_document", Args{"type": "assembly"}).OK()
	s.script(`{"op":"component","file":"base.SLDPRT"},{"op":"component","file":"base.SLDPRT"}`,
		mate("coincident", "base-1", `"+z"`, "base-2", `"-z"`)).OK()
	s.Call("set_parameter", Args{"targetDocument": "base", "name": "depth@plate", "expression": 30}).OK()
	s.Call("interference", nil).Has("count", 0) // without a rebuild they would overlap by 10 mm
	thin := s.script(`{"op":"replace","component":"base-1","configuration":"thin"}`)
	Equal(t, "the plates", []string{standing(thin, "base-1"), standing(thin, "base-2")}, []string{
		"[0 0 0]|[0 0 0]|fixed|Thin", "[0 0 4]|[0 0 0]|under",
	})
}
