//go:build linux

package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// pup's aims against agent-browser.
const (
	meanTarget   = 0.8
	singleTarget = 1.1
)

func (t *tool) medianMs(operation string) float64 {
	sorted := slices.Sorted(slices.Values(t.times[operation]))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]).Seconds() * 1000 / 2
}

// report prints the medians and pup's ratios as Markdown. It fails if pup misses its aims.
func report(w io.Writer, tools []*tool) (missed error) {
	heading := func(first, last string) {
		fmt.Fprintf(w, "\n| %s | %s | %s |\n|---%s|\n", first, strings.Join(operations, " | "), last, strings.Repeat("|--:", len(operations)+1))
	}
	heading("Median, ms", "snapshot, bytes")
	byName := map[string]*tool{}
	for _, t := range tools {
		byName[t.name] = t
		fmt.Fprintf(w, "| %s |", t.name)
		for _, operation := range operations {
			fmt.Fprintf(w, " %.1f |", t.medianMs(operation))
		}
		fmt.Fprintf(w, " %d |\n", t.snapshotBytes)
	}

	heading("pup's time as a share of", "geometric mean")
	for _, rival := range tools {
		pup := byName[pupMCP]
		if rival.name == agentBrowser {
			pup = byName[pupCLI]
		}
		if pup == nil || strings.HasPrefix(rival.name, "pup") {
			continue
		}
		fmt.Fprintf(w, "| %s |", rival.name)
		product, worst := 1.0, 0.0
		for _, operation := range operations {
			ratio := pup.medianMs(operation) / rival.medianMs(operation)
			product, worst = product*ratio, max(worst, ratio)
			fmt.Fprintf(w, " %.2f |", ratio)
		}
		mean := math.Pow(product, 1/float64(len(operations)))
		fmt.Fprintf(w, " **%.2f** |\n", mean)
		if rival.name == agentBrowser && (mean > meanTarget || worst > singleTarget) {
			missed = errors.New(fmt.Sprint("against agent-browser pup aims at a mean of ", meanTarget, ", with no ratio above ", singleTarget))
		}
	}
	for _, t := range tools {
		if t.remark != nil {
			remark, err := t.remark()
			fmt.Fprintf(w, "\n%s\n", remark)
			missed = errors.Join(missed, err)
		}
	}
	return missed
}
