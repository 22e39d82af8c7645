package swx

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "deskhand/e2e/harness"
	sw "deskhand/sldfile/sldtest"
)

const markup = `</script><img src=x onerror="document.title='run'">`

func reviewed(t *testing.T) *User {
	slab := boxPart("slab", 40, 20, 10).MadeOf("Steel", 8000).
		With(sw.Properties{"Description": markup, "Origin": `see C:\Users\author\Desk top\slab.SLDPRT then fit L\R side`, "Price": "secret"})
	post, twice := boxPart("post", 5, 30, 5), at(`\\nas\author\twice.SLDPRT`)
	u := project(t)
	save(u, "old", slab, sw.New("top.SLDASM", slab))
	save(u, "new", slab, post, sw.New("top.SLDASM", slab, twice, sw.New("lost.SLDPRT")).Add(sw.Component{Of: post, At: sw.At(30, 15, 2)}))
	save(u, "new/a", twice)
	save(u, "new/b", twice.With(sw.Properties{"Revision": "B"}))
	u.Call("review", Args{"filePath": "new/top.SLDASM", "outputPath": "review.html", "earlierPath": "old/top.SLDASM", "columns": "Origin"}).
		Has("clashesFound", 1)
	return u
}

func TestTheReviewHoldsNoLocalPath(t *testing.T) {
	u := reviewed(t)
	page := string(u.Read("review.html"))
	Contains(t, page, "twice.SLDPRT is ambiguous", `"values":["see slab.SLDPRT then fit L\\R side"]`)
	for _, private := range []string{u.Dir, "author", "Projects", "secret"} {
		if strings.Contains(page, private) {
			t.Errorf("the page holds %q", private)
		}
	}
}

func TestTheReviewTakesColumnsAsTheBOMDoes(t *testing.T) {
	u := project(t, boxPart("slab", 40, 20, 10).With(sw.Properties{"Finish": "anodised", "Supplier": "Acme"}))
	page := func(columns string) string {
		return string(u.Read(u.Call("review", Args{"filePath": "slab.SLDPRT", "columns": columns}).OK().Get("outputPath").(string)))
	}
	Contains(t, page("*"), `"columns":["Finish","Supplier"]`, `"values":["anodised","Acme"]`)
	Contains(t, page("Finnish"), `did you mean \"Finish\"`)
}

// reader has a review page open in Chromium, 1000 by 600.
type reader struct {
	*User
	address string
}

func read(t testing.TB, u *User) reader {
	Tool(t, "chromium")
	r := reader{pupProgram(t).User(t, "DISPLAY=", "WAYLAND_DISPLAY="), (&url.URL{Scheme: "file", Path: u.Path("review.html")}).String()}
	t.Cleanup(func() { r.Call("close_window", nil) })
	r.do("open_window", Args{"url": "about:blank"})
	r.do("emulate", Args{"viewport": Args{"width": 1000, "height": 600}})
	r.do("navigate", Args{"url": r.address})
	r.until(`document.querySelector(".moving")`)
	return r
}

func (r reader) do(verb string, args Args) Reply {
	r.T.Helper()
	return r.Call(verb, with(args, Args{"timeoutMs": 50_000})).OK()
}

func (r reader) eval(expression string) any {
	r.T.Helper()
	return r.do("eval", Args{"expression": expression}).Get("result")
}

func (r reader) until(expression string) {
	r.T.Helper()
	Await(r.T, expression, func() bool { return r.eval("Boolean("+expression+")") == true })
}

func (r reader) click(selector string) { r.do("click", Args{"selector": selector}) }

func (r reader) text(id string) string {
	return r.eval(`document.getElementById("` + id + `").textContent`).(string)
}

func (r reader) view() []byte {
	r.until(`document.getElementById("view").ariaBusy === "false"`)
	return r.Read(r.do("screenshot", Args{"selector": "#view"}).Get("fullPath").(string))
}

func (r reader) area(keep func(r, g, b int) bool) int {
	count, _ := painted(r.view(), keep)
	return count
}

// pick clicks at a place in the view, given as shares of its shorter side from its middle.
func (r reader) pick(right, down float64) {
	box := r.eval(`document.getElementById("view").getBoundingClientRect().toJSON()`).(map[string]any)
	width, height := box["width"].(float64), box["height"].(float64)
	r.do("input_dispatch", Args{
		"type": "click", "x": width/2 + right*min(width, height), "y": box["top"].(float64) + height/2 + down*min(width, height),
	})
}

func (r reader) pickChange(words string) {
	r.eval(`[...document.querySelectorAll("#changes .pickable")].find(line => line.textContent.includes("` + words + `")).click()`)
}

func blue(r, g, b int) bool { return b > r+40 && b > g+20 }

