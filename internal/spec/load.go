package spec

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Files is the part of computer.Files that Load needs.
type Files interface {
	Open(name string) (fs.File, error)
	Stat(name string) (fs.FileInfo, error)
	ReadDir(name string) ([]fs.DirEntry, error)
}

// Load reads the spec in a file or a folder. For a tasks.md it also takes the
// objective from the proposal beside it, and names the other documents there.
func Load(files Files, name string) (*Spec, error) {
	info, err := files.Stat(name)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		found := existing(files, name, "tasks.md", "prd.json", "prd.md", "plan.md", "proposal.md", "spec.md")
		if len(found) == 0 {
			return nil, &Error{Path: name, Message: "this folder has no tasks.md, prd.json or plan.md; name the file itself"}
		}
		name = found[0]
	}
	data, err := Read(files, name)
	if err != nil {
		return nil, err
	}
	s, err := Parse(name, data)
	if err != nil || path.Base(name) != "tasks.md" {
		return s, err
	}
	return s, s.addCompanions(files, path.Dir(name))
}

// Read returns a file's bytes for Parse or Mark, and stops once they pass MaxBytes.
func Read(files Files, name string) ([]byte, error) {
	f, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, MaxBytes+1))
}

func (s *Spec) addCompanions(files Files, dir string) error {
	proposal, err := readProse(files, path.Join(dir, "proposal.md"))
	switch {
	case err == nil:
		if s.Objective != s.Title && s.Objective != s.stockObjective() {
			proposal = paragraphs(proposal, s.Objective)
		}
		s.Format = OpenSpec
		if proposal != "" {
			s.Objective = proposal
		}
		if dir != "." {
			s.Title = path.Base(dir)
		}
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	if s.Format != OpenSpec && s.Format != SpecKit {
		return nil
	}
	others := existing(files, dir, "design.md", "spec.md", "plan.md", "requirements.md", "research.md", "data-model.md", "quickstart.md", "contracts")
	capabilities, _ := files.ReadDir(path.Join(dir, "specs")) // a change need not have any
	for _, capability := range capabilities {
		others = append(others, existing(files, path.Join(dir, "specs", capability.Name()), "spec.md")...)
	}
	if len(others) > 0 {
		s.Context = paragraphs("The requirements and the design are in:\n- "+strings.Join(others, "\n- "), s.Context)
	}
	return nil
}

func readProse(files Files, name string) (string, error) {
	data, err := Read(files, name)
	if err != nil {
		return "", err
	}
	f, err := decode(name, data)
	if err != nil {
		return "", err
	}
	lines, err := scan(f)
	return render(lines, 0), err
}

func existing(files Files, dir string, names ...string) []string {
	for i := range names {
		names[i] = path.Join(dir, names[i])
	}
	return slices.DeleteFunc(names, func(name string) bool {
		_, err := files.Stat(name)
		return err != nil
	})
}
