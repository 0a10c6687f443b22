package sandbox

const remedy = "install bubblewrap and allow it user namespaces (docs/sandbox.md says how)"

// systemFolders are shown read-only, where they exist.
var systemFolders = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt", "/snap", "/nix/store", "/gnu/store",
	"/var/lib/dpkg", "/var/cache/fontconfig", "/sys/devices/system", "/sys/fs/cgroup", "/sys/kernel/mm",
}

// backends lists the best first.
func backends() []backend { return []backend{bubblewrap{}, landlock{abi: landlockABI()}} }