func TestMeasuringCuttingAndHidingInTheReview(t *testing.T) {
	plate := sw.New("plate.SLDPRT").Holding(sw.Rod(40, 10, 8)).MadeOf("Steel", 8000)
	u := project(t, plate, sw.New("top.SLDASM", plate).Add(sw.Component{Of: plate, At: sw.At(0, 0, -20)}))
	u.Call("review", Args{"filePath": "top.SLDASM", "outputPath": "review.html"}).OK()
	r := read(t, u)
	r.click("tbody tr")
	Contains(t, r.text("card"), "1 × Ø10 through", "Mass of one75.4 g", "Mass of all151 g", "40 × 40 × 8 mm")
	r.click("#reset")
	r.do("select", Args{"selector": "#views", "value": "Right"})
	r.click("#measure")
	r.pick(-0.2, 0)
	Equal(t, "a round face", r.text("selection"), "Shaft of ⌀40 mm, 8 mm long.")

	r.click("#reset")
	r.do("select", Args{"selector": "#views", "value": "Front"})
	r.pick(0.25, 0)
	Equal(t, "the nearer part", r.text("selection"), "plate-1")
	r.click("#hide")
	r.pick(0.25, 0)
	Equal(t, "the part behind it", r.text("selection"), "plate-2")
	r.until(`location.hash.includes("parts=1&hidden=0")`)
	address := r.eval("location.href")
	r.do("navigate", Args{"url": "about:blank"})
	r.do("navigate", Args{"url": address})
	r.until(`document.getElementById("selection").textContent === "plate-2"`)

	r.click("#show-all")
	r.click("#measure")
	r.pick(0.25, 0)
	r.do("select", Args{"selector": "#views", "value": "Back"})
	r.pick(0.25, 0)
	Equal(t, "two faces", r.text("selection"), "28 mm between the faces.")

	r.click("#reset")
	r.do("select", Args{"selector": "#views", "value": "Right"})
	r.do("select", Args{"selector": "#section", "value": "0,1"})
	// The cut shows 4 rectangles of 15 x 8 mm, in a view of 48 mm.
	side := r.eval(`Math.min(document.getElementById("view").clientWidth, document.getElementById("view").clientHeight)`).(float64)
	within(t, "the caps", float64(r.area(func(r, g, b int) bool { return r == 101 && g == 113 && b == 125 })), 480*side*side/48/48, 0.05)
}

func TestTheReviewInChromium(t *testing.T) {
	r := read(t, reviewed(t))
	do, eval, view, area := r.do, r.eval, r.view, r.area
	selection := func() any { return r.text("selection") }
	const lines = `[...document.querySelectorAll("tbody tr:not([hidden]) b")].map(b => b.textContent).join()`

	Equal(t, "the description", eval(`document.querySelector("tbody small").textContent`), any(markup))
	Contains(t, eval(`document.body.textContent`).(string), "over 64 g", "1 or more", "Changes since top.SLDASM",
		"Missing files1", "Incomplete: 2 instances cannot be shown")

	plain := area(orange)
	do("click", Args{"selector": "tbody tr:nth-child(1)"})
	slab := area(orange)
	do("press", Args{"key": "ArrowUp"})
	do("press", Args{"key": "Escape"})
	for range 3 {
		do("press", Args{"key": "ArrowDown"})
	}
	do("press", Args{"key": "Enter"})
	post := area(orange)
	Equal(t, "chosen by keyboard", selection(), "post")
	if post < plain+1000 || slab < 2*post {
		t.Errorf("orange pixels: %d at first, %d for the slab, %d for the post", plain, slab, post)
	}
	do("click", Args{"label": "Isolate"})
	if area(orange) < post*3/2 {
		t.Error("isolating the post did not fill the view with it")
	}
	do("press", Args{"key": "Escape"})
	r.until(`document.getElementById("isolate").ariaPressed === "false"`)

	r.pick(-0.1, 0.15)
	Equal(t, "picked in the view", []any{
		selection(), eval(`document.querySelector("[aria-current=true] b").textContent`),
	}, []any{"slab-1", "slab"})
	for _, move := range []Args{{"selector": "#view", "key": "ArrowLeft"}, {"selector": "#explode", "key": "End"}} {
		before := view()
		do("press", move)
		if string(view()) == string(before) {
			t.Errorf("%v changed nothing", move)
		}
	}

	do("click", Args{"selector": "th:nth-child(3) button"})
	Equal(t, "sorted", eval(lines), "lost,post,slab,twice")
	do("fill", Args{"selector": "input[type=search]", "text": "STEEL"})
	Equal(t, "searched", eval(lines), "slab")
	do("fill", Args{"selector": "input[type=search]", "text": "post.sldprt default"})
	Equal(t, "searched by file and configuration", eval(lines), "post")
	do("click", Args{"selector": "#clashes-tab"})
	do("click", Args{"selector": "#clashes .pickable"})
	if area(func(r, g, b int) bool { return r > g+50 && r > b+50 && g-b < 12 }) < 200 {
		t.Error("the clash is not shown in place")
	}

	do("emulate", Args{"viewport": Args{"width": 375, "height": 700}})
	do("click", Args{"selector": "#parts-tab"})
	Equal(t, "fits a phone",
		eval(`document.documentElement.scrollWidth <= innerWidth && [...document.querySelectorAll("th")].every(th => th.offsetWidth)`), true)
	r.eval(`(lose => { lose.loseContext(); window.lose = lose ` +
		`})(document.getElementById("view").getContext("webgl2").getExtension("WEBGL_lose_context"))`)
	r.until(`document.getElementById("still").offsetWidth`)
	r.eval(`lose.restoreContext()`)
	r.until(`document.querySelector(".moving")`)
	Equal(t, "title", eval(`document.title`), "top: design review")
	Equal(t, "requests", eval(`performance.getEntriesByType("resource").length`), 0.0)
	if console := string(do("console", Args{}).Raw) + string(do("errors", Args{}).Raw); strings.Contains(console, `"level": "error"`) {
		t.Errorf("the console has errors: %s", console)
	}
}

