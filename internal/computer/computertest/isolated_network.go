package computertest

import (
	"bufio"
	"fmt"
	"net"
)

// echo answers one line, with a word before it.
func echo(word string) func(net.Conn) {
	return func(conn net.Conn) {
		defer conn.Close()
		line, _ := bufio.NewReader(conn).ReadString('\n')
		fmt.Fprint(conn, word, " ", line)
	}
}

// serve starts an echo on the host's loopback, and returns its port.
func (c *cell) serve(word string) int {
	l, err := net.Listen("tcp4", "127.0.0.1:0")
	c.must(err)
	c.Cleanup(func() { l.Close() })
	go func() {
		for {
			conn, err := l.Accept()
			if err != nil {
				return
			}
			go echo(word)(conn)
		}
	}()
	return l.Addr().(*net.TCPAddr).Port
}

// knock is a script that says hello to a port of the loopback and prints the answer.
func knock(port any) string {
	return fmt.Sprintf(`(exec 3<>"/dev/tcp/127.0.0.1/%v" && echo hello >&3 && cat <&3) 2>/dev/null || echo closed`, port)
}

func testProxy(c *cell) {
	c.spec.Network.Proxy = echo("proxy")
	c.enter()
	c.wantOutput(knock("${HTTPS_PROXY##*:}"), "proxy hello\n")
	c.wantOutput(`[ "$http_proxy" = "$HTTPS_PROXY" ] && echo "${no_proxy%%,*}"`, "localhost\n")
}

func testPorts(c *cell) {
	allowed, other := c.serve("allowed"), c.serve("other")
	c.spec.Network.Ports = []int{allowed}
	c.enter()
	c.wantOutput(knock(allowed), "allowed hello\n")
	c.wantOutput(knock(other), "closed\n")
}

func testLaterServer(c *cell) {
	c.enter()
	c.wantOutput(knock(c.serve("later")), "closed\n")
}
