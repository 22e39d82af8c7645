package harness

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Args are a call's arguments.
type Args map[string]any

// Door is one way of calling a verb. A User is itself the CLI door.
type Door interface {
	Call(verb string, args Args) Reply
}

// EachDoor runs a subtest through each of the three doors.
func (u *User) EachDoor(t *testing.T, test func(*testing.T, Door)) {
	t.Run("cli", func(t *testing.T) { test(t, u.In(t)) })
	t.Run("mcp", func(t *testing.T) { test(t, u.In(t).MCP()) })
	t.Run("http", func(t *testing.T) { test(t, u.In(t).HTTP()) })
}

func (u *User) encode(value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		u.T.Fatal(err)
	}
	return encoded
}

// Call runs a verb through the CLI.
func (u *User) Call(verb string, args Args) Reply {
	u.T.Helper()
	u.Program.Saw(verb)
	command := u.Command("call", verb, "-")
	command.Stdin = bytes.NewReader(u.encode(args))
	out := u.Finish(command)
	reply := ParseReply(u.T, []byte(out.Stdout))
	reply.ExitCode = out.Code
	if !reply.Success && out.Code == 0 {
		u.T.Errorf("%s failed, yet exited with 0", verb)
	}
	return reply
}

// HTTPDoor is a server started with --port.
type HTTPDoor struct {
	URL     string
	Process *exec.Cmd
	// Header is sent with every Call.
	Header http.Header
	user   *User
}

// HTTP starts the program as ab does. It is killed when the test ends.
func (u *User) HTTP() *HTTPDoor {
	u.T.Helper()
	return u.HTTPOn(0)
}

// HTTPOn is HTTP on a given port.
func (u *User) HTTPOn(port int) *HTTPDoor {
	u.T.Helper()
	server := u.Command("--port", strconv.Itoa(port))
	stderr, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		u.T.Fatal(err)
	}
	door := &HTTPDoor{Process: server, Header: http.Header{}, user: u}
	u.T.Cleanup(door.Kill)
	log := bufio.NewReader(stderr)
	announcement, _ := log.ReadString('\n')
	_, address, found := strings.Cut(announcement, "listening on ")
	if !found {
		u.T.Fatalf("the server said %q", announcement)
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	door.URL = strings.TrimSpace(address)
	return door
}

// Kill ends the server as kill -9 does, and waits for that.
func (d *HTTPDoor) Kill() {
	_ = d.Process.Process.Kill()
	_ = d.Process.Wait()
}

// Send makes any request, and returns the status and body. A Host header is honoured.
func (d *HTTPDoor) Send(method, path string, header http.Header, body []byte) (int, []byte) {
	t := d.user.T
	t.Helper()
	request, err := http.NewRequest(method, d.URL+path, bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	if header != nil {
		request.Header, request.Host = header, header.Get("Host")
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, answer
}

// Call runs a verb through POST /command.
func (d *HTTPDoor) Call(verb string, args Args) Reply {
	d.user.T.Helper()
	d.user.Program.Saw(verb)
	status, body := d.Send(http.MethodPost, "/command", d.Header, d.user.encode(Args{"command": verb, "args": args}))
	if status != http.StatusOK {
		d.user.T.Errorf("%s: HTTP status %d", verb, status)
	}
	return ParseReply(d.user.T, body)
}

// MCPDoor is the SDK's own client, connected to the program's "mcp" command.
type MCPDoor struct {
	Session *mcp.ClientSession
	Tools   []*mcp.Tool
	user    *User
}

// MCP connects, with any flags of the "mcp" command.
func (u *User) MCP(flags ...string) *MCPDoor {
	u.T.Helper()
	transport := &mcp.CommandTransport{Command: u.Command(append([]string{"mcp"}, flags...)...)}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(u.T.Context(), transport, nil)
	if err != nil {
		u.T.Fatal(err)
	}
	u.T.Cleanup(func() { session.Close() })
	listed, err := session.ListTools(u.T.Context(), nil)
	if err != nil {
		u.T.Fatal(err)
	}
	return &MCPDoor{session, listed.Tools, u}
}

// Call runs a verb through its own tool if it has one, and otherwise through "call".
func (d *MCPDoor) Call(verb string, args Args) Reply {
	t := d.user.T
	t.Helper()
	d.user.Program.Saw(verb)
	params := &mcp.CallToolParams{Name: verb, Arguments: args}
	if !slices.ContainsFunc(d.Tools, func(tool *mcp.Tool) bool { return tool.Name == verb }) {
		params = &mcp.CallToolParams{Name: "call", Arguments: Args{"verb": verb, "args": args}}
	}
	result, err := d.Session.CallTool(t.Context(), params)
	if err != nil {
		t.Fatal(err)
	}
	var reply Reply
	for _, content := range result.Content {
		switch content := content.(type) {
		case *mcp.TextContent:
			reply = ParseReply(t, []byte(content.Text))
		case *mcp.ImageContent:
			reply.Image = content.Data
		}
	}
	if result.IsError == reply.Success {
		t.Errorf("%s: isError is %v for %s", verb, result.IsError, reply.Raw)
	}
	return reply
}
