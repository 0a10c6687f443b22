//go:build !linux

package main

import "log"

func main() {
	log.SetFlags(0)
	log.Fatal("bench: run this on Linux, since it needs namespaces and /proc")
}
