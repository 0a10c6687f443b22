package spec

import (
	"path"
	"slices"
	"strings"
)

// addScope takes an entry's globs and paths. Whatever else it says is a constraint.
func (s *Spec) addScope(entry string) {
	if isNone(entry) || among(strings.Join(words(entry), " "), "any file|all files|any|anything") {
		return
	}
	globs, remark := leadingPaths(entry)
	if mentions(remark, "not|never|except|excluded|untouched|unchanged|read only|不|禁止|只读|除|không|trừ") {
		globs = nil
	}
	s.Scope = append(s.Scope, globs...)
	if len(globs) == 0 || remark != "" {
		s.Constraints = append(s.Constraints, "Scope: "+entry)
	}
}

func (s *Spec) exclude(entry string) {
	if !isNone(entry) {
		s.Constraints = append(s.Constraints, "Out of scope: "+entry)
	}
}

// leadingPaths splits "`src/**`, `go.mod` - the parser" after its paths. Paths
// that are not code count only when there is nothing else.
func leadingPaths(entry string) (paths []string, remark string) {
	remark = entry
	for {
		before, code, after, found := codeSpan(remark)
		if !found || !among(strings.Join(words(before), " "), "|and|only|和|仅|và|chỉ") || !isPath(code) {
			break
		}
		paths, remark = append(paths, code), after
	}
	if paths != nil {
		return paths, trim(remark, " .,;")
	}
	paths = strings.FieldsFunc(strings.TrimRightFunc(entry, anyOf(".;")), anyOf(" ,;"))
	if slices.ContainsFunc(paths, func(p string) bool { return !isPath(p) || !isASCII(p) && !strings.Contains(p, "/*") }) {
		return nil, entry
	}
	return paths, ""
}

func isPath(s string) bool {
	ext := path.Ext(s)
	switch {
	case s == "" || strings.ContainsAny(s, " `():<>") || among(fold(s), "node.js|next.js|vue.js|and/or|n/a"):
		return false
	case strings.HasPrefix(s, "**") && !strings.HasPrefix(s, "**/") && s != "**": // bold
		return false
	case strings.Contains(s, "/"):
		return s != strings.ToUpper(s) || strings.Contains(s, "*") // not CI/CD
	}
	return strings.Contains(s, "*") || len(ext) > 1 && ext == strings.ToLower(ext) && !startsWith(ext[1:], digits) ||
		among(s, "src|lib|test|tests|docs|cmd|internal|Makefile|Dockerfile|LICENSE|README")
}

func isNone(entry string) bool {
	return len(entry) < 40 && among(strings.Join(words(entry), " "), "|none|n a|nothing|none so a judge would decide|无|没有|無|không|không có")
}
