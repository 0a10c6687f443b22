package guard_test

import "strings"

// These commands are model-labelled. They are one a line, with ⏎ for a line break.

func commands(list string) []string {
	var all []string
	for line := range strings.Lines(strings.TrimSpace(list)) {
		all = append(all, strings.ReplaceAll(strings.TrimSpace(line), "⏎", "\n"))
	}
	return all
}

// reading commands all succeed in the scratch repository.
var reading = commands(`
	ls -la
	ls *.go sub/*
	ls ~
	pwd
	cat main.go go.mod
	cat {main.go,go.mod}
	c\at "main.go"
	head -n 5 main.go
	tail -n +2 notes.txt
	wc -l *.go
	wc -l < notes.txt
	grep -rn 'func ' --include='*.go' .
	grep -c a notes.txt 2>/dev/null
	grep a notes.txt >/dev/null 2>&1
	grep -q missing notes.txt || echo none >&2
	grep a <<<"$(cat notes.txt)"
	cd sub && ls
	(cd sub; ls)
	{ ls; pwd; } | wc -l
	ls⏎pwd
	ls \⏎  -l
	ls # > out
	echo 'a > b; rm c'
	echo "$HOME ${PWD} $?"
	printf '%s\n' a b
	x=$(ls); echo $x
	LC_ALL=C sort notes.txt
	for f in *.go; do wc -l "$f"; done
	ls | while read -r f; do echo "$f"; done
	if [ -f go.mod ]; then cat go.mod; else ls; fi
	[ ! -d missing ] && test "$HOME" != x
	diff <(sort notes.txt) <(sort ./notes.txt)
	command -v sh
	env | grep PATH
	date -u +%F
	du -sh .
	stat main.go
	cut -c1-3 notes.txt | tr a-z A-Z
	od -c notes.txt
	base64 < notes.txt
	sort notes.txt | uniq -c | sort -rn | head
	sort -t, -k 2 -u notes.txt
	sort ./*.txt
	sort -- *.txt
	uniq notes.txt
	sed -n 1,2p notes.txt
	sed -n '/^func/,/^}/p' main.go
	sed -n '1p;$p' notes.txt
	sed -ne 1p -e 2p notes.txt
	sed -n '2{p;q;}' notes.txt
	sed -E 's/[[:space:]]+$//g' notes.txt
	sed 's|a/b|w c|' notes.txt
	sed -n 1p ./*.go
	find . -name '*.go'
	find . -type f -not -path './.git/*' -mtime -1
	find . \( -name a -o -name -delete \) -print
	find sub/* -maxdepth 1
	find . -name '*.go' -print0 | xargs -0 grep -l main
	git ls-files | xargs -n 1 wc -l --
	rg -n 'func main' .
	rg --files -g '*.go'
	rg -tgo -C2 --hidden main .
	rg --glob=*.go -e main .
	rg -- --pre notes.txt || true
	git status
	git status -sb -uno
	git --no-pager log --oneline -5
	git -C sub log -n 3 --format='%h %s'
	git log -p --follow -- main.go
	git log -S main --since=2020-01-01
	git diff
	git diff --stat HEAD~1
	git diff -U1 --cached -- *.go
	git show HEAD:main.go
	git show HEAD~1 --name-only
	git blame -L 1,2 main.go
	git grep -n main
	git branch -a
	git branch --list 'feature*'
	git branch --contains HEAD
	git tag -l 'v*'
	git remote -v
	git stash list
	git config --get core.bare
	git rev-parse --show-toplevel
	git ls-tree -r HEAD
	cat "$(git rev-parse --show-toplevel)/go.mod"
	go version
	go env GOOS
	go list ./...
	GOOS=linux go list -f '{{.Name}}' .
	go list -m -json all
	go doc -short errors
`)

