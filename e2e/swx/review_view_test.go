package swx

import (
	"fmt"
	"image"
	"testing"

	. "deskhand/e2e/harness"
	sw "deskhand/sldfile/sldtest"
)

func (r reader) bounds(keep func(r, g, b int) bool) image.Rectangle {
	_, bounds := painted(r.view(), keep)
	return bounds
}

// deepOrange is a chosen part's, and never that of the words that lie over the view.
func deepOrange(r, _, b int) bool { return r > 205 && r-b > 170 && b > 20 }

func (r reader) wheel(at image.Point, turns, down int) {
	top := r.eval(`document.getElementById("view").getBoundingClientRect().top`).(float64)
	for range turns {
		r.do("input_dispatch", Args{"type": "mouseWheel", "x": at.X, "y": top + float64(at.Y), "deltaY": down})
	}
}

func TestTheReviewsCamera(t *testing.T) {
	bar, cube := solidPart("bar", sw.Block(100, 10, 40)), block("cube", 10)
	u := project(t, bar, cube, sw.New("top.SLDASM", bar).Add(sw.Component{Of: cube, At: sw.At(70, 30, 0)}))
	u.Call("review", Args{"filePath": "top.SLDASM", "outputPath": "review.html"}).OK()
	r := read(t, u)
	width := func() float64 { return float64(r.bounds(deepOrange).Dx()) }

	opening := r.view()
	r.do("select", Args{"selector": "#views", "value": "Bottom"})
	r.click("#reset")
	Equal(t, "Reset gives the opening view", string(r.view()) == string(opening), true)

	r.do("select", Args{"selector": "#views", "value": "Front"})
	r.click("tbody tr:nth-child(2)")
	small := r.bounds(deepOrange)
	r.wheel(small.Min, 2, -180)
	zoomed := r.bounds(deepOrange)
	within(t, "zoomed in", float64(zoomed.Dx()), 1.82*float64(small.Dx()), 0.06) // e to the 0.6
	if moved := zoomed.Min.Sub(small.Min); max(moved.X, -moved.X, moved.Y, -moved.Y) > 2 {
		t.Errorf("the corner under the pointer moved by %v", moved)
	}
	r.eval(`document.getElementById("explode").focus()`)
	r.do("press", Args{"key": "ArrowRight"})
	within(t, "the cube, a little exploded", width(), float64(zoomed.Dx()), 0.04)

	r.click("#fit")
	side := r.eval(`Math.min(document.getElementById("view").clientWidth, document.getElementById("view").clientHeight)`).(float64)
	within(t, "fitted to the selection", width(), side/1.2, 0.02)
	r.do("emulate", Args{"viewport": Args{"width": 820, "height": 900}})
	within(t, "whole in a narrow window", width(), 409/1.2, 0.02)

	r.click("tbody tr:nth-child(1)")
	r.click("#fit")
	within(t, "the bar lying", width()/float64(r.bounds(deepOrange).Dy()), 10, 0.1)
	r.click("#stand-up")
	within(t, "the bar with Z up", float64(r.bounds(deepOrange).Dy())/width(), 4, 0.05)

	const farOut = `for (let i = 0; i < 99; i++) document.getElementById("view").dispatchEvent(new KeyboardEvent("keydown", {key: "-"}))`
	r.eval(farOut)
	if tall := r.bounds(orange).Dy(); tall < 10 {
		t.Errorf("zoomed right out, the bar is %d pixels tall", tall)
	}
}

func TestPickingAndSteppingInTheReview(t *testing.T) {
	shell, pin, top := solidPart("shell", sw.Block(100, 40, 40)), block("pin", 10), sw.New("top.SLDASM")
	documents := []*sw.Document{shell, pin, top}
	for i := range 30 {
		top.Add(sw.Component{Of: sw.New(fmt.Sprint("lost", i, ".SLDPRT"))})
	}
	top.Add(sw.Component{Of: pin, At: sw.At(45, 15, 15)}, sw.Component{Of: pin, At: sw.At(80, 15, 15)}, sw.Component{Of: shell})
	for i := range 30 {
		top.Add(sw.Component{Of: sw.New(fmt.Sprint("gone", i, ".SLDPRT"))})
	}
	u := project(t, documents...)
	u.Call("review", Args{"filePath": "top.SLDASM", "outputPath": "review.html"}).OK()
	r := read(t, u)
	r.do("select", Args{"selector": "#views", "value": "Front"})

	r.eval(`document.getElementById("parts").scrollTop = 1e6`)
	r.pick(-0.3, 0)
	Equal(t, "what is drawn at the top of the picked row", r.eval(`(row => {
		const {left, top} = row.getBoundingClientRect();
		return document.elementFromPoint(left + 50, top + 3).closest("tr").querySelector("b")?.textContent;
	})(document.querySelector("[aria-current=true]"))`), "shell")

	r.do("fill", Args{"selector": "input[type=search]", "text": "no such"})
	Contains(t, r.eval(`document.getElementById("parts").innerText`).(string), "No part matches")
	r.do("fill", Args{"selector": "input[type=search]", "text": "pin"})
	r.click("tbody tr:not([hidden])")
	r.pick(0, 0)
	Equal(t, "a buried part that is lit, and the search", []any{r.text("selection"), r.eval(`document.querySelector("[type=search]").value`)},
		[]any{"pin-1", "pin"})

	r.do("fill", Args{"selector": "input[type=search]", "text": ""})
	r.eval(`document.querySelector("th:last-child button").focus()`)
	r.do("press", Args{"key": "Tab"})
	Equal(t, "the first stop after the headings", r.eval(`document.activeElement.localName`), "tr")
	r.do("press", Args{"key": "Tab"})
	Equal(t, "the next is out of the list", r.eval(`document.activeElement.closest("table")`), nil)

	r.click("#clashes-tab")
	Contains(t, r.text("clashes"), "At most 10 mm deep", "2 × 1,000 mm³")
	var views []any
	for _, place := range []string{"1 of 2", "2 of 2"} {
		r.click("#clashes .pickable")
		Contains(t, r.text("selection"), place)
		views = append(views, string(r.view()))
	}
	Equal(t, "the two places look alike", views[0] == views[1], false)
	r.click("#findings-tab")
	Contains(t, r.text("findings"), "Each of 2 files")
}
