package swx

import (
	"context"

	"deskhand/internal/bridge/verb"
)

func (sw *solidworks) signInOnce(context.Context, *verb.Call) error { return nil }
