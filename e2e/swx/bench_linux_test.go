package swx

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "deskhand/e2e/harness"
	sw "deskhand/sldfile/sldtest"
)

// compare runs ours and a baseline in turn, and reports their medians and the ratio of those.
func compare(b *testing.B, ours, baseline func() time.Duration) {
	var times [2][]time.Duration
	for b.Loop() {
		times[0], times[1] = append(times[0], ours()), append(times[1], baseline())
	}
	median := func(runs []time.Duration) float64 { slices.Sort(runs); return runs[len(runs)/2].Seconds() * 1000 }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times[0]), "ms")
	b.ReportMetric(median(times[1]), "baseline-ms")
	b.ReportMetric(median(times[0])/median(times[1]), "ratio")
}

// wholeProcess times a command from its start to its exit.
func wholeProcess(b *testing.B, command func() *exec.Cmd) func() time.Duration {
	return func() time.Duration {
		run, start := command(), time.Now()
		if err := run.Run(); err != nil {
			b.Fatal(run.Args, err)
		}
		return time.Since(start)
	}
}

// peakMemory asks GNU time, since a child's own figure would include this process, which it is forked from.
func peakMemory(u *User, args ...string) (out Output, megabytes float64) {
	command := u.Command(args...)
	command.Path, command.Args = Tool(u.T, "time"), append([]string{"time", "--format=%M"}, command.Args...)
	out = u.Finish(command)
	words := strings.Fields(out.Stderr)
	return out, float64(Must(strconv.Atoi(words[len(words)-1]))) / 1000
}

func BenchmarkBOMAgainstMD5Sum(b *testing.B) {
	u, md5sum, folder := swx.User(b), Tool(b, "md5sum"), Shared(b, "corpus", packAndGo)
	all := Must(filepath.Glob(folder + "/*"))
	compare(b,
		wholeProcess(b, func() *exec.Cmd { return u.Command("bom", folder+"/1690-20-8300.SLDASM") }),
		wholeProcess(b, func() *exec.Cmd { return exec.Command(md5sum, all...) }))
}

func BenchmarkExplainingAgainstDocumentInfo(b *testing.B) {
	u := swx.User(b)
	for _, verb := range []string{"get-features", "get-parameters", "get-design-info", "list-configurations"} {
		for _, name := range []string{bentPlate, packAndGo + "1690-20-8300.SLDASM"} {
			b.Run(verb+"/"+filepath.Base(name), func(b *testing.B) {
				path := Shared(b, "corpus", name)
				compare(b,
					wholeProcess(b, func() *exec.Cmd { return u.Command(verb, path) }),
					wholeProcess(b, func() *exec.Cmd { return u.Command("document-info", path) }))
			})
		}
	}
}

// BenchmarkPDFAgainstDocumentInfo has drawings with no shaded view: of a part, of an assembly, and one with a logo and Hebrew text.
func BenchmarkPDFAgainstDocumentInfo(b *testing.B) {
	u, written := swx.User(b), 0
	for _, path := range []string{
		Shared(b, "corpus", "ambovent-2018-2020", "Casing", "AMBOVENT-2-1.SLDDRW"),
		Shared(b, "corpus", "ambovent-2018-2020", "Casing", "AMBOVENT-2.SLDDRW"),
		Shared(b, "exports", "ambovent-drawings", "drawings", "parts", "1690-20-8311.SLDDRW"),
	} {
		b.Run(filepath.Base(path), func(b *testing.B) {
			compare(b,
				wholeProcess(b, func() *exec.Cmd { written++; return u.Command("export", path, fmt.Sprint(written, ".pdf")) }),
				wholeProcess(b, func() *exec.Cmd { return u.Command("document-info", path) }))
		})
	}
}

func BenchmarkFirstStatusAgainstABareServer(b *testing.B) {
	u, bare := swx.User(b), Must(Build(b.TempDir(), "bare", "deskhand/e2e/swx/bareserver"))
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	firstStatus := func(exe string) func() time.Duration {
		return func() time.Duration {
			free := Must(net.Listen("tcp", "127.0.0.1:0"))
			free.Close()
			server := u.Command("--port", strconv.Itoa(free.Addr().(*net.TCPAddr).Port))
			server.Path = exe
			start := time.Now()
			if err := server.Start(); err != nil {
				b.Fatal(err)
			}
			defer func() { _, _ = server.Process.Kill(), server.Wait() }()
			for time.Since(start) < time.Minute {
				if response, err := client.Get("http://" + free.Addr().String() + "/status"); err == nil {
					response.Body.Close()
					return time.Since(start)
				}
			}
			b.Fatal("no answer from", exe)
			return 0
		}
	}
	compare(b, firstStatus(swx.Exe()), firstStatus(bare))
}

