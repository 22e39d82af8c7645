package swx

import (
	"fmt"
	"net"
	"net/http"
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

func BenchmarkBOMAgainstMD5Sum(b *testing.B) {
	u, md5sum, folder := swx.User(b), Tool(b, "md5sum"), Shared(b, "corpus", packAndGo)
	all := must(filepath.Glob(folder + "/*"))
	compare(b,
		wholeProcess(b, func() *exec.Cmd { return u.Command("bom", folder+"/1690-20-8300.SLDASM") }),
		wholeProcess(b, func() *exec.Cmd { return exec.Command(md5sum, all...) }))
}

func BenchmarkFirstStatusAgainstABareServer(b *testing.B) {
	u, bare := swx.User(b), must(Build(b.TempDir(), "bare", "deskhand/e2e/swx/bareserver"))
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	firstStatus := func(exe string) func() time.Duration {
		return func() time.Duration {
			free := must(net.Listen("tcp", "127.0.0.1:0"))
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
	u, gnuTime, screw := swx.User(b), Tool(b, "time"), sw.New("screw.SLDPRT")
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
	// A child's own rusage would include this process, which it is forked from.
	command := u.Command("where-used", "screw.SLDPRT")
	command.Path, command.Args = gnuTime, append([]string{"time", "--format=%M"}, command.Args...)
	out := u.Finish(command)
	Contains(b, out.Stdout, "2000 uses among the 10001 files")
	compare(b,
		wholeProcess(b, func() *exec.Cmd { return u.Command("where-used", "screw.SLDPRT") }),
		wholeProcess(b, func() *exec.Cmd { return u.With("GOMAXPROCS=1").Command("where-used", "screw.SLDPRT") }))
	words := strings.Fields(out.Stderr)
	b.ReportMetric(float64(must(strconv.Atoi(words[len(words)-1])))/1000, "peak-MB")
}
