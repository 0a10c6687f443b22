# Joins standard input and output to Dogged's MCP server, by a pair of pipes.
folder=${0%/*}
line=$(mktemp -d "$folder/line.XXXXXX") && mkfifo "$line/up" "$line/down" || exit
echo "${line##*/}" >"$folder/door"
cat "$line/down" &
cat >"$line/up"
kill $!
