package bridge

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"deskhand/internal/bridge/verb"
)

type historyIn struct {
	Limit *int `json:"limit" doc:"the most rows to give; 50 by default"`
}

func (in historyIn) limit() int { return max(0, valueOr(in.Limit, 50)) }

func readsHistory(historyIn) verb.Plan { return verb.Plan{Effect: verb.Read, Needs: verb.Files} }

type ledgerOut struct {
	Actions []verb.Action `json:"actions" doc:"newest first"`
}

func ledgerVerb(program *verb.Program) verb.Verb {
	return verb.Def[historyIn, ledgerOut]{
		Name:        "action_ledger",
		Summary:     "List what was created, changed or refused, and each use of the write opt-in.",
		Example:     `{"limit": 10}`,
		AppOptional: true,
		Plan:        readsHistory,
		Run: func(_ context.Context, _ *verb.Call, in historyIn) (ledgerOut, error) {
			actions, err := program.Ledger().Recent()
			return ledgerOut{newest(actions, in.limit())}, err
		},
	}
}

type timesOut struct {
	Since *time.Time  `json:"since" doc:"when the oldest call counted began; null with no calls"`
	Verbs []verbTimes `json:"verbs" doc:"most called first"`
}

type verbTimes struct {
	Verb     string  `json:"verb"`
	Count    int     `json:"count"`
	Failures int     `json:"failures"`
	P50Sec   float64 `json:"p50Sec"`
	P90Sec   float64 `json:"p90Sec"`
	MaxSec   float64 `json:"maxSec"`
	LastSec  float64 `json:"lastSec"`
}

func timesVerb(program *verb.Program) verb.Verb {
	return verb.Def[historyIn, timesOut]{
		Name:        "verb_times",
		Summary:     "Show how long each verb has taken on this machine lately.",
		AppOptional: true,
		Plan:        readsHistory,
		Run: func(_ context.Context, _ *verb.Call, in historyIn) (timesOut, error) {
			timings, err := program.Timings().Recent()
			out := timesOut{Verbs: []verbTimes{}}
			if len(timings) > 0 {
				out.Since = &timings[0].At
			}
			byVerb := map[string][]verb.Timing{}
			for _, timing := range timings {
				byVerb[timing.Verb] = append(byVerb[timing.Verb], timing)
			}
			for _, runs := range byVerb {
				out.Verbs = append(out.Verbs, summarize(runs))
			}
			slices.SortFunc(out.Verbs, func(a, b verbTimes) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Verb, b.Verb)) })
			out.Verbs = out.Verbs[:min(len(out.Verbs), in.limit())]
			return out, err
		},
	}
}

func summarize(runs []verb.Timing) verbTimes {
	summary := verbTimes{Verb: runs[0].Verb, Count: len(runs)}
	seconds := make([]float64, len(runs))
	for i, run := range runs {
		seconds[i] = math.Round(run.Seconds*1e5) / 1e5
		if run.ErrorCode != "" {
			summary.Failures++
		}
	}
	summary.LastSec = seconds[len(seconds)-1]
	slices.Sort(seconds)
	percentile := func(p float64) float64 { return seconds[int(math.Ceil(p*float64(len(seconds))))-1] }
	summary.P50Sec, summary.P90Sec, summary.MaxSec = percentile(0.5), percentile(0.9), percentile(1)
	return summary
}
