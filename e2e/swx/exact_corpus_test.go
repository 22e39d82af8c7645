package swx

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "deskhand/e2e/harness"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/parasolid"
	"deskhand/sldfile"
	"deskhand/sldfile/sldtest"
)

const robotArm = "robot-arm-2024/SolidWorks/"

// These were found by another decoder, and confirmed by OpenCASCADE to 2 parts in 100,000.
func TestRealPartsHaveTheirKnownFigures(t *testing.T) {
	u := project(t)
	const coupler, moveo, foot = "small-parts-2015/Parts-GBD/Shaft Coupler 6.35mm 8mm/", "moveo-2013-ole2/CAD files/",
		"robot-foot-2017/foot_contact_switch_v1/"
	const chrono, casing, arms = "chrono-2023/addin_tester/cad/", "ambovent-2018-2020/Casing/", "urdf-arms-2012-2019/"
	for name, want := range map[string]struct {
		solids, faces int
		volume, area  float64
	}{
		chrono + "Part8.SLDPRT":                                            {2, 2, 8377580.410, 251327.412},
		chrono + "Part2.SLDPRT":                                            {1, 8, 3822013.247, 248013.271},
		moveo + "M5x20.SLDPRT":                                             {1, 21, 703.524, 689.036},
		coupler + "socket set screw cone point_am_local.sldprt":            {1, 12, 31.086, 69.280},
		packAndGo + "1690-20-8323.SLDPRT":                                  {1, 7, 10743.902, 4528.511},
		packAndGo + "Ambu Air Tank.SLDPRT":                                 {1, 11, 2277888.336, 95624.822},
		foot + "fastener_shcs_m3_12.SLDPRT":                                {1, 46, 141.750, 218.000},
		arms + "3_DOF_ARM/3_DOF_ARM_SEGMENT.SLDPRT":                        {1, 9, 132570.721, 54921.972},
		casing + "machine screw nut hex_ai.SLDPRT":                         {1, 18, 139.160, 195.858},
		arms + "TOY_BLOCK/BlockA.SLDPRT":                                   {1, 52, 87809.844, 12763.379},
		moveo + "8mm Bearing.SLDPRT":                                       {12, 120, 1760.658, 2510.211},
		packAndGo + "0.5in Hex 1.125in OD 217-3875 Flanged Bearing.SLDPRT": {1, 21, 3986.170, 2439.648},
		casing + "am-2235a SnowBlower with Hex Shaft.SLDPRT":               {8, 218, 178348.033, 47855.664},
		moveo + "Bearing 5mm.SLDPRT":                                       {1, 124, 707.363, 1056.395},
		coupler + "Shaft Coupler 6.35mm 8mm Body.SLDPRT":                   {1, 21, 6187.475, 5490.415},
		arms + "ORIGINAL_3_DOF_ARM/Arm_brace.SLDPRT":                       {1, 15, 4269.124, 2859.404},
		packAndGo + "1690-20-8391.SLDPRT":                                  {1, 42, 31038.705, 10928.275},
		foot + "lower_leg_structure.SLDPRT":                                {1, 315, 21172.524, 21493.295},
	} {
		var got struct {
			Bodies []struct {
				VolumeMm3, AreaMm2 float64
				FaceCount          int
			}
		}
		u.Call("inspect_bodies", Args{"filePath": Shared(t, "corpus", name)}).Has("exact", true).Has("bodyCount", want.solids).Into(&got)
		volume, area, faces := 0.0, 0.0, 0
		for _, body := range got.Bodies {
			volume, area, faces = volume+body.VolumeMm3, area+body.AreaMm2, faces+body.FaceCount
		}
		Equal(t, name+"'s faces", faces, want.faces)
		within(t, name+"'s volume", volume, want.volume, 2e-5)
		within(t, name+"'s area", area, want.area, 2e-5)
	}
	u.Call("inspect_bodies", Args{"filePath": Shared(t, "corpus", packAndGo+"1690-20-8300 Geometry.SLDPRT")}).Has("bodyCount", 0)
	flat := Args{"filePath": Shared(t, "corpus", casing+"AMBOVENT-2-1.SLDPRT"), "configuration": "DefaultSM-FLAT-PATTERN"}
	u.Call("physical_properties", flat).Has("total.volume_cm3", nil)
	u.Call("export", with(flat, Args{"format": "step", "anyMesh": true})).Refused("no_mesh", "DefaultSM-FLAT-PATTERN is not stored")
}

