package server

// Routes lists every route, as "METHOD PATTERN".
func Routes() []string {
	var all []string
	for pattern, methods := range routes {
		for method := range methods {
			all = append(all, method+" "+pattern)
		}
	}
	return all
}
