package swx

import (
	"encoding/json"
	"math"
	"path/filepath"
	"strings"
	"testing"

	. "deskhand/e2e/harness"
	"deskhand/sldfile"
	sw "deskhand/sldfile/sldtest"
)

// within requires a figure in a reply to be want, give or take a fraction of it.
func within(t *testing.T, what string, got any, want, fraction float64) {
	t.Helper()
	if figure, ok := got.(float64); !ok || math.Abs(figure-want) > fraction*want {
		t.Errorf("%s is %v, want %.6g within %g%%", what, got, want, 100*fraction)
	}
}

// solidPart has exact bodies, and no mesh.
func solidPart(name string, solids ...sw.Solid) *sw.Document {
	return sw.New(name + ".SLDPRT").Holding(solids...)
}

// boxPart has only a display mesh.
func boxPart(name string, x, y, z float64) *sw.Document {
	return sw.New(name + ".SLDPRT").Shaped(sw.Box(x, y, z))
}

func TestMassesMatchThoseThatSOLIDWORKSExported(t *testing.T) {
	u := project(t)
	set := Shared(t, "corpus", "urdf-arms-2012-2019")
	var expected struct {
		Assemblies []struct {
			Top    string
			Masses map[string]float64 `json:"exported_mass_kg"`
		}
	}
	if err := json.Unmarshal(u.Read(filepath.Join(set, "expected.json")), &expected); err != nil {
		t.Fatal(err)
	}
	compared := 0
	for _, assembly := range expected.Assemblies {
		for name, kg := range assembly.Masses {
			if !strings.HasPrefix(name, "Arm_link") { // a sub-assembly
				args := Args{"filePath": filepath.Join(set, assembly.Top), "names": name, "densities": Args{"*": 1000}}
				within(t, name, u.Call("physical_properties", args).Get("properties."+name+".mass_kg"), kg, 0.001)
				compared++
			}
		}
	}
	Equal(t, "parts compared", compared, 10)
}

func TestMassRollsUpAndSaysWhatItLacks(t *testing.T) {
	steel, bare := boxPart("steel", 100, 100, 100).MadeOf("Steel", 8000), boxPart("bare", 100, 100, 100)
	sub := sw.New("sub.SLDASM").Add(sw.Component{Of: steel, At: sw.Turned([3]float64{0, 0, 1}, 90, 0, 0, 0)})
	top := sw.New("top.SLDASM", steel, sw.New("motor.SLDPRT")).Add(
		sw.Component{Of: sub, At: sw.At(0, 0, 100)}, sw.Component{Of: bare}, sw.Component{Of: steel, Envelope: true},
		sw.Component{Of: steel, Suppressed: true})
	u := project(t, steel, bare, sub, top)

	partial := u.Call("physical_properties", Args{"filePath": "top.SLDASM"}).Has("source", "file").
		Has("total.mass_kg", nil).Has("total.massKnown", false).Has("total.center_of_mass", nil).Has("total.volume_cm3", nil).
		Has("properties.bare-1.mass_kg", nil).Has("properties.sub-1.center_of_mass", []float64{-50, 50, 150})
	within(t, "the known mass", partial.Get("total.partialMassKg"), 16, 1e-6)
	Equal(t, "left out", lines(partial, "unchecked", "name", "why"), []string{"motor-1|its file is missing", "bare-1|it has no material"})
	Contains(t, partial.Get("basis").(string), "mesh")

	given := Args{"filePath": "top.SLDASM", "densities": Args{"*": 500, "STEEL": 1000}, "masses": Args{"motor": 3}}
	within(t, "with figures given", u.Call("physical_properties", given).Get("total.mass_kg"), 5.5, 1e-6)
	within(t, "the BOM's", u.Call("bom", given).Get("mass.totalKg"), 5.5, 1e-6)
	bomOf(u, "top.SLDASM", Args{"mass": true}).Has("mass.totalKg", nil).Has("mass.leftOut", []string{"motor", "bare"}).
		Has("parts.2.mass.totalKg", nil)
	Contains(t, u.Run("bom", "top.SLDASM", "--mass", "--format", "csv").Stdout, "steel.SLDPRT,8,16", "bare.SLDPRT,?,?")
	u.Call("physical_properties", Args{"filePath": "top.SLDASM", "masses": Args{"moter": 3}}).Refused("unknown_component", "moter")

	u.Write("swx.toml", []byte("[densities]\nbare = 500\n[masses]\nmotor = 3\nsub = 1\n"))
	within(t, "with the project's figures", u.Call("physical_properties", Args{"filePath": "top.SLDASM"}).Get("total.mass_kg"), 12.5, 1e-6)
}

