// Context measures what Dogged resends and what it keeps, on the scripted model's
// cache and a fake clock. docs/performance.md gives the method.
//
//	go run ./bench/context
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/dogged/dogged/internal/model"
)

// A trial makes its rigs within a scratch folder.
type trial struct {
	name    string
	measure func(ctx context.Context, scratch string) ([]figure, error)
}

var wires = []model.Wire{model.Messages, model.Responses, model.Chat}

// figure is a measurement. One with no target is only reported.
type figure struct {
	name, measured, target string
	missed                 bool
}

func main() {
	log.SetFlags(0)
	only := flag.String("only", "", "run only this `trial`: goal, tools, week or forgetting")
	seed := flag.Uint64("seed", 1, "the `number` from which the goal's steps and the week's chat are drawn")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, *only, *seed)
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(ctx context.Context, only string, seed uint64) error {
	trials := []trial{{"goal", longGoal(seed)}, {"tools", manyTools}, {"week", weekOfChat(seed)}, {"forgetting", forgetting}}
	trials = slices.DeleteFunc(trials, func(t trial) bool { return only != "" && t.name != only })
	if len(trials) == 0 {
		return fmt.Errorf("%q is not a trial; see -help", only)
	}
	scratch, err := os.MkdirTemp("", "dogged-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	var figures []figure
	for _, t := range trials {
		log.Print("measuring: ", t.name)
		taken, err := t.measure(ctx, scratch)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		figures = append(figures, taken...)
	}
	return report(figures)
}

func report(figures []figure) (err error) {
	fmt.Println("| figure | measured | target |\n|---|---|---|")
	for _, f := range figures {
		if f.missed {
			f.target, err = f.target+": missed", errors.New("a target was missed")
		}
		fmt.Printf("| %s | %s | %s |\n", f.name, f.measured, f.target)
	}
	return err
}