// BenchmarkTenTimesTheInstances grows the files and the parts on disk along with the instances.
func BenchmarkTenTimesTheInstances(b *testing.B) {
	u := swx.User(b)
	bom := func(instances int) func() time.Duration {
		dir, top := strconv.Itoa(instances), sw.New("top.SLDASM")
		for s := range instances / 1000 {
			sub := sw.New(fmt.Sprintf("sub%d.SLDASM", s))
			for p := range 20 {
				part := sw.New(fmt.Sprintf("part%d-%d.SLDPRT", s, p)).With(sw.Properties{"Description": fmt.Sprint(s, p)})
				sub.Add(slices.Repeat([]sw.Component{{Of: part, At: sw.Turned([3]float64{1, 2, 3}, 40, 5, 6, 7)}}, 50)...)
				save(u, dir, part)
			}
			save(u, dir, sub)
			top.Add(sw.Component{Of: sub})
		}
		save(u, dir, top)
		bomOf(u, dir+"/top.SLDASM", nil).Has("totalInstances", instances)
		return wholeProcess(b, func() *exec.Cmd { return u.Command("bom", dir+"/top.SLDASM") })
	}
	compare(b, bom(100_000), bom(10_000))
}

// BenchmarkWhereUsedIn10000Files compares all cores with one, and reports the peak memory.
func BenchmarkWhereUsedIn10000Files(b *testing.B) {
	u, screw := swx.User(b), sw.New("screw.SLDPRT")
	save(u, ".", screw)
	for f := range 100 {
		name := func(kind string, n int) string { return fmt.Sprintf(`folder%d\%d-%d.%s`, f, f, n, kind) }
		var parts []*sw.Document
		for p := range 80 {
			parts = append(parts, sw.New(name("SLDPRT", p)))
		}
		save(u, ".", parts...)
		for a := range 10 {
			assembly := sw.New(name("SLDASM", a), append(parts[4*a:][:40:40], screw)...)
			save(u, ".", assembly, sw.New(name("SLDDRW", a), assembly))
		}
	}
	out, peak := peakMemory(u, "where-used", "screw.SLDPRT")
	Contains(b, out.Stdout, "2000 uses among the 10001 files")
	compare(b,
		wholeProcess(b, func() *exec.Cmd { return u.Command("where-used", "screw.SLDPRT") }),
		wholeProcess(b, func() *exec.Cmd { return u.With("GOMAXPROCS=1").Command("where-used", "screw.SLDPRT") }))
	b.ReportMetric(peak, "peak-MB")
}

// BenchmarkClashesAgainstFreeCAD compares the time for each solid checked with exact booleans on
// the STEP export of the same assembly. FreeCAD's time is that of reading and checking alone.
func BenchmarkClashesAgainstFreeCAD(b *testing.B) {
	const exact = `
import os, time, itertools, Part
start = time.time()
shape = Part.Shape()
shape.read(os.environ["STEP_FILE"])
solids = shape.Solids
for one, other in itertools.combinations(solids, 2):
    if one.BoundBox.intersect(other.BoundBox):
        one.common(other).Volume
print("seconds for each solid:", (time.time() - start) / len(solids))
`
	u, freecad, top := swx.User(b), Tool(b, "freecadcmd"), Shared(b, "corpus", packAndGo+"1690-20-8300.SLDASM")
	solids := 76 - len(u.Call("interference", Args{"filePath": top}).Get("unchecked").([]any))
	compare(b, func() time.Duration {
		start := time.Now()
		u.Run("interference", top)
		return time.Since(start) / time.Duration(solids)
	}, func() time.Duration {
		command := exec.Command(freecad, u.Write("exact.py", []byte(exact)))
		command.Env = slices.Concat(u.Env, []string{"HOME=" + u.Dir, "STEP_FILE=" + Must(filepath.Glob(filepath.Dir(top) + "/../*/*.STEP"))[0]})
		_, seconds, _ := strings.Cut(u.Finish(command).Stdout, "seconds for each solid:")
		return Must(time.ParseDuration(strings.Fields(seconds)[0] + "s"))
	})
}

func BenchmarkTenTimesTheClashes(b *testing.B) {
	u := swx.User(b)
	peak := 0.0
	check := func(instances int) func() time.Duration {
		pressFits(u, instances)
		return func() time.Duration {
			start := time.Now()
			out, megabytes := peakMemory(u, "interference", strconv.Itoa(instances)+".SLDASM")
			Contains(b, out.Stdout, strconv.Itoa(instances/2)+" interferences")
			peak = max(peak, megabytes)
			return time.Since(start)
		}
	}
	compare(b, check(10_000), check(1_000))
	b.ReportMetric(peak, "peak-MB")
}

