package swx

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "deskhand/e2e/harness"
	sw "deskhand/sldfile/sldtest"
)

func TestABombIsRefusedInLittleMemory(t *testing.T) {
	bomb := sw.New("bomb.SLDPRT")
	bomb.Streams = map[string][]byte{"docProps/custom.xml": make([]byte, 17<<20)}
	content := bomb.Bytes()
	u := project(t)
	u.Write("honest.SLDPRT", content)
	u.Call("props_get", Args{"filePath": "honest.SLDPRT"}).Refused("limit_exceeded", "honest.SLDPRT", "16 MiB")

	// The same stream, claiming to inflate to 4 GB, and to 17 bytes.
	for size, code := range map[string]string{"\xF0\xFF\xFF\xFF": "limit_exceeded", "\x11\x00\x00\x00": "file_unreadable"} {
		u.Write("liar.SLDPRT", []byte(strings.ReplaceAll(string(content), "\x00\x00\x10\x01", size)))
		command := u.Command("props-get", "liar.SLDPRT", "--json")
		if !RaceDetector() { // which reserves terabytes
			command.Path, command.Args = Tool(t, "prlimit"), append([]string{"prlimit", "--data=200000000"}, command.Args...)
		}
		ParseReply(t, []byte(u.Finish(command).Stdout)).Refused(code, "liar.SLDPRT")
	}
}

func TestAnUnreadableFolderIsReported(t *testing.T) {
	part := sw.New("part.SLDPRT")
	u := project(t, part, sw.New("top.SLDASM", part), sw.New(`locked\user.SLDASM`, part))
	if err := syscall.Mkfifo(u.Path("pipe.SLDPRT"), 0o644); err != nil {
		t.Fatal(err)
	}
	exe := u.Write("../swx", u.Read(swx.Exe()))
	for _, path := range []string{exe, filepath.Dir(u.Dir), filepath.Dir(filepath.Dir(u.Dir))} {
		_ = os.Chmod(path, 0o755)
	}
	_ = os.Chmod(u.Path("locked"), 0)
	t.Cleanup(func() { _ = os.Chmod(u.Path("locked"), 0o755) })
	run := func(args ...string) Reply {
		command := u.Command(append(args, "--json")...)
		command.Path = exe
		if os.Geteuid() == 0 { // root can read anything
			command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		return ParseReply(t, []byte(u.Finish(command).Stdout))
	}
	uses := run("where-used", "part.SLDPRT").Has("usedBy.0.filePath", u.Path("top.SLDASM"))
	Equal(t, "unreadable", lines(uses, "unreadable", "filePath"), []string{"locked", "pipe.SLDPRT"})
	run("find-files").Has("unreadable.0.filePath", u.Path("locked"))
	run("find-files", "locked").Refused("permission_denied", "locked")
	run("where-used", "part.SLDPRT", "locked").Refused("permission_denied", "locked")
}
