package swx

import (
	"testing"

	. "deskhand/e2e/harness"
	"deskhand/internal/swx/sim"
)

func TestWorkAfterAnInterruptedCallIsTheUsers(t *testing.T) {
	s := simulated(t)
	s.script(plate).OK()
	s.mishap("EditRebuild3", sim.HostDies, 0)
	s.mishap("StartupProcessCompleted", sim.HostDies, 2) // that is the host which follows at once
	s.Call("set_parameter", Args{"name": "depth@plate", "expression": 5}).Refused("com_host_crashed")
	Equal(t, "mishaps left", len(s.world().Mishaps), 0)

	s.user(func(w *sim.World) { w.Named("Part1").Touch() })
	Contains(t, s.Run("stop-server").Stdout, "stopped") // so that the next request is a probe
	s.Call("close_doc", nil).Refused("not_bridge_document", "changes that swx did not make")
	Equal(t, "documents", s.titles(), []string{"Part1"})
}

func TestARollbackTakesOutOnlyItsOwnEquations(t *testing.T) {
	s := simulated(t)
	s.script(sizable).OK()
	before := s.world().Docs[0].Equations
	s.script(`{"op":"variables","values":{"r":500}}`, `{"op":"fillet","edges":{"length":999},"radius":"r"}`).Refused("step_failed").Has("rolledBack", true)
	Equal(t, "equations", s.world().Docs[0].Equations, before)
}

func TestARollbackSaysWhenTheMaterialStays(t *testing.T) {
	s := simulated(t)
	s.script(plate, `{"op":"material","name":"ABS"}`).OK()
	failing := []string{`{"op":"material","name":"Brass"}`, `{"op":"fillet","edges":{"length":999},"radius":1}`}
	s.script(failing...).Refused("step_failed").Has("rolledBack", true)
	Equal(t, "the material", s.world().Docs[0].Configurations[0].Material, "ABS")

	s.mishap("SetMaterialPropertyName2", sim.Ignored, 2) // after one call for each library
	s.script(failing...).Refused("step_failed", "still Brass").Has("rolledBack", false)
}
