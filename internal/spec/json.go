package spec

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/dogged/dogged/internal/output"
)

func isJSON(name, text string) bool {
	if ext := strings.ToLower(path.Ext(name)); among(ext, ".json|.jsonc|.json5|.md|.markdown") {
		return strings.HasPrefix(ext, ".json")
	}
	return startsWith(skip(text, "[ \t\n"), "{")
}

// jsonFile keeps the first error, so that readers of fields need not return one.
type jsonFile struct {
	*file
	newlines []int
	err      error
}

func parseJSON(f *file) (*jsonFile, *hujson.Value, error) {
	j := &jsonFile{file: f}
	for i := range len(f.text) {
		if f.text[i] == '\n' {
			j.newlines = append(j.newlines, i)
		}
	}
	data := j.straighten()
	if j.err != nil {
		return nil, nil, j.err
	}
	root, err := hujson.Parse(data)
	if err != nil {
		var line int
		where, why, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
		_, _ = fmt.Sscanf(where, "line %d", &line) // without it, the error is about the whole file
		return nil, nil, f.errorf(min(line, len(j.newlines)+1), "this is not valid JSON: %s", output.Prefix(why, 200))
	}
	return j, &root, nil
}

// straighten gives the text with ASCII for its full-width punctuation and curly
// delimiters, padded so that offsets hold. It also enforces MaxDepth and MaxValues.
func (j *jsonFile) straighten() []byte {
	data := []byte(j.text + "\n") // a last comment needs its ending
	depth, values := 0, 0
	for i := 0; i < len(j.text) && j.err == nil; {
		r, size := utf8.DecodeRuneInString(j.text[i:])
		switch plain := narrow(r); {
		case r == '"':
			size = stringLength(j.text[i:])
		case r == '“' || r == '”':
			if end := strings.IndexAny(j.text[i+size:], "”\n"); end >= 0 && j.text[i+size+end] != '\n' {
				copy(data[i:], `  "`)
				copy(data[i+size+end:], `"  `)
				size += end + size
			}
		case strings.HasPrefix(j.text[i:], "//"):
			size = lengthThrough(j.text[i:], "\n")
		case strings.HasPrefix(j.text[i:], "/*"):
			size = 2 + lengthThrough(j.text[i+2:], "*/")
		case depth == 0 && strings.HasPrefix(j.text[i:], "```"): // pasted from a chat
			size = len("```") + len(j.text[i+3:]) - len(strings.TrimLeft(j.text[i+3:], "`jsonc5"))
			copy(data[i:], strings.Repeat(" ", size))
		case strings.ContainsRune("{}[],: ", plain):
			copy(data[i:i+size], string(plain)+"  ")
			switch plain {
			case '{', '[':
				depth++
			case '}', ']':
				depth--
			case ',':
				values++
			}
		}
		if depth > MaxDepth {
			j.failf(i, "values are nested more than %d deep; flatten them", MaxDepth)
		} else if values > MaxValues {
			j.failf(i, "there are more than %d values; split the file", MaxValues)
		}
		i += size
	}
	return data
}

func stringLength(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(s)
}

func lengthThrough(s, end string) int {
	_, after, _ := strings.Cut(s, end)
	return len(s) - len(after)
}

func (j *jsonFile) line(offset int) int {
	before, _ := slices.BinarySearch(j.newlines, offset)
	return before + 1
}

func (j *jsonFile) failf(offset int, format string, args ...any) {
	if j.err == nil {
		j.err = j.errorf(j.line(offset), format, args...)
	}
}

// field is an object's member. Its key is the same for dependsOn and depends_on.
type field struct {
	name, key string
	value     *hujson.Value
}

func (j *jsonFile) fields(object *hujson.Object) []field {
	fields := make([]field, len(object.Members))
	seen := map[string]int{}
	for i := range object.Members {
		member := &object.Members[i]
		name := scalar(&member.Name)
		if first, twice := seen[name]; twice && name != "" && !startsWith(name, "/_#") { // such names hold comments
			j.failf(member.Name.StartOffset, "%q is already given on line %d; keep one", name, j.line(first))
		}
		seen[name] = member.Name.StartOffset
		fields[i] = field{name, strings.Join(words(name), ""), &member.Value}
	}
	return fields
}

// scalar is the text of a string, number or boolean, and empty for all else.
func scalar(v *hujson.Value) string {
	literal, ok := v.Value.(hujson.Literal)
	switch {
	case !ok || literal.Kind() == 'n':
		return ""
	case literal.Kind() == '"' && !slices.Contains(literal, '\\'):
		return strings.TrimSpace(respace(string(literal[1 : len(literal)-1])))
	}
	return strings.TrimSpace(strings.ReplaceAll(respace(literal.String()), "\r\n", "\n"))
}

// elements takes a lone value as a list of one.
func elements(v *hujson.Value) (list []*hujson.Value) {
	array, ok := v.Value.(*hujson.Array)
	if !ok {
		return []*hujson.Value{v}
	}
	for i := range array.Elements {
		list = append(list, &array.Elements[i])
	}
	return list
}

// texts gives each element on one line.
func texts(v *hujson.Value) (list []string) {
	for _, element := range elements(v) {
		if text := flatten(element); text != "" {
			list = append(list, text)
		}
	}
	return list
}

func flatten(v *hujson.Value) string {
	switch value := v.Value.(type) {
	case *hujson.Array:
		return strings.Join(texts(v), "; ")
	case *hujson.Object:
		var parts []string
		for i := range value.Members {
			if text := flatten(&value.Members[i].Value); text != "" {
				parts = append(parts, scalar(&value.Members[i].Name)+": "+text)
			}
		}
		return strings.Join(parts, ", ")
	}
	return scalar(v)
}

// prose shows a field that has no meaning to Dogged, since it may to a worker.
func (f field) prose() string {
	switch list := texts(f.value); len(list) {
	case 0:
		return ""
	case 1:
		return f.name + ": " + list[0]
	default:
		return f.name + ":\n- " + strings.Join(list, "\n- ")
	}
}

func truthOf(s string) (truth, ok bool) {
	s = fold(s)
	truth = among(s, "true|yes|y|1|1.0|是")
	return truth, truth || among(s, "|false|no|n|0|0.0|否")
}

func (j *jsonFile) truth(f field) bool {
	truth, ok := truthOf(flatten(f.value))
	if !ok {
		j.failf(f.value.StartOffset, "%q is %q; write true or false", f.name, output.Prefix(flatten(f.value), 60))
	}
	return truth
}
