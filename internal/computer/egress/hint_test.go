package egress

import (
	"strings"
	"testing"
)

func TestHint(t *testing.T) {
	const postgres = "--allow localhost:5432"
	for _, c := range []struct{ program, output, want string }{
		{"psql", `psql: error: connection to server at "localhost" (::1), port 5432 failed: Connection refused`, postgres},
		{"psql", `psql: error: connection to server at "127.0.0.1", port 5432 failed: Connection refused`, postgres},
		{"Go", "dial tcp [::1]:5432: connect: connection refused\ndial tcp 127.0.0.1:5432: connect: connection refused", postgres},
		{"Node", "Error: connect ECONNREFUSED ::1:5432", postgres},
		{"JDBC", "Connection to localhost:5432 refused. Check that the hostname and port are correct", postgres},
		{"asyncio", "[Errno 111] Connect call failed ('127.0.0.1', 5432)", postgres},
		{"curl", "curl: (7) Failed to connect to localhost port 8080 after 0 ms: Couldn't connect to server", "--allow localhost:8080"},
		{"redis-cli", "Could not connect to Redis at 127.0.0.1:6379: Connection refused", "--allow localhost:6379"},
		{"requests", "HTTPConnectionPool(host='localhost', port=9200): Failed to establish a new connection: [Errno 111] Connection refused", "--allow localhost:9200"},
		{"Ruby", `Connection refused - connect(2) for "localhost" port 3000`, "--allow localhost:3000"},

		{"psql", `connection to server on socket "/var/run/postgresql/.s.PGSQL.5432" failed: No such file or directory`, "--allow /var/run/postgresql/.s.PGSQL.5432"},
		{"mysql", "ERROR 2002 (HY000): Can't connect to local MySQL server through socket '/run/mysqld/mysqld.sock' (2)", "--allow /run/mysqld/mysqld.sock"},
		{"docker", "Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?", "--allow /var/run/docker.sock"},
		{"Go", "dial unix /run/app/control: connect: no such file or directory", "--allow /run/app/control"},
		{"Node", "Error: connect ENOENT /tmp/redis.sock", "--allow /tmp/redis.sock"},

		{"bash", "test.sh: line 3: DATABASE_URL: unbound variable", "--env DATABASE_URL"},
		{"dash", "sh: 1: REGION: parameter not set or null", "--env REGION"},
		{"Python", "Traceback (most recent call last):\nKeyError: 'API_URL'", "--env API_URL"},
		{"Ruby", `in 'fetch': key not found: "REDIS_URL" (KeyError)`, "--env REDIS_URL"},
		{"rustc", "error: environment variable `DATABASE_URL` not defined at compile time", "--env DATABASE_URL"},
		{"Prisma", "error: Environment variable not found: DATABASE_URL.", "--env DATABASE_URL"},
		{"envconfig", "Missing required environment variable: APP_MODE", "--env APP_MODE"},
		{"a script", "The APP_MODE environment variable is not set", "--env APP_MODE"},
		{"a script", "DATABASE_URL must be set\ndial tcp 127.0.0.1:5432: connection refused", "--env DATABASE_URL, " + postgres},

		{"a server", "listening on localhost:8080\nconnected to /tmp/redis.sock", ""},
		{"elsewhere", "dial tcp 192.0.2.1:5432: connect: connection refused\ndial tcp [2001:db8::1]:5432: connection refused", ""},
		{"Python", "KeyError: 'name'", ""},
		{"cat", "cat: /tmp/notes.txt: No such file or directory", ""},
	} {
		if got := strings.Join(Hint(c.output), ", "); got != c.want {
			t.Errorf("%s: Hint(%q) = %q, want %q", c.program, c.output, got, c.want)
		}
	}
}
