package server

func me(c *call) error { return c.result(c.handler.Admin.Me(c.person), nil) }
