// Package cdp speaks the Chrome DevTools Protocol over a stream of NUL-ended
// JSON messages. It declares only the commands and events that pup uses.
package cdp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"strconv"
)

// Message is a protocol message split into its envelope and its undecoded body.
type Message struct {
	ID      int64  // of a command or its reply; 0 in an event
	Method  string // of a command or event; empty in a reply
	Session string
	Failed  bool   // the reply's body is an Error
	Body    []byte // params, result or error
}

// Parse splits a message without reading its body, which may hold megabytes
// that nobody wants. It relies on the member order that Chrome and Encode
// share: id, method, body, sessionId. Body points into raw.
func Parse(raw []byte) Message {
	var m Message
	rest := bytes.TrimSuffix(bytes.TrimPrefix(raw, []byte("{")), []byte("}"))
	const sessionKey = `,"sessionId":"`
	// Every body is an object, so only a session id can end in a quote.
	if bytes.HasSuffix(rest, []byte(`"`)) {
		if at := bytes.LastIndex(rest, []byte(sessionKey)); at >= 0 && at+len(sessionKey) < len(rest) {
			m.Session, rest = string(rest[at+len(sessionKey):len(rest)-1]), rest[:at]
		}
	}
	if after, ok := bytes.CutPrefix(rest, []byte(`"id":`)); ok {
		var id []byte
		id, rest, _ = bytes.Cut(after, []byte(","))
		m.ID, _ = strconv.ParseInt(string(id), 10, 64)
	}
	if after, ok := bytes.CutPrefix(rest, []byte(`"method":"`)); ok {
		var method []byte
		method, rest, _ = bytes.Cut(after, []byte(`",`))
		m.Method = string(method)
	}
	key, body, _ := bytes.Cut(rest, []byte(":"))
	m.Failed, m.Body = string(key) == `"error"`, body
	return m
}

// Encode returns the message as it travels, with its closing NUL.
func (m Message) Encode() []byte {
	b := append(make([]byte, 0, len(m.Body)+128), '{')
	if m.ID != 0 {
		b = append(strconv.AppendInt(append(b, `"id":`...), m.ID, 10), ',')
	}
	switch {
	case m.Method != "":
		b = append(b, `"method":"`+m.Method+`","params":`...)
	case m.Failed:
		b = append(b, `"error":`...)
	default:
		b = append(b, `"result":`...)
	}
	b = append(b, m.Body...)
	if m.Session != "" {
		b = append(b, `,"sessionId":"`+m.Session+`"`...)
	}
	return append(b, '}', 0)
}

// ReadAll hands each whole message of r to handle, with its bytes as they
// arrived, until r ends. A message cut short by the end is dropped.
func ReadAll(r io.Reader, handle func(m Message, raw []byte)) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	for {
		raw, err := buffered.ReadBytes(0)
		if err != nil {
			return
		}
		handle(Parse(raw[:len(raw)-1]), raw)
	}
}

// Error is the browser's refusal of a command.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    string `json:"data,omitempty"`
}

// Codes of an Error that callers tell apart.
const (
	CodeServer        = -32000
	CodeUnknownMethod = -32601
)

func (e *Error) Error() string {
	if e.Data != "" {
		return e.Message + ": " + e.Data
	}
	return e.Message
}

// Reply returns the answer to the command with the given id.
func Reply(id int64, result any, err error) Message {
	if err != nil {
		result = Error{Code: CodeServer, Message: err.Error()}
	}
	return Message{ID: id, Failed: err != nil, Body: marshal(result)}
}

// marshal encodes one of this package's own types, none of which can fail.
func marshal(v any) []byte {
	b, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return b
}
