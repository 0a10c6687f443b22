package check_test

import (
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/check"
)

var sameRuns = [][2]string{
	{"ok  \tpkg\t0.003s\tcoverage: 5.0%", "ok  \tpkg\t(cached)\tcoverage: 5.0%"},
	{"--- FAIL: TestA (0.00s)\n--- FAIL: TestB (1m2.5s)\n", "--- FAIL: TestB (0.10s)\r\n--- FAIL: TestA (12.00s)"},
	{"goroutine 7 [running]:\nf(0xc000012345)\n-test.shuffle 17", "goroutine 21 [running]:\nf(0xc0000ab000)\n-test.shuffle 4"},
	{"2026/01/02 15:04:05 dial 127.0.0.1:43211", "2026/01/03 09:00:00 dial 127.0.0.1:51000"},
	{"open /tmp/TestA123/001/a.txt: no", "open /tmp/TestA98765/001/a.txt: no"},
	{"/var/folders/ab/c/T/x1.txt /tmp/tmpa_1 /tmp/pytest-of-me/pytest-3", "/var/folders/ab/c/T/y2.txt /tmp/tmpzz9 /tmp/pytest-of-me/pytest-14"},
	{"====== 1 failed in 0.31s ======", "==== 1 failed in 65.12s (0:01:05) ==="},
	{"Using --randomly-seed=12\nassert <A at 0x7f3a2b1c9d60>", "Using --randomly-seed=987\nassert <A at 0x7f0000000010>"},
	{"✕ is as expected (5 ms)\nTime:  1.2 s, estimated 2 s\nSeed: -12", "✕ is as expected\nTime:  0.85 s\nSeed: 7"},
	{"# duration_ms 45.1\n(node:123) Warning", "# duration_ms 7\n(node:9) Warning"},
	{"   Compiling a v0.1.0\nFinished in 1m 03s\nthread 'a' (12) panicked", "Finished in 0.01s\nthread 'a' (345) panicked"},
	{"Total time:  2.3 s\nFinished at: 2026-01-02T15:04:05Z\nA@1b6d3586", "Total time:  01:02 min\nFinished at: 2026-02-03T01:00:09.5Z\nA@4554617"},
	{"Finished in 0.1 seconds, 812.5 runs/s", "Finished in 1 minute 2 seconds, 9.1 runs/s"},
	{"\x1b[31mFAIL\x1b[0m 12µs", "FAIL 1.5ms"},
}

func TestFingerprintIgnoresNoise(t *testing.T) {
	for _, runs := range sameRuns {
		if check.Fingerprint(runs[0]) != check.Fingerprint(runs[1]) {
			t.Errorf("these differ:\n%q\n%q", runs[0], runs[1])
		}
	}
}

func TestFingerprintKeepsSignal(t *testing.T) {
	for _, runs := range [][2]string{
		{"40 failed in 0.3s", "39 failed in 0.3s"},
		{strings.Repeat("FAIL\n", 40), strings.Repeat("FAIL\n", 38)},
		{"FF..", "F..."},
		{"5 skipped, 3 mismatches", "5 skipped, 2 mismatches"},
		{"in 0.3s 4 failed", "in 0.3s 3 failed"},
		{"got 2s, want 5s", "got 3s, want 5s"},
		{"Expected: 2026-01-02T10:00:00Z", "Expected: 2026-01-02T11:00:00Z"},
		{"due 2026-01-02", "due 2026-01-03"},
		{"sum 0xdeadbeef", "sum 0xdeadbeee"},
		{"coverage: 71.5%", "coverage: 71.6%"},
		{`got "a b"`, `got "a  b"`},
		{"a == b", "a === b"},
		{"a.go:12:34: bad", "a.go:13:34: bad"},
		{"/tmp/work/a.go:12: bad", "/tmp/work/b.go:12: bad"},
		{"TestA/case_1s", "TestA/case_2s"},
		{"test_seed (3)", "test_seed (4)"},
		{"a 1\nb 2", "a 2\nb 1"},
	} {
		if check.Fingerprint(runs[0]) == check.Fingerprint(runs[1]) {
			t.Errorf("these are the same:\n%q\n%q", runs[0], runs[1])
		}
	}
}

func FuzzFingerprint(f *testing.F) {
	for _, runs := range sameRuns {
		f.Add(runs[0])
	}
	f.Fuzz(func(t *testing.T, output string) {
		if check.Fingerprint(output) == check.Fingerprint("1 failed\n"+output) {
			t.Error("another line made no difference")
		}
	})
}

func BenchmarkFingerprint(b *testing.B) {
	const failure = "--- FAIL: TestParse/empty_input (0.01s)\n    parse_test.go:42: Parse(\"\") = 3, want 4\nok  \texample.com/pkg\t0.003s\n"
	output := strings.Repeat(failure, 30_000/len(failure))
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		check.Fingerprint(output)
	}
}
