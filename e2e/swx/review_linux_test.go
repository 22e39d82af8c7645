package swx

import (
	"fmt"
	"os/exec"
	"syscall"
	"testing"
	"time"

	. "deskhand/e2e/harness"
	"deskhand/e2e/harness/xvfb"
	sw "deskhand/sldfile/sldtest"
)

func TestTheReviewInFirefox(t *testing.T) {
	Long(t)
	u := swx.User(t)
	u.Call("review", Args{"filePath": casing(t, "AMBOVENT-2.SLDASM"), "outputPath": "review.html"}).OK()
	u.Write("profile/user.js", []byte(`user_pref("network.dns.disabled", true); user_pref("termsofuse.bypassNotification", true);
		user_pref("datareporting.policy.dataSubmissionEnabled", false);`))
	// Only WebGL can light a part that the address chooses: the still picture has no such colour.
	address := "file://" + u.Path("review.html") + "#view=0.7,0.6,0,200,0,0,0,0,0&parts=0"
	firefox := exec.Command(Tool(t, "firefox-esr"), "--offline", "--no-remote", "--profile", u.Path("profile"), "--kiosk", address)
	display := Must(xvfb.Start())
	defer display.Close()
	firefox.Env, firefox.SysProcAttr = u.With("DISPLAY="+display.Name).Env, &syscall.SysProcAttr{Setpgid: true}
	if err := firefox.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = syscall.Kill(-firefox.Process.Pid, syscall.SIGKILL), firefox.Wait() }()
	Await(t, "Firefox has drawn the chosen plate", func() bool {
		grab := exec.Command(Tool(t, "ffmpeg"), "-f", "x11grab", "-i", display.Name, "-frames:v", "1", "-c:v", "png", "-f", "image2", "-")
		lit, _ := painted(Must(grab.Output()), deepOrange)
		return lit > 10_000
	})
}

// reviewOf has a tenth as many different parts as instances.
func reviewOf(b *testing.B, instances int) reader {
	top := sw.New("top.SLDASM")
	documents := []*sw.Document{top}
	for i := range instances {
		if i%10 == 0 {
			documents = append(documents, solidPart(fmt.Sprint("bush ", i/10), sw.Rod(8, 4, 5+float64(i%50)/10)))
		}
		top.Add(sw.Component{Of: documents[len(documents)-1], At: sw.At(float64(i%25*12), float64(i/25%20*12), float64(i/500*12))})
	}
	u := swx.User(b)
	save(u, ".", documents...)
	u.Call("review", Args{"filePath": "top.SLDASM", "outputPath": "review.html"}).OK()
	return read(b, u)
}

// BenchmarkTenTimesTheInstancesInAReview times, in the page, 10,000 instances against 1,000.
func BenchmarkTenTimesTheInstancesInAReview(b *testing.B) {
	large, small := reviewOf(b, 10_000), reviewOf(b, 1000)
	const shown = `await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));`
	const search = `const box = document.querySelector("[type=search]"); box.value = box.value ? "" : "bush 1"; box.oninput();`
	const pick = `document.querySelector("tbody tr:not([hidden], [aria-current])").click();`
	for _, step := range [][2]string{
		{"load", `start = 0; while (!document.querySelector(".moving")) {` + shown + `}`},
		{"search", search},
		{"sort", `document.querySelector("th:nth-child(3)").click();`},
		{"pick", pick},
		{"search while painting", pick + shown + shown + `start = performance.now();` + search},
		{"pick and paint", pick + `while (document.getElementById("view").ariaBusy === "true") {` + shown + `}`},
	} {
		timed := func(r reader) func() time.Duration {
			return func() time.Duration {
				if step[0] == "load" {
					r.do("navigate", Args{"url": "about:blank"})
					r.do("navigate", Args{"url": r.address})
				}
				ms := r.eval(`let start = performance.now();` + step[1] + shown + `return performance.now() - start`)
				r.view() // so that the next does not wait for this one's picture
				return time.Duration(ms.(float64) * float64(time.Millisecond))
			}
		}
		b.Run(step[0], func(b *testing.B) { compare(b, timed(large), timed(small)) })
	}
}
