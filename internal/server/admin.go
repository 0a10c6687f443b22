package server

import "github.com/dogged/dogged/internal/api"

// owned refuses a member before any of the body is read.
func owned(serve func(*call) error) func(*call) error {
	return func(c *call) error {
		if !c.person.Owner {
			return refuse(api.Forbidden, "members can talk, but only the owner can manage the server")
		}
		return serve(c)
	}
}

// taking decodes a request's body for serve.
func taking[T any](serve func(*call, T) error) func(*call) error {
	return func(c *call) error {
		var body T
		if err := c.decode(&body, maxBody); err != nil {
			return err
		}
		return serve(c, body)
	}
}

func (c *call) name() string { return c.PathValue("name") }

func me(c *call) error { return c.result(c.handler.Admin.Me(c.person), nil) }

func usage(c *call) error {
	days, err := parseCount[int]("days", c.URL.Query().Get("days"))
	if err != nil {
		return err
	}
	return c.result(c.handler.Admin.Usage(c.Context(), days))
}

func providers(c *call) error { return c.result(listOf("providers", c.handler.Admin.Providers()), nil) }

func saveKey(c *call, k api.NewKey) error { return c.done(c.handler.Admin.SaveKey(c.name(), k.Key)) }

func removeKey(c *call) error { return c.done(c.handler.Admin.RemoveKey(c.name())) }

func testModel(c *call, t api.ModelTest) error {
	return c.result(c.handler.Admin.TestModel(c.Context(), t))
}

func settings(c *call) error { return c.result(c.handler.Admin.Settings()) }

func saveSettings(c *call, s api.SettingsChange) error {
	return c.result(c.handler.Admin.SaveSettings(s))
}

func folder(c *call) error { return c.result(c.handler.Admin.Folder(c.URL.Query().Get("path"))) }

func demo(c *call, d api.NewDemo) error {
	return c.result(c.handler.Admin.Demo(c.Context(), c.service, d))
}

func listUsers(c *call) error {
	all, err := c.handler.Admin.ListUsers()
	return c.result(listOf("users", all), err)
}

func addUser(c *call, u api.NewUser) error { return c.result(c.handler.Admin.AddUser(u)) }

func removeUser(c *call) error { return c.done(c.handler.Admin.RemoveUser(c.name())) }

func secrets(c *call) error {
	all, err := c.handler.Admin.Secrets()
	return c.result(listOf("secrets", all), err)
}

func setSecret(c *call, s api.SecretChange) error {
	return c.done(c.handler.Admin.SetSecret(c.name(), s))
}

func removeSecret(c *call) error { return c.done(c.handler.Admin.RemoveSecret(c.name())) }

func rules(c *call) error { return c.result(c.handler.Admin.Rules()) }

func changeRules(c *call, r api.RulesChange) error { return c.result(c.handler.Admin.ChangeRules(r)) }