// BenchmarkTenTimesTheCopies has names that repeat in every copy of a project.
func BenchmarkTenTimesTheCopies(b *testing.B) {
	u := swx.User(b)
	copiesOfAProject(u, "few", 11)
	copiesOfAProject(u, "many", 110)
	for verb, path := range map[string]string{"where-used": "/0/parts/7.SLDPRT", "check": ""} {
		b.Run(verb, func(b *testing.B) {
			processorTime := func(dir string) func() time.Duration {
				return func() time.Duration {
					command := u.Command(verb, dir+path)
					Contains(b, u.Finish(command).Stdout, "0 files")
					return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
				}
			}
			compare(b, processorTime("many"), processorTime("few"))
		})
	}
}

func BenchmarkBOMInsideALargeTree(b *testing.B) {
	u := swx.User(b)
	u.Write("large/.git/HEAD", nil)
	for i := range 100_000 {
		u.Write(fmt.Sprintf("large/%d/%d.SLDPRT", i/100, i), nil)
	}
	bom := func(dir string) func() time.Duration {
		if err := os.CopyFS(u.Path(dir), os.DirFS(Shared(b, "corpus", "robot-foot-2017", "foot_contact_switch_v1"))); err != nil {
			b.Fatal(err)
		}
		top := Must(filepath.Glob(u.Path(dir) + "/*.SLDASM"))[0]
		bomOf(u, top, nil).Has("missingFiles", []any{})
		return wholeProcess(b, func() *exec.Cmd { return u.Command("bom", top) })
	}
	compare(b, bom("large/foot"), bom("alone/foot"))
}

// BenchmarkCheckSinceAgainstAFullCheck changes one part of the corpus's largest project, by putting a byte after its end.
func BenchmarkCheckSinceAgainstAFullCheck(b *testing.B) {
	b.Run("the ventilator", func(b *testing.B) { checkSinceAgainstAFullCheck(b, "ambovent-2018-2020") })
	b.Run("every project", func(b *testing.B) { checkSinceAgainstAFullCheck(b, ".") })
}

func checkSinceAgainstAFullCheck(b *testing.B, folder string) {
	u := swx.User(b)
	if err := os.CopyFS(u.Path(filepath.Join("project", folder)), os.DirFS(Shared(b, "corpus", folder))); err != nil {
		b.Fatal(err)
	}
	commitAll(u)
	part := filepath.Join("project", packAndGo, "1690-20-8311.SLDPRT")
	u.Write(part, append(u.Read(part), 0))
	timed := func(args ...string) func() time.Duration {
		return func() time.Duration {
			start := time.Now()
			Contains(b, u.Run(args...).Stdout, `"passed"`)
			return time.Since(start)
		}
	}
	compare(b, timed("check", "--json", "--since", "HEAD"), timed("check", "--json", "--clashes"))
}

// copiesOfAProject saves a number of copies, of 100 files each, whose parts were moved after they were last saved.
func copiesOfAProject(u *User, dir string, copies int) {
	var parts, others []*sw.Document
	for p := range 80 {
		parts = append(parts, born(fmt.Sprint(p, ".SLDPRT"), int64(1+p)))
	}
	for a := range 10 {
		assembly := born(fmt.Sprint("a", a, ".SLDASM"), int64(100+a), parts[4*a:][:40]...)
		others = append(others, assembly, born(fmt.Sprint("a", a, ".SLDDRW"), int64(200+a), assembly))
	}
	u.Write(filepath.Join(dir, ".git", "HEAD"), nil)
	for c := range copies {
		parts[0].With(sw.Properties{"Revision": fmt.Sprint(c)})
		save(u, filepath.Join(dir, fmt.Sprint(c), "assemblies"), others...)
		save(u, filepath.Join(dir, fmt.Sprint(c), "parts"), parts[:80-40*(c%2)]...) // every other one lacks half
	}
}

// BenchmarkTenTimesThePartsInAReleaseFromFiles takes 1,000 different plates against 100.
func BenchmarkTenTimesThePartsInAReleaseFromFiles(b *testing.B) {
	releaseOf := func(parts int) func() time.Duration {
		u, top := swx.User(b), sw.New("top.SLDASM")
		for i := range parts {
			plate := solidPart(fmt.Sprint("p", i), sw.Extruded(0, 3, sw.Profile{{}, {X: 40}, {X: 40, Y: 30}, {Y: 30}}, sw.Round(15, 15, 8)))
			top.Add(sw.Component{Of: plate, At: sw.At(float64(50*(i%32)), float64(50*(i/32)), 0)})
			save(u, ".", plate)
		}
		save(u, ".", top)
		return func() time.Duration {
			defer os.RemoveAll(u.Path("shop"))
			start := time.Now()
			Equal(b, "files", len(u.Call("release", Args{"filePath": "top.SLDASM", "outputPath": "shop"}).Get("files").([]any)), 4*parts+3)
			return time.Since(start)
		}
	}
	compare(b, releaseOf(1000), releaseOf(100))
}
