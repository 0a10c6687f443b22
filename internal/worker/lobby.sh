# Holds a worker's temporary folder until standard input ends. It prints that
# folder, the home folder, and then the name of each line that connect.sh makes.
folder=$(mktemp -d "${TMPDIR:-/tmp}/dogged-worker.XXXXXX") && mkfifo "$folder/door" || exit
# Homes that no session has used for a month go.
find "$HOME/$homes" -mindepth 1 -maxdepth 1 -mtime +30 -exec rm -rf {} + >/dev/null
cat 0<>"$folder/door" &
trap 'kill $!; rm -rf "$folder"' EXIT
trap '' HUP TERM # so that being ended does not cut the removal short
printf '%s\n' "$folder" "$HOME"
cat >/dev/null
