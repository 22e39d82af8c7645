package desktop

import "errors"

// ErrNoPrompt means that this desktop has no way to put a notice or a question to the user.
var ErrNoPrompt = errors.New("there is no desktop on which to ask the user")

// Notice is a message for the user. Its text is always shown as text.
//
// Notify shows one without taking the keyboard. Ask also offers one choice, which no stray key can
// make, and tells whether the user took it; when its context ends, the question is withdrawn.
type Notice struct {
	Program, Title, Body string
}
