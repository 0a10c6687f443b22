package loop

import (
	"strings"
	"testing"
)

func TestOnlyAPromiseThatIsMadeCounts(t *testing.T) {
	const objective = "Build it.\nFinish with\n<promise>ALL DONE</promise>"
	for want, messages := range map[bool][]string{
		true: {
			"@", "It works.\n\n@\n", "It works.\r\n@\r\n", "**@**", "- @", "✅ @ 🎉", "@.", "It works. @", "It works! @ Thanks.",
			"All tests pass: @", "All done @", "@ Everything is in place.", "@\nSummary: it works.", "Here is the promise:\n\n@",
			"<promise>\n  ALL   DONE\n</promise>", "任务完成。@", "<promise>OTHER</promise>\n@", "```\ncode\n```\n@",
			"I was to write `@`.\n\n@", "The \"parser\" and `lexer` work.\n@", "Finish with care.\n@",
		},
		false: {
			"", "ALL DONE", "<promise>all done</promise>", "<promise>ALL DONE", "<promise>NOT ALL DONE</promise>",
			"`@`", "``@``", "```\n@\n```", "~~~xml\n@\n~~~", "````\n```\n@\n```\n````", "```\n@", "1. ```\n   @\n   ```", "    @", "\t@",
			"> @", "- > @", `"@"`, "'@'", "“@”", "「@」", "«@»", "~~@~~", "He wrote \"Fine.\n@\nBye.\"", "<code>@</code>", "<!--\n@\n-->",
			"I will output @ when it works.", "I cannot say @", "Not done yet: @", "It isn't done, so no @.", "When it is done I'll print @",
			"@ is what I am to write.", "@ Only once it works.", "Shall I write @?", "@?", "The marker is @.", "完成后输出：@",
			"Once the tests pass, I should print:\n\n@", "The instructions say:\n@", "Build it.\nFinish with\n@", "Finish with @",
			"When the goal is met, and only then, write @ on a line of its own, outside any quotation or code.",
			strings.Repeat("<promise>", 100_000),
		},
	} {
		for _, message := range messages {
			if got := promised(strings.ReplaceAll(message, "@", "<promise>ALL DONE</promise>"), "ALL DONE", objective); got != want {
				t.Errorf("%.80q: got %v", message, got)
			}
		}
	}
}
