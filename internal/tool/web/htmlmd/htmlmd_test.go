package htmlmd_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dogged/dogged/internal/tool/web/htmlmd"
)

var address = &url.URL{Scheme: "https", Host: "site.test", Path: "/docs/page"}

func TestConvert(t *testing.T) {
	for _, c := range [][2]string{
		{"<title>A &amp; B</title><style>p{}</style><script>a<b</script><nav>Menu</nav><p>One\n  two<p>Three<br>four", "# A & B\n\nOne two\n\nThree\nfour"},
		{`<title>T</title><header>Site</header><main><h1>Own<a href="#own">¶</a></h1>Text</main><footer>Legal</footer>`, "# Own\n\nText"},
		{`<main></main><p>Shown<span hidden>a</span><span style="DISPLAY: none">b</span><svg><style/><title>c</title></svg>.`, "Shown."},
		{`<nav><a href=a>Only</a></nav>`, "[Only](https://site.test/docs/a)"},
		{`<a href="../x?a=1&amp;b=c d"> Up </a>, <a href="javascript:go()">go</a> <a href="#n">note</a><a href=/empty></a>`, "[Up](https://site.test/x?a=1&b=c%20d) , go note"},
		{`<base href="//cdn.test/v2/"><img src=a.png alt=Chart><img src=b.png><img src="data:image/png;base64,AA" alt=" inline">`, "![Chart](https://cdn.test/v2/a.png) inline"},
		{`<a href=/c><h3>Card</h3><p><img src=i alt=Icon> text</p></a>`, "[Card Icon text](https://site.test/c)"},
		{`<p><b>Bold </b><em></em><del>$9</del> <code>a|<em>b</em></code> 10<sup>3</sup>`, "**Bold** ~~$9~~ `a|b` 10^3"},
		{`<b><p>Never closed<p>Next`, "Never closed\n\nNext"},
		{`<ul><li>a<ol start=9><li><p>b<li>c<br>d</ol><li></li><li>e</ul>After`, "- a\n  9. b\n  10. c\n      d\n- e\n\nAfter"},
		{`Before<blockquote><p>a<p>b</blockquote>After`, "Before\n\n> a\n>\n> b\n\nAfter"},
		{`<dl><dt>Term<dd>Meaning<dt>Other</dl>`, "Term\n- Meaning\nOther"},
		{"<pre><code class=language-go>\nif a &lt; b {\n\n\t<b>x</b>()\n}\n</code><button>Copy</button></pre>", "```go\nif a < b {\n\n\tx()\n}\n```"},
		{"<pre><div>```</div><div>b</div></pre>", "``````\n```\nb\n``````"},
		{
			`<table><caption>Cap</caption><tr><th>A<th>B<th>C<tr><td rowspan=2>1<td colspan=2><p>x|y<p>z<tr><td><td>3</table>`,
			"Cap\n\n| A | B | C |\n|-|-|-|\n| 1 | x\\|y z | |\n| | | 3 |",
		},
		{`<table><tr><td><h1>Layout</h1><td><table><tr><td>a</table>End</table>`, "# Layout\n\n| a |\n|-|\n\nEnd"},
	} {
		if got, whole := htmlmd.Convert(c[0], address); got != c[1] || !whole {
			t.Errorf("%s gave\n%s\nwant\n%s", c[0], got, c[1])
		}
	}
}

func TestLargePagesAreBounded(t *testing.T) {
	var unclosed strings.Builder
	for i := range 200 {
		fmt.Fprintf(&unclosed, "<b id=%d>", i)
	}
	for _, c := range []struct {
		page  string
		whole bool
	}{
		{strings.Repeat("<div><blockquote>", 1000) + "end", true},
		{"<p>" + unclosed.String() + strings.Repeat("<p>x", 3000) + "end", true},
		{strings.Repeat("<br>x", 200_001) + "end", false},
		{`<base href="/` + strings.Repeat("x", 900) + `/">` + strings.Repeat("<a href=a>x", 12_000) + "end", false},
	} {
		got, whole := htmlmd.Convert(c.page, address)
		if whole != c.whole || strings.HasSuffix(got, "end") != whole || len(got) > 11<<20 {
			t.Errorf("%.30s gave %d bytes, whole: %v", c.page, len(got), whole)
		}
	}
}

func TestNoWordIsLostInAnyNesting(t *testing.T) {
	tags := rapid.SampledFrom(strings.Fields("p div ul ol li dl dt dd blockquote pre code b h2 h3 table tbody tr td th caption br span a"))
	for seed := range 300 {
		var page strings.Builder
		picked := rapid.SliceOfN(tags, 2, 12).Example(seed)
		for i, tag := range picked {
			fmt.Fprintf(&page, "<%s%s>w%d. ", "/"[:(seed>>i)&(seed>>(i+1))&1], tag, i)
		}
		got, _ := htmlmd.Convert(page.String(), address)
		for i := range picked {
			if strings.Count(got, fmt.Sprintf("w%d.", i)) != 1 {
				t.Fatalf("%s gave\n%s", &page, got)
			}
		}
	}
}
