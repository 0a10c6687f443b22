package sandbox

import (
	"context"
	"slices"

	"github.com/dogged/dogged/internal/computer"
)

// Tests choose a back end by name, since they cannot set the environment in parallel.
func named(name string) backend {
	all := backends()
	return all[slices.IndexFunc(all, func(b backend) bool { return b.enforcement().Backend == name })]
}

func OpenOn(name string, spec computer.Spec) (computer.Computer, error) {
	return open(named(name), spec)
}

func Try(ctx context.Context, name string) error { return try(ctx, named(name)) }

var Managed = managed