func TestAStoredWeightThatDisagreesIsPointedOut(t *testing.T) {
	u := project(t, boxPart("hollow", 100, 100, 100).MadeOf("Steel", 8000).With(sw.Properties{"Weight": "1,5 kg"}))
	Contains(t, warnings(u.Call("physical_properties", Args{"filePath": "hollow.SLDPRT"}).Has("total.storedMassKg", 1.5)),
		"8 kg by its shape", "1.5 kg")
}

func TestAMeshThatMayBeWrongGivesNoFigureAndNoAllClear(t *testing.T) {
	stale, other, block := boxPart("stale", 10, 10, 10), boxPart("other", 10, 10, 10), boxPart("block", 10, 10, 10)
	stale.StaleMesh, other.Configurations = true, append(other.Configurations, &sw.Configuration{Name: "Long"})
	u := project(t, stale.MadeOf("Steel", 8000), other, block)
	for why, part := range map[string]sw.Component{"older shape": {Of: stale}, "another configuration": {Of: other, Configuration: "Long"}} {
		part.At = sw.At(50, 0, 0)
		save(u, ".", sw.New("top.SLDASM", block).Add(part))
		alone := Args{"filePath": strings.TrimPrefix(part.Of.Path, sw.Home), "configuration": part.Configuration}
		u.Call("render", alone).Refused("no_mesh", why)
		for _, anyMesh := range []bool{false, true} {
			alone["anyMesh"] = anyMesh
			Contains(t, u.Call("inspect_bodies", alone).Has("bodyCount", nil).Has("bodies", []any{}).Get("unchecked.0.why").(string), why)
			u.Call("physical_properties", alone).Has("total.volume_cm3", nil).Has("total.area_cm2", nil).Has("total.mass_kg", nil)
			top := Args{"filePath": "top.SLDASM", "anyMesh": anyMesh}
			Equal(t, "exit code", u.Call("interference", top).Has("count", nil).ExitCode, 1)
			u.Call("compare", with(top, Args{"otherPath": "top.SLDASM"})).Has("identical", nil)
			u.Call("export", with(top, Args{"format": "stl"})).Has("complete", false)
		}
		Contains(t, warnings(u.Call("render", with(alone, Args{"width": 64})).Has("exact", false)), "may be wrong", why)
	}
	described := u.Run("textconv", "stale.SLDPRT").Stdout
	Contains(t, described, "no shape", "older shape")
	Equal(t, "a volume in textconv", strings.Contains(described, "volume"), false)
}

func insideOut(faces []sldfile.Face) []sldfile.Face {
	for _, face := range faces {
		for i := range face.Positions {
			face.Positions[i][0], face.Normals[i][0] = 0.01-face.Positions[i][0], -face.Normals[i][0]
		}
	}
	return faces
}

