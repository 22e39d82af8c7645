package swx

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	. "deskhand/e2e/harness"
	"deskhand/e2e/harness/wine"
	"deskhand/sldfile/sldtest"
)

var swx = Swx()

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", strconv.Itoa(2*runtime.NumCPU())) // many tests wait for Wine or a browser
	code := swx.Main(m)
	wine.Shutdown()
	os.Exit(code)
}

// pupProgram builds pup, for the tests that use it as a tool.
func pupProgram(t testing.TB) *Program {
	return Pup().BuiltFor(t)
}

func example(name string) string { return filepath.Join(Root(), "examples", "sheave-block", name) }

// project gives a parallel test a user whose folder holds the documents.
func project(t *testing.T, documents ...*sldtest.Document) *User {
	t.Parallel()
	u := swx.User(t)
	save(u, ".", documents...)
	return u
}

func save(u *User, dir string, documents ...*sldtest.Document) {
	u.T.Helper()
	if err := sldtest.Save(u.Path(dir), documents...); err != nil {
		u.T.Fatal(err)
	}
}

// lines gives each object of a list in the reply as the named fields, joined by "|".
func lines(reply Reply, list string, fields ...string) []string {
	var out []string
	for _, item := range reply.OK().Get(list).([]any) {
		var values []string
		for _, field := range fields {
			value := item.(map[string]any)[field]
			if path, ok := value.(string); ok && filepath.IsAbs(path) {
				value = filepath.Base(path)
			}
			values = append(values, strings.ReplaceAll(fmt.Sprint(value), "<nil>", "null"))
		}
		out = append(out, strings.Join(values, "|"))
	}
	return out
}

func quantities(reply Reply) []string { return lines(reply, "parts", "partNumber", "quantity") }

func warnings(reply Reply) string { return fmt.Sprint(reply.OK().Get("warnings")) }

func TestGeneratedFilesAreCurrent(t *testing.T) { swx.CheckGenerated(t) }

func TestEveryDoorAnswersFromFiles(t *testing.T) {
	u := project(t)
	u.EachDoor(t, func(t *testing.T, door Door) {
		top := Args{"filePath": example("SB-100.SLDASM")}
		door.Call("bom", top).Has("source", "file").Has("totalInstances", 15).Has("partCount", 9).Has("warnings", []any{})
		door.Call("document_info", top).Has("kind", "assembly").Has("savedWith", 2024).Has("configurations.1.name", "Heavy duty")
		door.Call("props_get", top).Has("properties.Description", "Sheave block")
		door.Call("references", top).Has("complete", true)
		door.Call("where_used", top).Has("usedBy.0.relation", "drawing")
		door.Call("find_files", Args{"root": example("Bought")}).Has("count", 5)
		door.Call("pack_and_go", Args{"filePath": top["filePath"], "outputPath": filepath.Base(t.Name()) + ".zip"}).Has("complete", true)
		door.Call("status", nil).Has("userWrites", "disabled").Has("installed", false)
		door.Call("readiness", nil).Has("installed", false).Has("hostApp", "SOLIDWORKS")
		door.Call("describe", nil).Has("bridge", "solidworks").Has("verbs.0.name", "swx_bom")
		door.Call("progress", nil).Has("active", []any{})
		door.Call("action_ledger", nil).Has("actions.0.verb", "pack_and_go")
		Contains(t, strings.Join(lines(door.Call("verb_times", nil), "verbs", "verb"), " "), "bom", "pack_and_go")
	})
}

// ab refuses a verb that is not listed, on a machine with no SOLIDWORKS.
func TestVerbsThatAnswerFromFilesAreOptionalInTheManifest(t *testing.T) {
	u := project(t)
	manifest := ParseReply(t, []byte(`{"success":true,`+u.Run("generate", "manifest").Stdout[1:]))
	optional := fmt.Sprint(manifest.Get("detect.hostAppOptionalVerbs").([]any)...) + " "
	var catalog struct {
		Verbs []struct {
			Name  string
			Input map[string]string
		}
	}
	u.Call("describe", nil).Into(&catalog)
	for _, verb := range catalog.Verbs {
		if strings.Contains(verb.Input["source"], "file") {
			Contains(t, optional, strings.TrimPrefix(verb.Name, "swx_"))
		}
	}
	Contains(t, optional, "status", "readiness", "describe", "progress", "find_files", "action_ledger", "verb_times")
}

func TestFileVerbsStartNoServer(t *testing.T) {
	u := project(t)
	u.Call("bom", Args{"filePath": example("SB-100.SLDASM")}).OK()
	u.Call("status", nil).OK()
	Contains(t, u.Run("stop-server").Stdout, "No server")
}
