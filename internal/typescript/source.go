package typescript

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
)

// source is what one package declares.
type source struct {
	types   map[string]*ast.TypeSpec
	choices map[string][]string // a type's string constants, quoted
	kinds   map[string]string   // what a type's Type method returns, quoted
}

func read(root, pkg string) (*source, error) {
	s := &source{types: map[string]*ast.TypeSpec{}, choices: map[string][]string{}, kinds: map[string]string{}}
	paths, err := filepath.Glob(filepath.Join(root, pkg, "*.go"))
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return s, err
		}
		for _, declaration := range file.Decls {
			switch d := declaration.(type) {
			case *ast.GenDecl:
				s.addSpecs(d)
			case *ast.FuncDecl:
				s.addKind(d)
			}
		}
	}
	return s, err
}

func (s *source) addSpecs(d *ast.GenDecl) {
	for _, spec := range d.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			spec.Doc = cmp.Or(spec.Doc, d.Doc)
			s.types[spec.Name.Name] = spec
		case *ast.ValueSpec:
			if text := quoted(spec.Values); d.Tok == token.CONST && spec.Type != nil && text != "" {
				name := fmt.Sprint(spec.Type)
				s.choices[name] = append(s.choices[name], text)
			}
		}
	}
}

func (s *source) addKind(d *ast.FuncDecl) {
	if d.Name.Name != "Type" || d.Recv == nil || len(d.Body.List) != 1 {
		return
	}
	if result, ok := d.Body.List[0].(*ast.ReturnStmt); ok {
		s.kinds[fmt.Sprint(d.Recv.List[0].Type)] = quoted(result.Results)
	}
}

// quoted returns "" unless values is one string literal.
func quoted(values []ast.Expr) string {
	if len(values) == 1 {
		if literal, ok := values[0].(*ast.BasicLit); ok && literal.Kind == token.STRING {
			return literal.Value
		}
	}
	return ""
}
