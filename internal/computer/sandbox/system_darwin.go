package sandbox

const remedy = "run Dogged outside any other sandbox, since Seatbelt's cannot be nested"

// systemFolders are shown read-only, where they exist.
var systemFolders = []string{
	"/usr", "/bin", "/sbin", "/etc", "/opt", "/nix/store", "/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot",
	"/Library/Apple", "/Library/Developer", "/Library/Frameworks", "/Library/Java", "/Library/Preferences", "/Applications",
	"/var/db/timezone", "/var/db/dyld", "/var/db/xcode_select_link", "/var/select",
}

func backends() []backend { return []backend{seatbelt{}} }
