package ab

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
)

// Refusal is ab's own answer, or another bridge's, that a verb failed.
type Refusal struct {
	Code    string `json:"errorCode"` // often empty
	Message string `json:"error"`
	Hint    string `json:"_hint"`
}

func (r *Refusal) Error() string { return cmp.Or(r.Message, r.Code, "refused with no reason given") }

type members map[string]json.RawMessage

// decode reads a reply of any of ab's three shapes. It never quotes one, which may hold a secret.
func decode(status int, reply []byte, out any) error {
	fields, failed := flatten(reply)
	if fields == nil {
		return fmt.Errorf("ab answered %d %s, and no JSON object", status, http.StatusText(status))
	}
	flat, _ := json.Marshal(fields) // they came from JSON
	if failed || status != http.StatusOK {
		refusal := &Refusal{}
		_ = json.Unmarshal(flat, refusal) // a member of another type is left out
		return refusal
	}
	if err := json.Unmarshal(flat, out); err != nil {
		return fmt.Errorf("ab's reply has an unexpected form: %w", err)
	}
	return nil
}

// flatten lifts what stands under "data", or as JSON in the string "output", to the top. Inner
// values win, but a failure at any level is a failure.
func flatten(object []byte) (fields members, failed bool) {
	if json.Unmarshal(object, &fields) != nil {
		return nil, false
	}
	failed = string(fields["success"]) == "false" || string(fields["status"]) == `"error"`
	var output string
	_ = json.Unmarshal(fields["output"], &output) // it may be absent, or prose
	for _, nested := range [][]byte{[]byte(output), fields["data"]} {
		inner, innerFailed := flatten(nested)
		maps.Copy(fields, inner)
		failed = failed || innerFailed
	}
	return fields, failed
}