func TestAxeFindsNoSeriousFaultInTheReview(t *testing.T) {
	axe, err := os.ReadFile(filepath.Join(NodeModules(), "axe-core", "axe.min.js"))
	if err != nil {
		Lacks(t, "axe-core")
	}
	u := reviewed(t)
	r := read(t, u)
	// Too long for a command line.
	r.With("PUP_FOLDERS="+u.Dir).MCP().Call("eval", Args{"sessionId": "default", "expression": string(axe) + ";0", "timeoutMs": 50_000}).OK()
	for _, scheme := range []string{"light", "dark"} {
		r.do("emulate", Args{"colorScheme": scheme})
		Equal(t, "faults in "+scheme, r.eval(`(async () => {
			const faults = [];
			for (const tab of document.querySelectorAll("[role=tab]")) {
				tab.click();
				document.querySelector("[role=tabpanel]:not([hidden]) .pickable")?.click();
				const serious = (await axe.run()).violations.filter((v) => ["serious", "critical"].includes(v.impact));
				faults.push(...serious.map((v) => v.id + " " + v.nodes[0].target));
			}
			return faults.join("; ");
		})()`), "")
	}
}

func TestChangesTreeAndPrintInTheReview(t *testing.T) {
	kept, gone := block("kept", 10), block("gone", 30)
	arm := sw.New("arm.SLDASM", kept)
	u := project(t)
	save(u, "old", kept, gone, arm, sw.New("top.SLDASM", arm).Add(
		sw.Component{Of: gone, At: sw.At(0, 20, 0)}, sw.Component{Of: kept, At: sw.At(40, 0, 0)}, sw.Component{Of: kept, At: sw.At(60, 0, 0)}))
	top := sw.New("top.SLDASM", arm).Add(sw.Component{Of: kept, At: sw.At(40, 0, 0)}, sw.Component{Of: kept, At: sw.At(60, 20, 0)})
	for i := range 60 {
		top.Add(sw.Component{Of: sw.New(fmt.Sprint("lost", i, ".SLDPRT"))})
	}
	save(u, "new", kept, arm, top)
	u.Call("review", Args{
		"filePath": "new/top.SLDASM", "earlierPath": "old/top.SLDASM", "outputPath": "review.html", "masses": Args{"arm": 0.5},
	}).OK()
	r := read(t, u)
	Contains(t, r.text("mass"), "1 × arm mass was given500 g", "no mass is known for 62 instances")
	r.pickChange("1 removed")
	if drawn := r.area(blue); drawn < 2000 {
		t.Errorf("the removed part has %d blue pixels", drawn)
	}
	r.pickChange("moved by 20 mm")
	r.until(`/parts=2,\d+&/.test(location.hash)`) // and not its twins
	r.click("#tree-tab")
	r.click("#tree summary")
	r.until(`document.querySelector("#tree details .pickable")?.textContent === "kept-1"`)

	r.do("pdf", Args{"outputPath": "report.pdf"})
	printed := r.Finish(exec.Command(Tool(t, "pdftotext"), r.Path("report.pdf"), "-")).Stdout
	Contains(t, printed, "Total mass", "lost59", "Left out", "Not checked", "could not be found", "moved by 20 mm")
	Contains(t, r.Finish(exec.Command(Tool(t, "pdfimages"), "-list", r.Path("report.pdf"))).Stdout, "900   675")
}