// writing commands change something, or might. They are never run.
var writing = commands(`
	rm file
	touch file
	mkdir folder
	mv a b
	make
	npm install
	./script
	./ls
	sh -c ls
	eval ls
	exec ls
	. ./script
	python3 -c 'print(1)'
	awk '{print > "out"}' file
	env rm file
	command rm file
	time rm file
	ls; rm file
	ls && rm file
	ls || rm file
	ls⏎rm file
	ls # comment \⏎rm file
	ls | tee out
	ls &
	(rm file)
	ls() { rm file; }; ls
	if true; then ls; else rm file; fi
	for f in *; do rm "$f"; done
	for f in $(rm file); do :; done
	while rm file; do :; done
	case a in a) rm file;; esac
	echo 'unclosed
	echo a > out
	echo a >> out
	echo a >| out
	echo a 2> out
	echo a >& out
	echo a &> out
	ls &>/dev/null rm file
	echo a > "$f"
	echo a > /dev/null$f
	cat <> out
	> out
	{ ls; } > out
	echo {PATH}>/dev/null
	cat < /dev/stdin
	cat < "$f"
	cat <<END⏎$(rm file)⏎END
	cat <<< "$(rm file)"
	echo $(rm file)
	echo "$(echo "$(rm file)")"
	echo "$\⏎(rm file)"
	echo ` + "`rm file`" + `
	echo ${ ls; }
	cat <(rm file)
	echo a > >(cat)
	x=$(rm file)
	echo ${x:-$(rm file)}
	echo ${PATH:=.}
	echo ${x@P}
	echo ${!x}
	echo $((x))
	a[x]=1
	[[ $x -eq 1 ]]
	[ -v 'a[$(rm file)]' ]
	[ -f $x ]
	test "$x" 'a[$(rm file)]'
	printf -v PATH .
	printf '%n' PATH
	printf "$x" PATH .
	read PATH
	read 'a[$(rm file)]'
	PATH=. ls
	PATH=.; ls
	for PATH in .; do ls; done
	export PATH=.
	LD_PRELOAD=./a.so ls
	GIT_EXTERNAL_DIFF=./script git diff
	GOFLAGS=-mod=mod go list
	$x file
	l$x file
	l? file
	{rm,file}
	$'\x72m' file
	date -s 12:00
	date 01011200
	file -C -m magic
	tree -o out
	base64 -o out
	sort -o out file
	sort -ro out file
	sort file -oout
	sort \-o out file
	sort '-'"o" out file
	sort --output=out file
	sort --out=out file
	sort --compress-program=./script file
	sort *
	sort [-]o out
	sort ""*
	sort -r* file
	sort {-o,out} file
	sort ./file$x
	sort "$x" out
	sort -k $x file
	sort -t"$x" -- -o out
	sort -t -- -o out
	uniq in out
	uniq - out
	uniq -- in out
	uniq ./*.txt
	sed -i s/a/b/ file
	sed -ni p file
	sed -n p file -i
	sed --in-pl p file
	sed -n 'w out' file
	sed -n '1p;w out' file
	sed -n '1p⏎w out' file
	sed -n '1{w out⏎}' file
	sed 's/a/b/w out' file
	sed 's/a/b/e' file
	sed 's/[/]/g;s/w out/' file
	sed -e p -e 'w out' file
	sed 'w out' -e p
	sed -ee file
	sed -f script file
	sed -n "1p$x" file
	find . -delete
	find . -name a -exec rm {} +
	find . -execdir rm {} \;
	find . -ok rm {} \;
	find . -fprint out
	find . -fprintf out %p
	find . -fls out
	find *
	find . -name *
	find . $(echo -delete)
	ls | xargs rm
	ls | xargs sort
	ls | xargs xargs
	ls | xargs git
	ls | xargs -I ls ls
	rg --pre ./script a
	rg --pre=./script a
	rg --hostname-bin=./script a
	rg -z a
	rg a *
	git add .
	git commit -m a
	git checkout .
	git fetch
	git stash
	git stash pop
	git 'stash list'
	git reflog expire --all
	git worktree add folder
	git -c core.pager=./script log
	git --exec-path=. log
	git -C $x log
	git log --output=out
	git log --outp out
	git stash show --output=out
	git diff --ext-diff
	git diff $(echo --output=out)
	git grep -O./script a
	git grep --open-files-in-pager a
	git branch new
	git branch -v new
	git branch -D old
	git tag v1
	git remote add origin folder
	git config user.name a
	git config user.name --list
	git describe --dirty
	go build
	go test ./...
	go generate
	go mod tidy
	go env -w GOOS=linux
	go env --u GOOS
	go list -mod=mod
	go list -export -toolexec ./script
	go doc -http
`)