// The mesh in this file is of a screw 300 times as large.
func TestARealStaleMeshIsNotUsedWhenTheSolidCannotBeRead(t *testing.T) {
	u := project(t)
	file := Must(sldfile.Open(Shared(t, "corpus",
		"small-parts-2015/Parts-GBD/Shaft Coupler 6.35mm 8mm/socket set screw cone point_am_local.sldprt")))
	defer file.Close()
	streams := map[string][]byte{}
	for _, name := range file.Streams() {
		if !strings.HasSuffix(name, "-Partition") {
			streams[name] = Must(file.Stream(name))
		}
	}
	u.Write("screw.SLDPRT", sldtest.Pack(streams))
	reply := u.Call("physical_properties", Args{"filePath": "screw.SLDPRT"}).Has("total.volume_cm3", nil).Has("exact", false)
	Contains(t, reply.Get("unchecked.0.why").(string), "older shape")
}

// Its display mesh has open edges.
func TestARealPartPrintsWatertight(t *testing.T) {
	u := project(t)
	horn := Args{"filePath": Shared(t, "exports", robotArm+"Robotis_HN11_I101.SLDPRT")}
	u.Call("export", with(horn, Args{"outputPath": "horn.stl"})).Has("complete", true).Has("exact", true)
	volume, open := enclosed(facetsOf(u.Read("horn.stl")))
	Equal(t, "open edges", open, 0)
	within(t, "its volume", volume, 1000*totalOf(u.Call("physical_properties", horn)).VolumeCm3, 0.003)
}

func TestVolumesMatchSOLIDWORKSsOwnSTEP(t *testing.T) {
	Long(t)
	u := project(t)
	// Two exports are of slightly other shapes than their parts, and OpenCASCADE finds no solid in three more.
	others := []string{
		"Follower_Base", "Follower_Shoulder_Rotation", "Robotis_FPX330_H101", "Robotis_DYNAMIXEL_XL330_M288_T", "Robotis_DYNAMIXEL_XL430_W250_T",
	}
	var parts, exports []string
	for _, part := range Must(filepath.Glob(filepath.Join(Shared(t, "exports", robotArm), "*.SLDPRT"))) {
		if name := strings.TrimSuffix(filepath.Base(part), ".SLDPRT"); !slices.Contains(others, name) {
			parts, exports = append(parts, part), append(exports, Shared(t, "exports", "robot-arm-2024", "STEP", name+".STEP"))
		}
	}
	Equal(t, "parts compared", len(parts), 7)
	for i, theirs := range openCASCADE(u, "solids", exports...) {
		within(t, parts[i], 1000*totalOf(u.Call("physical_properties", Args{"filePath": parts[i]})).VolumeCm3, theirs.Volume, 5e-5)
	}
}

// realParts lists those in the corpus and the exports, or under the folder that DESKHAND_PARTS names.
func realParts(t *testing.T) (parts []string) {
	roots := []string{Shared(t, "corpus"), Shared(t, "exports")}
	if other := os.Getenv("DESKHAND_PARTS"); other != "" {
		roots = []string{other}
	}
	for _, root := range roots {
		_ = filepath.WalkDir(root+"/", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && sldfile.KindOfName(path) == sldfile.Part && !strings.HasPrefix(entry.Name(), "~$") {
				parts = append(parts, path)
			}
			return err
		})
	}
	return parts
}

// shownVolume is that of a part's display mesh, or 0 unless the mesh is closed and marked as up to date.
func shownVolume(path string) (volume float64) {
	file := Must(sldfile.Open(path))
	defer file.Close()
	active, _ := sldfile.FindConfiguration(Must(file.Configurations()), "")
	faces, _ := file.Mesh()
	if shown, err := mesh.New(faces); err == nil && shown.IsSolid() && file.MeshIsCurrent(active) {
		for _, body := range shown.Bodies {
			volume += body.Volume()
		}
	}
	return volume
}

// storedBodies gives a part's number of solids, and the widest tolerance that it states.
func storedBodies(t *testing.T, path string) (solids int, tolerance float64) {
	file := Must(sldfile.Open(path))
	defer file.Close()
	active, _ := sldfile.FindConfiguration(Must(file.Configurations()), "")
	for _, body := range Must(parasolid.Read(t.Context(), file, active)) {
		if !body.Hidden {
			shape := Must(body.Decode())
			if tolerance = max(tolerance, shape.Tolerance); shape.Solid {
				solids++
			}
		}
	}
	return solids, tolerance
}

