package swx

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "deskhand/e2e/harness"
)

// TestTheTutorial makes the calls that docs/tutorial.md lists, through MCP alone. Each verb must be a
// tool, or be named by a description or a hint that came before it.
func TestTheTutorial(t *testing.T) {
	onBoth(t, func(t *testing.T, s *seat) {
		if err := os.CopyFS(s.Dir, os.DirFS(filepath.Join(Root(), "examples", "mount"))); err != nil {
			t.Fatal(err)
		}
		s.Write(".git", nil) // marks the project's top: Wine does not know Z:\tmp for the temporary folder
		var told strings.Builder
		for _, tool := range s.Door.(*MCPDoor).Tools {
			fmt.Fprintln(&told, tool.Name, tool.Description)
		}
		replies := map[string][]Reply{}
		page := s.Read(filepath.Join(Root(), "docs", "tutorial.md"))
		for _, line := range regexp.MustCompile(`(?m)^([a-z_]+) +(\{.*\})$`).FindAllSubmatch(page, -1) {
			verb, args := string(line[1]), Args{}
			if err := json.Unmarshal(line[2], &args); err != nil {
				t.Fatal(err)
			}
			if !regexp.MustCompile(`\b` + verb + `\b`).MatchString(told.String()) {
				t.Errorf("nothing has told a new user of %s", verb)
			}
			reply := s.Call(verb, args).OK()
			replies[verb] = append(replies[verb], reply)
			fmt.Fprintln(&told, reply.Hint)
		}
		replies["run_script"][3].Has("assembly.unconstrained", []string{"screw-1"})
		about(t, replies["interference"][0].Has("count", 2), "interferences.0.volumeMm3", pi*(2.5*2.5-2*2)*3)
		replies["interference"][1].Has("count", 0)
		if coloured(t, replies["render"][0].Image) == 0 {
			t.Error("the picture is blank")
		}
		Equal(t, "the sizes", lines(replies["make_variants"][0].Has("complete", true), "variants", "sizeMm"),
			[]string{"[40 30 40]", "[40 45 40]", "[40 60 50]"})
		replies["create_drawing"][1].Has("sheets.0.tables.0.rows.3", []string{"3", "screw", "", "2"})
		replies["release"][0].Has("complete", true).Has("filteredOut", []string{"screw"})
		Equal(t, "the release", checkManifest(t, unzip(s.Path("mount.zip"))), []string{
			"BOM.xlsx", "DXF/bracket.dxf", "PDF/bracket.pdf", "STEP/bracket.step", "STEP/plate.step", "STL/bracket.stl",
			"STL/plate.stl", "review.html",
		})
	})
}
