package guard

import (
	"fmt"
	"slices"
	"strings"
)

// options are the harmless options of a program. All others are refused, and so
// are abbreviations.
type options struct {
	// short is as for getopt: a colon follows a letter that takes a value, and two
	// follow one that may have a value attached.
	short string
	// long lists names. An equals sign follows one whose value may be the next word.
	long string
	// then, if set, judges the parsed arguments further.
	then func(program string, args []argument) error
}

// An argument is an option with its value, or an operand, whose option is empty.
type argument struct {
	option string
	value  word
}

func isOperand(arg argument) bool { return arg.option == "" }

func (o options) judge(program string, words []word) error {
	args, err := o.parse(program, words)
	if err != nil || o.then == nil {
		return err
	}
	return o.then(program, args)
}

func (o options) parse(program string, words []word) ([]argument, error) {
	var args []argument
	for i := 0; i < len(words); i++ {
		w := words[i]
		if w.is("--") {
			for _, operand := range words[i+1:] {
				args = append(args, argument{value: operand})
			}
			break
		}
		if !w.couldBeOption() {
			args = append(args, argument{value: w})
			continue
		}
		arg, wantsValue, err := o.read(program, w)
		if err != nil {
			return nil, err
		}
		if wantsValue && i+1 < len(words) {
			i++
			// Were some version of the program to take no value, this would be an option.
			if arg.value = words[i]; arg.value.couldBeOption() || arg.value.several {
				return nil, fmt.Errorf("what follows %s could become an option of %s; "+
					"quote it, and attach it to the option", w, program)
			}
		}
		args = append(args, arg)
	}
	return args, nil
}

// read reads a long option or a cluster of short ones, of which it returns the last.
func (o options) read(program string, w word) (arg argument, wantsValue bool, err error) {
	if long, ok := strings.CutPrefix(w.text, "--"); ok {
		name, value, attached := strings.Cut(long, "=")
		names := strings.Fields(o.long)
		valued := slices.Contains(names, name+"=")
		switch {
		case w.open && !attached:
			return arg, false, errUnknownWord(program)
		case !valued && !slices.Contains(names, name):
			return arg, false, errOption(program, "--"+name)
		}
		w.text = value
		return argument{name, w}, valued && !attached, nil
	}
	for rest := strings.TrimPrefix(w.text, "-"); rest != ""; {
		arg.option, rest = rest[:1], rest[1:]
		_, colons, ok := strings.Cut(o.short, arg.option)
		if !ok || arg.option == ":" {
			return arg, false, errOption(program, "-"+arg.option)
		}
		if strings.HasPrefix(colons, ":") && (rest != "" || w.exact()) {
			w.text = rest
			return argument{arg.option, w}, rest == "" && !strings.HasPrefix(colons, "::"), nil
		}
		if strings.HasPrefix(colons, ":") {
			break // an empty expansion would make the next word the value
		}
	}
	if w.open {
		return arg, false, errUnknownWord(program)
	}
	return arg, false, nil
}

func errOption(program, option string) error {
	return fmt.Errorf("%s %s is not known to be read-only; leave it out, or spell it in full", program, option)
}

// hasOption reports whether one of the named options was given.
func hasOption(args []argument, names string) bool {
	return slices.ContainsFunc(args, func(arg argument) bool {
		return slices.Contains(strings.Fields(names), arg.option)
	})
}
