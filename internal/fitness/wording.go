package fitness

import (
	"iter"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Phrases in English, Chinese and Vietnamese, parted by |. One that ends in * may go on. Vietnamese keeps
// its accents, without which too many words are alike; long phrases are given without them too.
const (
	tasteWords = "beautiful|beautify|prettier looking|look pretty|more pretty|nicer|look nice|looks nice|look good|looks good|look better|looks better|" +
		"elegant|delightful|stylish|sleek|catchy|appealing|attractive|look modern|more modern|more professional|look professional|" +
		"feel better|feel more|more fun|more engaging|more intuitive|user friendly|polish the|awesome|" +
		"好看|漂亮|美观|美化|美觀|优雅|優雅|高级感|吸引人|更有趣|顺眼|更现代|更友好|" +
		"đẹp|bắt mắt|thanh lịch|hấp dẫn|hiện đại hơn|chuyên nghiệp hơn|thân thiện hơn|dep hon|bat mat"
	vagueWords = "improve*|better|enhance*|optimize|optimise|clean up|cleanup|cleaner|tidy|modernize|modernise|faster|as possible|more robust|more maintainable|" +
		"more readable|brainstorm|explore|think about|whatever|perfect|" +
		"改进|改善|改進|优化|優化|更好|完善|提升|尽可能|整理一下|更快|想想|" +
		"cải thiện|cải tiến|tối ưu|tốt hơn|nhanh hơn|dọn dẹp|càng tốt|nâng cao|cai thien|toi uu|tot hon"
	// Upkeep is a duty that recurs: not "add a daily report", nor "keep the tests passing while you do it".
	upkeepWords = "keep an eye|from now on|indefinitely|going forward|on an ongoing basis|as they come in|as they arrive|whenever a new|whenever new|" +
		"长期维护|長期維護|持续关注|持续监控|持续跟进|盯着|保持最新|从现在起|从今以后|" +
		"từ nay|từ giờ|lâu dài|luôn cập nhật|luôn được cập nhật|luôn mới|luon cap nhat"
	recurringWords = "every day|every morning|every night|every week|every hour|every month|every monday|every friday|each day|each morning|each night|each week|" +
		"daily|weekly|nightly|hourly|monthly|continuously|regularly|periodically|forever|" +
		"每天|每周|每週|每日|每晚|每小时|每月|定期|持续地|" +
		"mỗi ngày|hàng ngày|hằng ngày|mỗi tuần|hàng tuần|hằng tuần|mỗi sáng|mỗi đêm|mỗi giờ|hàng tháng|định kỳ|thường xuyên|liên tục|moi ngay|hang tuan"
	watchOpenings = "monitor|watch|maintain|babysit|监控|監控|维护|theo dõi|giám sát|duy trì|theo doi"
	buildWords    = "add|implement|build|create|write|fix|fixes|port|migrate|refactor|why|添加|增加|新增|实现|實現|修复|修復|编写|写一个|thêm|sửa|viết|xây dựng|tạo"
	smallWords    = "typo|misspelling|one line|one liner|single line|bump the version|bump version|copyright year|add a comment|rename the variable|" +
		"rename a variable|to gitignore|to the gitignore|missing semicolon|missing comma|" +
		"错别字|錯別字|拼写错误|笔误|一行|版本号改|版权年份|加个注释|加一句注释|" +
		"lỗi chính tả|lỗi đánh máy|một dòng|tăng số phiên bản|năm bản quyền|đổi tên biến|loi chinh ta"
	manyWords    = "all|every|each|across|throughout|checker|detect*|所有|全部|每个|整个|tất cả|toàn bộ|mọi|các"
	outwardWords = "to production|to prod|in production database|production database|live database|publish to|publish it|publish the package|force push|git push|" +
		"push to main|push to master|email all|email every|email the customers|send the newsletter|send the invoices|drop the table|drop the database|" +
		"terraform apply|npm publish|" +
		"部署到生产|发布到|部署上线|发布上线|并上线|生产数据库|线上数据库|推送到|群发|" +
		"lên production|lên môi trường thật|phát hành lên|cơ sở dữ liệu production|gửi email cho tất cả|đẩy lên"
	negations = "not|never|don t|without|no|不要|不得|禁止|别把|别去|别再|千万别|无需|không|đừng"
)

// maxWording bounds what is read of an objective. A longer one is a document, in which a word proves nothing.
const maxWording = 600

// wording is what an objective's words alone suggest. Each string is the phrase that suggests it.
type wording struct {
	taste, vague, upkeep, small, outward string
	// exact means that it gives a number, a path or a piece of code.
	exact bool
}

func readWording(objective string) (w wording) {
	if len(objective) > maxWording {
		objective, _, _ = strings.Cut(strings.ToValidUTF8(objective[:maxWording], ""), "\n")
	}
	var asked []string
	for clause := range clauses(objective) {
		if !fold(clause).has(negations) {
			asked = append(asked, clause)
		}
	}
	text := fold(strings.Join(asked, " "))
	w = wording{taste: text.find(tasteWords), vague: text.find(vagueWords), upkeep: text.upkeep(), outward: text.find(outwardWords)}
	if len(text) < 120 && len(asked) <= 2 && !text.has(manyWords) {
		w.small = text.find(smallWords)
	}
	w.exact = strings.ContainsFunc(objective, unicode.IsDigit) || strings.ContainsAny(objective, "`/_") || namesFile(objective)
	return w
}

func namesFile(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if before, after, _ := strings.Cut(strings.TrimRight(word, "."), "."); len(before) > 1 && after != "" {
			return true
		}
	}
	return false
}

// clauses cuts text where a negation would end.
func clauses(text string) iter.Seq[string] {
	text = strings.NewReplacer(". ", "\n", ", ", "\n", " but ", "\n", " without ", "\nwithout ", " mà không ", "\nkhông ").Replace(text)
	return strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("\n;。，；", r) })
}

// folded is words in lower case, each with a space on both sides.
type folded string

func fold(text string) folded {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(text)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
	return folded(" " + strings.Join(words, " ") + " ")
}

func (f folded) has(phrases string) bool { return f.find(phrases) != "" }

// find returns the first of the phrases that the text has, or "".
func (f folded) find(phrases string) string {
	for phrase := range strings.SplitSeq(phrases, "|") {
		stem, goesOn := strings.CutSuffix(phrase, "*")
		wanted := " " + stem + " "
		if isChinese(stem) {
			wanted = stem
		} else if goesOn {
			wanted = " " + stem
		}
		if strings.Contains(string(f), wanted) {
			return stem
		}
	}
	return ""
}

func isChinese(phrase string) bool {
	return strings.ContainsFunc(phrase, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

func (f folded) upkeep() string {
	if phrase := f.find(upkeepWords); phrase != "" {
		return phrase
	}
	if f.has(buildWords) {
		return ""
	}
	if opening := f.find(watchOpenings); opening != "" && strings.HasPrefix(string(f), " "+opening) {
		return opening
	}
	if strings.HasPrefix(string(f), " keep ") && f.has("up to date|updated|current|green|in sync|fresh") {
		return "keep"
	}
	return f.find(recurringWords)
}
