package guard

import (
	"slices"
	"strings"
	"sync"
)

// actions are outward actions by their effect. A line is a program, and then patterns
// for its arguments between bars, which are read as deny rules are.
var actions = []struct{ effect, commands string }{
	{"sends commits to a remote", `
		git push|send-pack|http-push|subtree push|lfs push|svn dcommit|p4 submit
		hg push
		jj git push
		svn commit|ci|import`},
	{"sends mail", `
		git send-email|imap-send
		mail
		mailx
		msmtp
		mutt
		neomutt
		sendmail
		swaks`},
	{"changes what a registry publishes", `
		npm publish|unpublish|deprecate|dist-tag add|dist-tag rm|owner add|owner rm|access set|access grant
		pnpm publish
		yarn publish|npm publish
		bun publish
		deno publish
		lerna publish
		changeset publish
		semantic-release
		vsce publish
		cargo publish|yank|owner|release
		twine upload
		uv publish
		poetry publish
		flit publish
		hatch publish
		pdm publish
		gem push|yank
		mvn * deploy|* release:perform
		mvnw * deploy|* release:perform
		gradle * publish|* publishPlugins|* publishTo*Central
		gradlew * publish|* publishPlugins|* publishTo*Central
		dotnet nuget push|nuget delete
		nuget push
		mix hex.publish
		dart pub publish
		pod trunk push
		goreleaser release|publish
		docker push|image push|manifest push|compose push|--push
		podman push|image push|manifest push
		buildah push
		skopeo copy|delete|sync
		crane push|copy|delete
		hf upload
		huggingface-cli upload`},
	{"changes a deployment", `
		terraform apply|destroy|import|taint|force-unlock|state rm|state mv|state push
		tofu apply|destroy|import|taint|force-unlock|state rm|state mv|state push
		terragrunt * apply|* destroy
		pulumi up|update|destroy|import
		cdk deploy|destroy|bootstrap
		sam deploy|delete|sync
		serverless deploy|remove
		helm install|upgrade|uninstall|delete|rollback|push
		ansible
		ansible-playbook
		firebase deploy|*:delete|*:set|*:remove
		netlify deploy
		wrangler deploy|publish|delete|rollback|* deploy|* put|* delete|--remote`},
	{"acts on another machine", `
		ftp
		lftp
		rclone copy|copyto|sync|move|moveto|delete|deletefile|purge|rcat
		gsutil rm|mv|rb|mb|rsync|cp`},
}

// knownActions has the patterns of actions by program, each with its phrase as its text.
var knownActions = sync.OnceValue(func() map[string][]pattern {
	known := map[string][]pattern{}
	for _, action := range actions {
		for line := range strings.Lines(strings.TrimSpace(action.commands)) {
			program, uses, _ := strings.Cut(strings.TrimSpace(line), " ")
			for use := range strings.SplitSeq(uses, "|") {
				words := strings.Fields(program + " " + use)
				named := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return strings.Contains(w, "*") })
				known[program] = append(known[program], pattern{strings.Join(named, " ") + " " + action.effect, words})
			}
		}
	}
	return known
})

// services are clients whose every use is outward, but for those that have one of these
// verbs. A new verb is thus taken for a change.
var services = map[string]string{
	"aws":     "describe-* get-* head-* list-* batch-get-* configure filter-log-events ls presign query scan tail wait",
	"az":      "account list list-* login show show-*",
	"doctl":   "get list",
	"fly":     "list logs show status",
	"flyctl":  "list logs show status",
	"gcloud":  "auth config describe get-* info list ls read",
	"gh":      "auth browse checkout checks clone diff download list search status view watch",
	"glab":    "auth checkout clone diff list status trace view",
	"heroku":  "apps info logs ps releases status",
	"kubectl": kubectlReads,
	"oc":      kubectlReads,
	"stripe":  "get list listen logs retrieve",
	"vercel":  "build dev inspect list logs ls pull whoami",
}

const kubectlReads = "api-* can-i cluster-info config describe diff events explain get history kustomize logs status top wait"

// changingVerbs end the search for a reading one, which may then be a name.
const changingVerbs = `add annotate apply cancel close comment cp create delete deploy destroy drain edit exec label merge mv patch
	put remove rename replace restart rm run scale set start stop sync update upload`

// outward says how the call itself acts on another machine for good, if it does.
func (c call) outward() string {
	if c.hidden() {
		return "the command runs something that it does not spell out, which could act on another machine"
	}
	program, args := c.program(), c.words[1:]
	if name, _, _ := strings.Cut(program, "@"); name != program && name != "" { // npx wrangler@3
		program, c.words = name, slices.Concat([]word{literal(name)}, args)
	}
	if len(args) == 1 && args[0].in("--help --version -V help version") {
		return ""
	}
	if effect := sends(program, args); effect != "" {
		return program + " " + effect
	}
	if rehearsal(args) {
		return ""
	}
	if reads, ok := services[program]; ok && changesService(program, args, reads) {
		return program + " changes something on a remote service"
	}
	for _, p := range knownActions()[program] {
		if p.forbids(c) {
			return p.text
		}
	}
	return c.hiddenAction()
}

// hiddenAction covers "git $what", and scripts whose name says what they are for.
func (c call) hiddenAction() string {
	program, args := c.program(), c.words[1:]
	if program == "git" {
		args = skipGitOptions(args, false)
	}
	if len(args) > 0 && args[0].open && knownActions()[program] != nil {
		return "what " + program + " is to do is not spelled out, and could act on another machine"
	}
	names := []word{literal(program)}
	if literal(program).in(shells + " bun just make node npm pnpm python python3 rake task yarn") {
		names = args[:min(len(args), 2)]
	}
	for _, name := range names {
		base := name.written[strings.LastIndex(name.written, "/")+1:]
		if stem, _, _ := strings.Cut(strings.NewReplacer(":", ".", "-", ".", "_", ".").Replace(base), "."); literal(stem).in("deploy publish release") {
			return "a script named " + stem + " is likely to act on another machine"
		}
	}
	return ""
}

// rehearsal reports whether the last argument makes the call a dry run. Elsewhere, or
// after another option, the same word may be a value or be overridden.
func rehearsal(args []word) bool {
	n := len(args)
	return n > 0 && args[n-1].in("--dry-run --dry-run=client --dry-run=server --dryrun --help") &&
		(n == 1 || !args[n-2].couldBeOption()) && !slices.Contains(args, literal("--"))
}

func changesService(program string, args []word, reads string) bool {
	if program == "gh" && len(args) > 0 {
		if args[0].is("api") {
			method := valueOf(args, "-X --method")
			return !readingMethod(method) || method == "" && hasAny(args, "-f -F --field --raw-field --input")
		}
		if args[0].is("run") { // a noun here
			args = args[1:]
		}
	}
	for i, arg := range args {
		if i > 0 && isOption(args[i-1].written) && !strings.Contains(args[i-1].written, "=") {
			continue
		}
		if arg.in(changingVerbs) || !isOption(arg.written) && arg.open {
			return true
		}
		if slices.ContainsFunc(strings.Fields(reads), func(verb string) bool { return matches(verb, arg.written) }) {
			return false
		}
	}
	return len(args) > 0 || program == "vercel"
}
