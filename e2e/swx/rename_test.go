package swx

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	. "deskhand/e2e/harness"
	"deskhand/internal/solidworks/host"
	"deskhand/internal/solidworks/sim"
	sw "deskhand/sldfile/sldtest"
)

// pinned is a pin in the folder parts, with an assembly and a drawing that use it.
func pinned(pinPath string) []*sw.Document {
	pin := sw.New(pinPath)
	return []*sw.Document{pin, sw.New("top.SLDASM", pin), sw.New("sheet.SLDDRW", pin)}
}

// renameGatedCalls needs real files to succeed, so TestARenameThatFailsIsUndone takes it through the server's gate.
func renameGatedCalls() []gated {
	return []gated{{verb: "rename", code: "user_writes_disabled", op: "replace_references"}}
}

func contentsOf(u *User, dir string) map[string]string {
	contents := map[string]string{}
	_ = fs.WalkDir(os.DirFS(u.Path(dir)), ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(filepath.Join(u.Path(dir), name))
		contents[name] = string(content)
		return nil
	})
	return contents
}

// readyToRename has the simulator play a SOLIDWORKS that can point both users at the pin's new path.
func readyToRename(t *testing.T) (s *seat, apply Args) {
	s = simulated(t, allowWrites)
	s.Write("cad/swx.toml", nil)
	save(s.User, "cad", pinned(`parts\pin.SLDPRT`)...)
	s.Write("wanted/swx.toml", nil)
	save(s.User, "wanted", pinned(`parts\new\dowel.SLDPRT`)...)
	s.Write("wanted/parts/new/dowel.SLDPRT", s.Read("cad/parts/pin.SLDPRT"))
	s.user(func(w *sim.World) {
		w.Rewritten = map[string]string{}
		for _, user := range []string{"top.SLDASM", "sheet.SLDDRW"} {
			w.Rewritten[user+"|"+sw.Home+`parts\pin.SLDPRT|dowel.SLDPRT`] = s.Path("wanted/" + user)
		}
	})
	return s, with(optIn(), Args{"filePath": "cad/parts/pin.SLDPRT", "newPath": "cad/parts/new/dowel.SLDPRT", "apply": true})
}

func TestARenameThatFailsIsUndone(t *testing.T) {
	s, apply := readyToRename(t)
	before := contentsOf(s.User, "cad")
	shown := s.Call("rename", with(apply, Args{"apply": false})).Has("needsSolidworks", true)
	Equal(t, "references", lines(shown, "references", "user", "breaks"), []string{"sheet.SLDDRW|true", "top.SLDASM|true"})
	s.Call("rename", with(apply, Args{"confirm": false})).Refused("user_writes_disabled")
	for skip := range 2 {
		for _, trouble := range []sim.Trouble{sim.Ignored, sim.Inert, sim.Throws, sim.HostDies} {
			s.mishap("ReplaceReferencedDocument", trouble, skip)
			s.Call("rename", apply).Refused("rename_failed")
			Equal(t, "the files after "+string(trouble), contentsOf(s.User, "cad"), before)
		}
	}
	backups := s.Call("rename", apply).OK().Get("backupPath").(string)
	Equal(t, "the files", contentsOf(s.User, "cad"), contentsOf(s.User, "wanted"))
	Equal(t, "the assembly's backup", string(s.Read(backups+"/2 top.SLDASM.bak")), before["top.SLDASM"])
}

func TestARenameWhoseServerIsKilled(t *testing.T) {
	s, apply := readyToRename(t)
	before := contentsOf(s.User, "cad")
	for skip := range 2 {
		server := s.serve()
		s.mishap("ReplaceReferencedDocument", sim.OpensDialog, skip)
		blocked := s.Command("rename", "cad/parts/pin.SLDPRT", "cad/parts/new/dowel.SLDPRT", "--apply",
			"--allow-user-writes", "--confirm", "--reason", "the user asked")
		if err := blocked.Start(); err != nil {
			t.Fatal(err)
		}
		s.awaitDialog()
		Equal(t, "the new file, half way", contentsOf(s.User, "cad")["parts/new/dowel.SLDPRT"], before["parts/pin.SLDPRT"])
		s.killHostAnd(server)
		_ = blocked.Wait()
		s.user(func(w *sim.World) { w.Dialog = "" })
		Await(t, "the files are as they were", func() bool { return maps.Equal(contentsOf(s.User, "cad"), before) })
	}
	s.User.Call("rename", apply).OK()
	Equal(t, "the files", contentsOf(s.User, "cad"), contentsOf(s.User, "wanted"))
}

func TestRenameRefusesWhatItCannotKeepWhole(t *testing.T) {
	u := project(t).With(allowWrites)
	u.Write("cad/swx.toml", nil)
	save(u, "cad", pinned(`parts\pin.SLDPRT`)...)
	move := func(to string) Reply {
		return u.Call("rename", with(optIn(), Args{"filePath": "cad/parts/pin.SLDPRT", "newPath": to, "apply": true}))
	}
	before := contentsOf(u, "cad")
	move("cad/parts/dowel.SLDPRT").Refused("rename_refused", "Only a running SOLIDWORKS", "top.SLDASM")
	move("cad/elsewhere").Refused("rename_refused", "Only a running SOLIDWORKS")
	move("cad/parts/pin.SLDASM").Refused("invalid_arguments", "extension")
	move("cad/parts/PIN.sldprt").Refused("destination_exists")
	for name, cause := range map[string]string{"cad/broken.SLDASM": "cannot be read", "cad/parts/~$pin.SLDPRT": "in use"} {
		u.Write(name, nil)
		move("cad").Refused("rename_refused", cause)
		_ = os.Remove(u.Path(name))
	}
	Equal(t, "the files", contentsOf(u, "cad"), before)
	move("cad").Has("needsSolidworks", false).Has("moves.0.to", u.Path("cad/pin.SLDPRT"))
	u.Call("check", Args{"root": "cad"}).Has("passed", true).Has("filesChecked", 3)
}

func TestARenameThatAPowerCutLeftIsUndoneByTheNext(t *testing.T) {
	s, apply := readyToRename(t)
	s.Write("cad/parts/left.SLDPRT", []byte("half way"))
	journal := fmt.Sprintf(`{"formatVersion": 1, "data": {"changes": [{"path": %q, "before": "", "after": "%x"}]}}`,
		s.Path("cad/parts/left.SLDPRT"), sha256.Sum256([]byte("half way")))
	s.Write(filepath.Join(s.DataDir, host.SimulatorFolder, "backups", "rename 1", "journal.json"), []byte(journal))
	Contains(t, warnings(s.User.Call("rename", apply)), "has now been undone")
	Equal(t, "the files", contentsOf(s.User, "cad"), contentsOf(s.User, "wanted"))
}