func TestOpenCASCADEAgreesOnEveryRealPart(t *testing.T) {
	Long(t)
	u := project(t)
	var parts, exports []string
	var totals []weighed
	unread := 0
	for _, part := range realParts(t) {
		weight := u.Call("physical_properties", Args{"filePath": part, "densities": Args{"*": 1000}})
		if !weight.Success || weight.Get("exact") != true {
			t.Errorf("%s is not read exactly: %s", part, u.Run("inspect-bodies", part).Stderr)
			unread++
			continue
		}
		total, name := totalOf(weight), fmt.Sprint(len(parts))
		if total.VolumeCm3 == 0 {
			continue
		}
		// OpenCASCADE sees only what swx wrote. The display mesh tells whether those were the right bodies. M5x20's is of an older shape.
		if shown := shownVolume(part); shown > 0 && math.Abs(1000*total.VolumeCm3/shown-1) > 0.05 && filepath.Base(part) != "M5x20.SLDPRT" {
			t.Errorf("%s has %g mm³, and its display mesh %g", part, 1000*total.VolumeCm3, shown)
		}
		if total.MassKg == 0 { // its material has no density
			total = totalOf(u.Call("physical_properties", Args{"filePath": part, "masses": Args{filepath.Base(part): 1}}))
		}
		parts, exports, totals = append(parts, part), append(exports, name+".step"), append(totals, total)
		isCurrent := filepath.Base(part) != "1690-20-8312.SLDPRT" // which is older than its master
		u.Call("export", Args{"filePath": part, "outputPath": name + ".step"}).Has("complete", isCurrent)
		u.Call("export", Args{"filePath": part, "outputPath": "part.stl"}).Has("complete", isCurrent)
		volume, open := enclosed(facetsOf(u.Read("part.stl")))
		// No triangle may be more than 0.01 mm from its surface.
		if open > 0 || math.Abs(volume-1000*total.VolumeCm3) > 0.01*100*total.AreaCm2 {
			t.Errorf("the STL of %s has %d open edges, and %g mm³ against %g", part, open, volume, 1000*total.VolumeCm3)
		}
		_ = os.Remove(u.Path("part.stl"))
	}
	valid, agreeing, faces := 0, 0, facesByStepts(u, exports...)
	for i, v := range openCASCADE(u, "solids", exports...) {
		solids, tolerance := storedBodies(t, parts[i])
		volume, center, inertia := v.differences(totals[i])
		isValid, agrees := v.Valid && v.Solids == solids && v.Tolerance <= tolerance+0.01, max(volume, center, inertia/2) < 1e-3
		if isValid {
			valid++
		}
		if agrees {
			agreeing++
		}
		report := t.Logf
		if max(volume, center, inertia/2) > 0.01 || faces[i] < solids {
			report = t.Errorf
		}
		if !isValid || !agrees || faces[i] < solids {
			report("%s: valid %v, %d of %d solids, tolerance %.4f against %.4f; off by %.5f in volume, %.5f in centre, %.5f in inertia",
				parts[i], v.Valid, v.Solids, solids, v.Tolerance, tolerance, volume, center, inertia)
		}
	}
	t.Logf("of %d parts with solids, %d are valid and %d agree within 0.1%%; %d were not read", len(parts), valid, agreeing, unread)
	if len(parts) < 100 || 100*valid < 99*len(parts) || 100*agreeing < 97*len(parts) {
		t.Error("that is too few")
	}
}

func TestRealAssembliesAsSTEP(t *testing.T) {
	Long(t)
	u := project(t)
	arm := Args{"filePath": Shared(t, "exports", robotArm+"Follower_Arm.SLDASM")}
	u.Call("export", with(arm, Args{"outputPath": "arm.step"})).Has("complete", true)
	u.Call("compare", with(arm, Args{"otherPath": "arm.step"})).Has("changes", []any{})
	densities := Args{"*": 1000}
	for _, material := range lines(u.Call("bom", arm), "parts", "partNumber") {
		densities[material] = 1000
	}
	v, total := openCASCADE(u, "solids", "arm.step")[0], totalOf(u.Call("physical_properties", with(arm, Args{"densities": densities})))
	if volume, center, inertia := v.differences(total); !v.Valid || max(volume, center, inertia) > 2e-4 {
		t.Errorf("valid %v; off by %g in volume, %g in centre and %g in inertia", v.Valid, volume, center, inertia)
	}
	for i, size := range total.SizeMm {
		within(t, "its size", size, v.Size[i], 1e-4)
	}
	u.Call("export", Args{"filePath": Shared(t, "corpus", packAndGo+"1690-20-8300.SLDASM"), "outputPath": "ventilator.step"}).
		Has("complete", false)
	Equal(t, "assemblies that stepts reads", len(facesByStepts(u, "arm.step", "ventilator.step")), 2)
}
