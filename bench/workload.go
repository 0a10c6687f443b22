//go:build linux

package main

import (
	"fmt"
	"slices"
)

// doneFile is written by a workload's last command. It is Dogged's check, and
// shows for every agent that commands were really run.
const doneFile = "done"

// workload is a number of shell steps.
type workload struct {
	name  string
	steps int
}

// The steps whose overheads are compared, and how many up to each are taken.
const (
	earlyStep = 50
	lateStep  = 500
	stepSpan  = 25
)

var (
	short = workload{"50 steps", earlyStep}
	long  = workload{"500 steps", lateStep}
	flood = workload{"200 MB of output", 3}
)

func workloads(runs int) []workload {
	return append(slices.Repeat([]workload{short}, runs), long, flood)
}

// command is what a step runs; steps count from 1. No two are alike, and every
// fiftieth writes a file, so that no agent takes the run for a stall.
func (w workload) command(step int) string {
	switch {
	case step == w.steps:
		return "touch " + doneFile
	case w == flood && step == 2:
		return "yes 0123456789012345678901234567890123456789012345678 | head -c 200000000"
	case step%50 == 10:
		return fmt.Sprintf("touch step-%d", step)
	}
	return fmt.Sprintf("echo step %d", step)
}