func TestWhatIsNoSolidHasNoVolume(t *testing.T) {
	nan := sw.Box(10, 10, 10)
	nan[0].Positions[0][0] = float32(math.NaN())
	flat := []sldfile.Face{{Strips: []int{4}, Positions: [][3]float32{{0, 0, 0}, {0, 0, 0}, {1, 0, 0}, {2, 0, 0}}}}
	solid := boxPart("solid", 10, 10, 10)
	u := project(t, solid)
	for name, faces := range map[string][]sldfile.Face{
		"open": sw.Box(10, 10, 10)[1:], "sheet": sw.Box(10, 10, 10)[:1], "pipe": sw.Tube(10, 0, 10, 24)[1:2],
		"inverted": insideOut(sw.Box(10, 10, 10)), "damaged": nan, "degenerate": flat, "meshless": nil,
	} {
		part := sw.New(name+".SLDPRT").Shaped(faces).MadeOf("Steel", 8000)
		save(u, ".", part, sw.New("top.SLDASM", part, solid))
		u.Call("physical_properties", Args{"filePath": name + ".SLDPRT"}).Has("total.volume_cm3", nil).Has("total.mass_kg", nil)
		clashes := u.Call("interference", Args{"filePath": "top.SLDASM"}).Has("count", nil).Has("countKnown", false).
			Has("unchecked.0.fileName", name+".SLDPRT")
		Equal(t, "exit code", clashes.ExitCode, 1)
		u.Call("clearance", Args{"filePath": "top.SLDASM", "from": name, "to": "solid"}).Has("distanceMm", nil)
		u.Call("export", Args{"filePath": "top.SLDASM", "format": "stl"}).Has("complete", false).Has("omitted.0.fileName", name+".SLDPRT")
		u.Call("render", Args{"filePath": "top.SLDASM", "width": 200}).OK()
		for verb, output := range map[string]string{"export": ".glb", "review": ".html"} {
			u.Call(verb, Args{"filePath": "top.SLDASM", "outputPath": name + output}).OK()
		}
	}
}

func TestBodiesAndCavities(t *testing.T) {
	cavity := insideOut(sw.Prism(4, 6, sw.Loop{{X: 4, Y: 4}, {X: 6, Y: 4}, {X: 6, Y: 6}, {X: 4, Y: 6}}))
	u := project(t, sw.New("part.SLDPRT").
		Shaped(sw.Box(10, 10, 10), cavity, sw.Prism(20, 21, sw.Loop{{X: 0, Y: 0}, {X: 2, Y: 0}, {X: 0, Y: 3}})))
	Equal(t, "bodies", lines(u.Call("inspect_bodies", Args{"filePath": "part.SLDPRT"}), "bodies", "volumeMm3", "sizeMm"),
		[]string{"992|[10 10 10]", "3|[2 3 1]"})
}

func TestAMassThatWasOverriddenInSOLIDWORKSIsUsed(t *testing.T) {
	u := project(t)
	// SOLIDWORKS cached this total in the assembly. Four of its parts have overrides, and it takes one with no material for water.
	const leg, cached = "robot-foot-2017/foot_contact_switch_v1/_lower_leg.SLDASM", 0.04009248
	reply := u.Call("physical_properties", with(corpusFile(t, leg), Args{"densities": Args{"*": 1000}}))
	if kg := reply.OK().Get("total.mass_kg").(float64); math.Abs(kg/cached-1) > 1e-3 {
		t.Errorf("the leg weighs %g kg, and SOLIDWORKS says %g", kg, cached)
	}
	Contains(t, warnings(reply), "foot_sensor_electronics weighs 0.0025 kg, as was set in SOLIDWORKS")

	motor := corpusFile(t, "moveo-2013-ole2/CAD files/Nema 17 Llarg.SLDPRT")
	long := with(motor, Args{"configuration": "Real Colors (curt)"})
	u.Call("physical_properties", long).Has("total.mass_kg", 0.35)
	u.Call("physical_properties", with(long, Args{"masses": Args{"Nema 17 Llarg": 2}})).Has("total.mass_kg", 2)
	if other := u.Call("physical_properties", with(motor, Args{"configuration": "CAD Left"})).OK().Get("total.mass_kg"); other == 0.35 {
		t.Error("another configuration has the override too")
	}
	// An import set this one to its volume of water.
	u.Call("physical_properties", Args{"filePath": Shared(t, "exports", "robot-arm-2024/SolidWorks/Robotis_HN11_I101.SLDPRT")}).
		Has("total.mass_kg", nil)
}
