package swx

import (
	"strings"
	"testing"

	. "deskhand/e2e/harness"
)

func TestTheVentilatorsReview(t *testing.T) {
	u := swx.User(t)
	u.Call("review", Args{"filePath": Shared(t, "corpus", packAndGo+"1690-20-8300.SLDASM"), "outputPath": "review.html"}).OK()
	if size := len(u.Read("review.html")); size > 2e6 {
		t.Errorf("the page has %d bytes", size)
	}
	r := read(t, u)
	Contains(t, r.text("incomplete"), "31 instances")
	Equal(t, "good news", r.eval(`document.querySelectorAll("#figures .good").length`), 0.0)
	r.do("fill", Args{"selector": "input[type=search]", "text": "screw"})
	Equal(t, "screws", r.eval(`[...document.querySelectorAll("tbody tr:not([hidden])")]
		.reduce((sum, row) => sum + Number(row.cells[4].textContent), 0)`), 28.0)
}

func TestAPartsCardHasItsHolesAndItsDrawing(t *testing.T) {
	u := swx.User(t)
	plain := Args{"filePath": casing(t, "AMBOVENT-2.SLDASM"), "outputPath": "plain.html", "withoutDrawings": true}
	u.Call("review", plain).OK()
	Equal(t, "a drawing in a page without", strings.Contains(string(u.Read("plain.html")), `"sheets":`), false)
	u.Call("review", Args{"filePath": plain["filePath"], "outputPath": "review.html"}).OK()
	r := read(t, u)
	r.click("tbody tr:nth-child(2)")
	Equal(t, "a part with no drawing", r.eval(`document.querySelector("#card button")`), nil)
	r.click("tbody tr:nth-child(1)")
	Contains(t, r.text("card"), "2 × Ø20 through\n8 × Ø5.2 through", "AMBOVENT-2-1.SLDDRW")
	r.click("#card button")
	r.until(`document.querySelector("#sheets img")?.naturalWidth`)
	Contains(t, r.eval(`decodeURIComponent(document.querySelector("#sheets img").src)`).(string), ">AL5052-H32; t=4<", ">170.00<")
	_, frame := painted(r.Read(r.do("screenshot", Args{"selector": "#sheets"}).Get("fullPath").(string)),
		func(r, g, b int) bool { return r+g+b < 300 })
	within(t, "the proportions of the A3 frame", float64(frame.Dx())/float64(frame.Dy()), 400.0/287, 0.02)
	r.do("press", Args{"key": "Escape"})
	Equal(t, "closed, with the part still chosen", []any{r.eval(`document.getElementById("drawing").open`), r.text("selection")},
		[]any{false, "AMBOVENT-2-1"})
	Equal(t, "requests", r.eval(`performance.getEntriesByType("resource").length`), 0.0)
}

// The arm's authors rebuilt it from three simple parts, and kept the original.
func TestTheReviewOfTwoRealRevisions(t *testing.T) {
	u, arms := swx.User(t), Shared(t, "corpus", "urdf-arms-2012-2019")
	u.Call("review", Args{
		"filePath": arms + "/3_DOF_ARM/3_DOF_ARM.SLDASM", "earlierPath": arms + "/ORIGINAL_3_DOF_ARM/ORIGINAL_3_DOF_ARM.SLDASM",
		"outputPath": "review.html",
	}).OK()
	r := read(t, u)
	r.click("#changes-tab")
	Contains(t, r.text("changes"), "3_DOF_ARM_SEGMENT2 added", "Arm_brace10 removed", "Distance1 is new: distance 10 mm")
	r.pickChange("Arm_base")
	r.click("#fit")
	if earlier, later := r.area(blue), r.area(deepOrange); earlier < 5000 || later > 100 {
		t.Errorf("the removed base has %d blue pixels, and %d orange", earlier, later)
	}
	r.pickChange("3_DOF_ARM_BASE")
	r.click("#fit")
	if earlier, later := r.area(blue), r.area(orange); earlier > 100 || later < 5000 {
		t.Errorf("the new base has %d blue pixels, and %d orange", earlier, later)
	}
}
