package server

import "github.com/dogged/dogged/internal/api"

func connectors(c *call) error { return c.result(c.handler.Admin.Connectors(c.dir())) }

func addConnector(c *call, n api.NewConnector) error { return c.done(c.handler.Admin.AddConnector(n)) }

func removeConnector(c *call) error {
	return c.done(c.handler.Admin.RemoveConnector(c.dir(), c.name()))
}

func testConnector(c *call) error {
	return c.done(c.handler.Admin.TestConnector(c.Context(), c.dir(), c.name()))
}

func beginLogin(c *call) error {
	return c.result(c.handler.Admin.BeginLogin(c.Context(), c.dir(), c.name()))
}

func login(c *call) error { return c.result(c.handler.Admin.Login(c.dir(), c.name())) }

func returnLogin(c *call, r api.LoginReturn) error {
	return c.done(c.handler.Admin.ReturnLogin(c.dir(), c.name(), r.Address))
}

func logOut(c *call) error { return c.done(c.handler.Admin.LogOut(c.dir(), c.name())) }

func trust(c *call) error { return c.result(c.handler.Admin.Trust(c.dir())) }

func giveTrust(c *call, t api.TrustGiven) error {
	return c.done(c.handler.Admin.GiveTrust(c.dir(), t.Digest))
}

func revokeTrust(c *call) error { return c.done(c.handler.Admin.RevokeTrust(c.dir())) }
