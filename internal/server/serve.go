package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	headerTime = 10 * time.Second
	readTime   = 30 * time.Second
	idleTime   = 2 * time.Minute
	// graceTime is how long a request may go on after the server is told to stop.
	graceTime = 5 * time.Second
	maxHeader = 64 << 10
)

// ServeOptions configures Serve. The zero value serves plain HTTP.
type ServeOptions struct {
	// CertFile and KeyFile are PEM files that turn TLS on.
	CertFile, KeyFile string
	// OnActivity is told the number of open requests, streams included, whenever it
	// changes. Idle connections do not count. Calls never overlap, and must not block.
	OnActivity func(open int)
	// Log receives the failures of connections. If it is nil, they are dropped.
	Log *slog.Logger
}

// Serve answers on the listener until ctx ends, and closes it. It then ends event
// streams at once, gives other requests five seconds to finish, and returns nil.
func Serve(ctx context.Context, listener net.Listener, h http.Handler, opts ServeOptions) error {
	defer listener.Close()
	tlsConfig, err := opts.tls()
	if err != nil {
		return err
	}
	if opts.OnActivity != nil {
		h = counted(h, opts.OnActivity)
	}
	logTo := slog.DiscardHandler
	if opts.Log != nil {
		logTo = opts.Log.Handler()
	}
	// Requests outlive ctx, so that a message on its way to the disk is still acknowledged.
	base := context.WithValue(context.WithoutCancel(ctx), stoppingKey{}, ctx.Done())
	server := &http.Server{
		Handler:           h,
		TLSConfig:         tlsConfig,
		BaseContext:       func(net.Listener) context.Context { return base },
		ErrorLog:          slog.NewLogLogger(logTo, slog.LevelDebug),
		ReadHeaderTimeout: headerTime,
		ReadTimeout:       readTime,
		IdleTimeout:       idleTime,
		MaxHeaderBytes:    maxHeader,
	}
	defer server.Close()

	ended := make(chan error, 1)
	go func() {
		if tlsConfig != nil {
			ended <- server.ServeTLS(listener, "", "")
		} else {
			ended <- server.Serve(listener)
		}
	}()
	select {
	case err := <-ended:
		return fmt.Errorf("serve on %s: %w", listener.Addr(), err)
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(base, graceTime)
	defer cancel()
	_ = server.Shutdown(grace) // What outlasts the grace is cut off by Close.
	<-ended
	return nil
}

// tls returns nil for plain HTTP.
func (o ServeOptions) tls() (*tls.Config, error) {
	if o.CertFile == "" && o.KeyFile == "" {
		return nil, nil
	}
	if o.CertFile == "" || o.KeyFile == "" {
		return nil, errors.New("TLS needs a certificate and its key: give both files, or neither")
	}
	cert, err := tls.LoadX509KeyPair(o.CertFile, o.KeyFile)
	if err != nil {
		return nil, fmt.Errorf("cannot use the TLS certificate (%w): give a PEM certificate and its own key", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{cert}}, nil
}

type stoppingKey struct{}

// stopping is closed when Serve begins to stop. Outside Serve it never is.
func stopping(request context.Context) <-chan struct{} {
	done, _ := request.Value(stoppingKey{}).(<-chan struct{})
	return done
}

func counted(h http.Handler, onActivity func(open int)) http.Handler {
	var mu sync.Mutex
	open := 0
	add := func(n int) {
		mu.Lock()
		defer mu.Unlock()
		open += n
		onActivity(open)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		add(1)
		defer add(-1)
		h.ServeHTTP(w, r)
	})
}
