//go:build linux

package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// result holds one agent's samples.
type result struct {
	agent   agent
	samples map[workload][]sample
}

func (r *result) add(w workload, s sample) {
	if r.samples == nil {
		r.samples = map[workload][]sample{}
	}
	r.samples[w] = append(r.samples[w], s)
}

// figure is the median of a value over a workload's trials, or NaN without any.
func (r result) figure(w workload, value func(sample) float64) float64 {
	var values []float64
	for _, s := range r.samples[w] {
		values = append(values, value(s))
	}
	return median(values)
}

func (r result) start() float64 {
	return r.figure(short, func(s sample) float64 { return milliseconds(s.start) })
}

func (r result) step() float64 {
	return r.figure(short, func(s sample) float64 { return medianStep(s.steps) })
}

// stepAt is the overhead of the steps that lead up to the nth.
func (r result) stepAt(n int) float64 {
	return r.figure(long, func(s sample) float64 { return medianStep(s.steps[n-stepSpan : n]) })
}

func (r result) memory(w workload) float64 {
	return r.figure(w, func(s sample) float64 { return float64(s.memory) / 1e6 })
}

func (r result) firstRequest() float64 {
	return r.figure(short, func(s sample) float64 { return float64(s.firstRequest) / 1e3 })
}

// target is a bound on the ratio of one of Dogged's figures to a reference.
type target struct {
	what             string
	value, reference float64
	against          string
	limit            float64
}

// targets lists those that the results can decide.
func targets(results []result) []target {
	open := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return r.agent.sandboxed })
	all := openTargets(open)
	if both := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return !r.agent.sandboxed }); len(both) == 2 {
		all = append(all, target{"sandboxed step, ms", both[0].step(), both[1].step(), both[1].agent.name, 1.0 / 8})
	}
	return all
}

// openTargets are those without a sandbox. Dogged's result comes first.
func openTargets(results []result) []target {
	if len(results) == 0 || !results[0].agent.subject {
		return nil
	}
	dogged, peers := results[0], results[1:]
	all := []target{
		{"step 500, ms", dogged.stepAt(lateStep), dogged.stepAt(earlyStep), "step 50", 1.5},
		{"first request, kB", dogged.firstRequest(), 8, "fixed", 1},
	}
	if len(peers) == 0 {
		return all
	}
	versus := func(what string, value float64, figure func(result) float64, limit float64) target {
		best := peers[0]
		for _, peer := range peers {
			if figure(peer) < figure(best) {
				best = peer
			}
		}
		return target{what, value, figure(best), best.agent.name, limit}
	}
	// Even flooded, Dogged is held to what the peers need for ordinary steps.
	memory := func(r result) float64 { return r.memory(short) }
	return append(all,
		versus("step, ms", dogged.step(), result.step, 1.0/3),
		versus("start, ms", dogged.start(), result.start, 1.0/4),
		versus("memory, MB", dogged.memory(short), memory, 1.0/3),
		versus("memory with 200 MB printed, MB", dogged.memory(flood), memory, 1.0/3),
	)
}

// report prints Markdown tables, and returns whether every target was met.
func report(out io.Writer, results []result) (met bool) {
	w := tabwriter.NewWriter(out, 0, 0, 1, ' ', 0)
	defer w.Flush()
	fmt.Fprint(w, "| agent\t| start, ms\t| step, ms\t| step 50\t| step 500\t| memory, MB\t| with 200 MB printed\t| first request, kB\t|\n")
	fmt.Fprint(w, "| ---\t| ---\t| ---\t| ---\t| ---\t| ---\t| ---\t| ---\t|\n")
	for _, r := range results {
		row := fmt.Sprintf("| %s\t| %.0f\t| %.1f\t| %.1f\t| %.1f\t| %.0f\t| %.0f\t| %.1f\t|\n", r.agent.name,
			r.start(), r.step(), r.stepAt(earlyStep), r.stepAt(lateStep), r.memory(short), r.memory(flood), r.firstRequest())
		fmt.Fprint(w, strings.ReplaceAll(row, "NaN", "-"))
	}
	met = true
	for i, t := range targets(results) {
		if i == 0 {
			fmt.Fprint(w, "\n| figure\t| dogged\t| against\t| ratio\t| at most\t| target\t|\n| ---\t| ---\t| ---\t| ---\t| ---\t| ---\t|\n")
		}
		ratio, verdict := t.value/t.reference, "met"
		if math.IsNaN(ratio) || ratio > t.limit {
			met, verdict = false, "missed"
		}
		fmt.Fprintf(w, "| %s\t| %.1f\t| %.1f (%s)\t| %.2f\t| %.2f\t| %s\t|\n", t.what, t.value, t.reference, t.against, ratio, t.limit, verdict)
	}
	return met
}

func medianStep(steps []time.Duration) float64 {
	values := make([]float64, len(steps))
	for i, d := range steps {
		values[i] = milliseconds(d)
	}
	return median(values)
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
