package kit

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	. "deskhand/e2e/harness"
)

func TestAnotherUserCannotCall(t *testing.T) {
	t.Parallel()
	curl := Tool(t, "curl")
	if os.Geteuid() != 0 {
		Lacks(t, "root, to act as a second user")
	}
	u := probe.User(t)
	if err := os.Mkdir(u.DataDir, 0o755); err != nil {
		t.Fatal(err)
	}
	for dir := u.DataDir; dir != filepath.Clean(os.TempDir()); dir = filepath.Dir(dir) {
		if err := os.Chmod(dir, 0o755); err != nil { // so that only the program's own care protects it
			t.Fatal(err)
		}
	}
	server := u.HTTP()
	pid(server)
	as := func(uid uint32, args ...string) Output {
		command := exec.Command(curl, append([]string{"--silent", "--noproxy", "*"}, args...)...)
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
		return u.Finish(command)
	}
	const nobody, couldNotConnect = 65534, 7
	write := []string{server.URL + "/command", "-d", `{"command":"write","args":{"outputPath":"x"}}`}
	ParseReply(t, []byte(as(nobody, write...).Stdout)).Refused("forbidden", "another user")
	Equal(t, "files written", u.List("."), nil)
	ParseReply(t, []byte(as(0, write...).Stdout)).OK()

	socket := []string{"--unix-socket", u.DataDir + "/run/server.sock", "http://localhost/"}
	Equal(t, "another user at the socket", as(nobody, socket...).Code, couldNotConnect)
	if as(0, socket...).Code == couldNotConnect {
		t.Error("the socket's owner cannot open it either")
	}
}
