package local

import (
	"encoding/json"
	"io"
	"slices"

	"deskhand/internal/bridge/job"
	"deskhand/internal/bridge/verb"
)

// ServeFlag starts a program as its on-demand server.
const ServeFlag = "--serve"

// A connection carries one ask, then answers until a final one. Each is a line of JSON.
// A client cancels its call by hanging up.
type ask struct {
	Version string        `json:"version"`
	Call    *verb.Request `json:"call,omitempty"`
	// Stop ends the server. Yield ends it unless it was started with --port, or has a call under
	// way: nobody could be served until that had ended.
	Stop  bool `json:"stop,omitempty"`
	Yield bool `json:"yield,omitempty"`
}

type answer struct {
	// Begun comes before a call runs, so a call that never got it is safe to send again.
	Begun    bool          `json:"begun,omitempty"`
	Progress *job.Progress `json:"progress,omitempty"`
	Reply    *verb.Reply   `json:"reply,omitempty"`
	// Leaving says that the server is ending and has not run the call.
	Leaving bool `json:"leaving,omitempty"`
}

func send(w io.Writer, message any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(message)
}

const serverName = "server"

func serverOf(program *verb.Program) Endpoint {
	return Endpoint{DataDir: program.DataDir, Name: serverName}
}

// IsServerFile reports whether an entry of Folder is the server's.
func IsServerFile(name string) bool {
	return slices.Contains([]string{serverName + ".sock", serverName + ".lock", serverName + ".log"}, name)
}
