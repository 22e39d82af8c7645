package project

import (
	"errors"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/table"
)

// ReadTable reads a user's CSV or XLSX file.
func ReadTable(path string) ([]table.Sheet, error) {
	sheets, err := table.Read(path)
	if errors.Is(err, table.ErrTooLarge) {
		return nil, verb.Fail(verb.CodeLimitExceeded, "%s cannot be read: %w", path, err)
	}
	return sheets, Explain(path, err)
}
