package skill

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/dogged/dogged/internal/computer"
)

// The bounds of the search below each place. A folder named skills may hold anything.
const (
	maxDepth   = 6
	maxFolders = 5000
)

// List returns the skills, sorted by name, and says why any others were passed over. Of
// two with one name the first found is used: the agent's own, which a repository thus
// cannot replace, and then those of .agents/skills, .claude/skills and skills.
func (l *Library) List() (skills []Skill, problems []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := search{Library: l, visited: map[string]bool{}, named: map[string]parsed{}, read: map[version]parsed{}}
	s.place(Agent, l.OwnDir())
	if l.workspace != "" {
		for _, dir := range []string{".agents/skills", ".claude/skills", "skills"} {
			s.place(Project, filepath.Join(l.workspace, dir))
		}
	}
	l.parsed = s.read
	for _, p := range s.named {
		skills = append(skills, p.Skill)
	}
	slices.SortFunc(skills, func(a, b Skill) int { return strings.Compare(a.Name, b.Name) })
	return skills, s.problems
}

// A search is one listing.
type search struct {
	*Library
	visited  map[string]bool // folders, with links resolved
	named    map[string]parsed
	read     map[version]parsed
	problems []string
}

// A folder is one that is yet to be searched.
type folder struct {
	found  string
	path   string // found, with all links resolved but the last
	linked bool
	depth  int
}

// place searches a folder and those below it, the nearest first. A skill may hold others.
func (s *search) place(source Source, dir string) {
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return
	}
	queue := []folder{{found: dir, path: dir, linked: true}}
	for i := 0; i < len(queue); i++ {
		if i == maxFolders {
			s.passOver(dir, fmt.Errorf("only its first %d folders were searched; move other things out of it", maxFolders))
			return
		}
		below, err := s.visit(source, queue[i])
		if err != nil && !errors.Is(err, syscall.ENOTDIR) {
			s.passOver(queue[i].found, err)
		}
		queue = append(queue, below...)
	}
}

func (s *search) visit(source Source, f folder) (below []folder, err error) {
	if f.linked {
		if f.path, err = s.follow(source, f.path); err != nil {
			return nil, err
		}
	}
	if s.visited[f.path] {
		return nil, nil
	}
	s.visited[f.path] = true
	entries, err := os.ReadDir(f.path)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(entries, isSkillFile); i >= 0 { // upper case sorts first
		s.add(Skill{Source: source, Path: filepath.Join(f.path, entries[i].Name()), found: f.found})
	}
	for _, entry := range entries {
		name, linked := entry.Name(), entry.Type() == fs.ModeSymlink
		if (entry.IsDir() || linked) && !isSkillFile(entry) && !isClutter(name) {
			below = append(below, folder{filepath.Join(f.found, name), filepath.Join(f.path, name), linked, f.depth + 1})
		}
	}
	if f.depth == maxDepth && below != nil {
		return nil, fmt.Errorf("the folders in it are over %d deep, and were not searched", maxDepth)
	}
	return below, nil
}

func isSkillFile(entry fs.DirEntry) bool {
	return !entry.IsDir() && strings.EqualFold(entry.Name(), fileName)
}

// isClutter reports whether a name is one that tools leave in folders.
func isClutter(name string) bool {
	return slices.Contains([]string{".git", "node_modules", ".venv", "__pycache__", "__MACOSX", ".DS_Store"}, name)
}

// follow resolves a link to a folder. The owner's own may lead anywhere.
func (l *Library) follow(source Source, path string) (string, error) {
	if source == Agent {
		return filepath.EvalSymlinks(path)
	}
	return l.resolve(l.workspace, path)
}

// resolve resolves the links in path, which must stay within root. If that is the
// workspace, they must also stay out of Dogged's home, which may lie inside it.
func (l *Library) resolve(root, path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	if !computer.Within(path, root) {
		return "", fmt.Errorf("a link leads out of %s; put a copy in its place", root)
	}
	if home, _ := filepath.EvalSymlinks(l.home); computer.Within(home, root) && computer.Within(path, home) {
		return "", errors.New("a link leads into Dogged's home; put a copy in its place")
	}
	return path, nil
}

// A version tells one state of a file from another.
type version struct {
	found         string
	size, changed int64
}

func (s *search) add(skill Skill) {
	p, err := s.load(skill)
	if err != nil {
		s.passOver(skill.Path, err)
	} else if first, taken := s.named[p.Name]; !taken {
		s.named[p.Name] = p
	} else if first.sum != p.sum { // a copy for each coding agent is common
		s.passOver(skill.Path, fmt.Errorf("%s also has the name %s, and is used instead; rename one of them", first.Path, p.Name))
	}
}

func (s *search) load(skill Skill) (parsed, error) {
	info, err := os.Stat(skill.Path)
	if err != nil {
		return parsed{}, err
	}
	v := version{skill.found, info.Size(), info.ModTime().UnixNano()}
	p, known := s.parsed[v]
	if !known || p.Path != skill.Path {
		text, err := s.Read(skill)
		if err != nil {
			return parsed{}, err
		}
		if p, err = parse(skill, text); err != nil {
			return parsed{}, err
		}
	}
	s.read[v] = p
	return p, nil
}

func (s *search) passOver(path string, err error) {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	s.problems = append(s.problems, fmt.Sprintf("%s: passed over: %v", path, err))
}
