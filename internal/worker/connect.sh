# Joins standard input and output to Dogged's MCP server, by a pair of pipes.
folder=${0%/*}
line=$(mktemp -d "$folder/line.XXXXXX") && mkfifo "$line/up" "$line/down" || exit
echo "${line##*/}" >"$folder/door"
trap "" TERM # if it ended first, the program would tell its model so, in one more request
cat "$line/down" &
cat >"$line/up"
kill -KILL $!
