package guard

import (
	"errors"
	"io"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxGuessBytes stops expansions that multiply.
const maxGuessBytes = 4096

// likely expands words as far as the command's own text allows. It runs nothing and
// reads no file. A variable of unknown value stays as it is written.
func (r *reader) likely(words []*syntax.Word) (fields []string) {
	config := &expand.Config{
		Env: expand.FuncEnviron(func(name string) string {
			if value, ok := r.variables[name]; ok {
				return value
			}
			switch name {
			case "IFS":
				return " \t\n"
			case "HOME":
				return "~"
			}
			return "$" + name
		}),
		CmdSubst: func(w io.Writer, substitution *syntax.CmdSubst) error {
			_, err := io.WriteString(w, likelyOutput(substitution.Stmts))
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", errors.ErrUnsupported },
	}
	size := 0
	for field, err := range expand.FieldsSeq(config, words...) {
		if size += len(field) + 1; err != nil || size > maxGuessBytes {
			break
		}
		fields = append(fields, field)
	}
	return fields
}

func likelyOutput(stmts []*syntax.Stmt) string {
	if len(stmts) != 1 {
		return "$_"
	}
	c, ok := stmts[0].Cmd.(*syntax.CallExpr)
	if !ok {
		return "$_"
	}
	words := wordsOf(c.Args)
	if text, ok := echoed(words); ok {
		return text
	}
	if len(words) > 1 && (words[0].is("which") || words[0].is("command") && words[1].is("-v")) {
		return words[len(words)-1].written
	}
	return "$_"
}

// echoed returns roughly what a call of echo or printf prints.
func echoed(words []word) (string, bool) {
	if len(words) < 2 || !words[0].in("echo printf") {
		return "", false
	}
	args := words[1:]
	if args[0].in(`-e -n %s %s\n`) {
		args = args[1:]
	}
	text := joined(args)
	// An escape or a format could spell anything.
	plain := strings.ReplaceAll(text, `\n`, "\n")
	return plain, !strings.ContainsAny(plain, `\%`)
}

func joined(words []word) string {
	var texts []string
	for _, w := range words {
		texts = append(texts, w.written)
	}
	return strings.Join(texts, " ")
}
