package sim

import (
	"bytes"
	"encoding/json"
)

// exitApp discards unsaved changes without a word. A session that never held a document may decline.
func (s *Simulator) exitApp(args) any {
	if !s.NeedsPriming || s.LastID > 0 {
		s.Quit()
	}
	return nil
}

// IsWholeFile reports whether content is all of a simulated part, assembly or drawing.
func IsWholeFile(content []byte) bool {
	model, simulated := bytes.CutPrefix(content, []byte(nativeHeader))
	return simulated && json.Valid(model)
}
