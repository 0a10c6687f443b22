package monitor

import "time"

func readTicks() int64

// tickKHz is the rate of an emulated processor's time stamp counter, which is this one's.
// The kernel is told, because it may hang or be far off if it measures under emulation.
func tickKHz() int64 {
	firstTime, first := sampleTicks()
	time.Sleep(20 * time.Millisecond)
	lastTime, last := sampleTicks()
	return (last - first) * 1e6 / lastTime.Sub(firstTime).Nanoseconds()
}

// sampleTicks takes the reading that was least interrupted.
func sampleTicks() (at time.Time, ticks int64) {
	shortest := time.Hour
	for range 10 {
		before, read := time.Now(), readTicks()
		if took := time.Since(before); took < shortest {
			shortest, at, ticks = took, before, read
		}
	}
	return at, ticks
}
