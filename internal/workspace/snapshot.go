package workspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"syscall"
	"time"

	"github.com/dogged/dogged/internal/computer"
)

// Snapshot records the files that are protected, not ignored, or in previous,
// which may be empty. When it returns, the snapshot will survive a power loss.
// If it fails, the store is as it was.
func (w *Workspace) Snapshot(ctx context.Context, previous ID) (ID, error) {
	prev, err := w.store.load(previous)
	if err != nil {
		return "", err
	}
	files, err := w.list(ctx, prev)
	if err != nil {
		return "", err
	}
	settled := settledBefore(files, time.Now())
	lock, err := w.store.lock(syscall.LOCK_SH)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	cache := w.store.loadStatCache(w.files.Dir())
	c := capturer{files: w.files, cache: cache, out: w.store.newWriter(slices.Compact([]*snapshot{prev, cache.snapshot})...)}
	defer c.out.close()

	entries, stamps := make([]entry, 0, len(files)), make([]stamp, 0, len(files))
	for _, f := range files {
		content, err := c.capture(ctx, f)
		if errors.Is(err, errVanished) {
			continue
		}
		if err != nil {
			return "", err
		}
		if f.stamp.ctime >= settled {
			f.stamp = stamp{}
		}
		entries = append(entries, entry{path: f.path, mode: f.mode, content: content})
		stamps = append(stamps, f.stamp)
	}

	id, err := c.out.commit(entries)
	if err != nil {
		return "", err
	}
	if id != cache.snapshot.id || !slices.Equal(stamps, cache.stamps) {
		w.store.saveStatCache(w.files.Dir(), id, stamps)
	}
	return id.String(), nil
}

var errVanished = errors.New("the file went away after it was listed")

// A capturer moves the content of files into one snapshot.
type capturer struct {
	files computer.Files
	cache statCache
	out   *writer
	buf   bytes.Buffer // reused, and never much over MaxStoredSize
}

func (c *capturer) capture(ctx context.Context, f listed) (blob, error) {
	if content, ok := c.cache.lookup(f); ok {
		return content, nil
	}
	huge, err := c.read(ctx, f)
	switch {
	case ctx.Err() != nil:
		return blob{}, context.Cause(ctx)
	case errors.Is(err, fs.ErrPermission):
		// The stamp stands in for the content, so a change still shows.
		return blob{sum: sha256.Sum256(fmt.Append(nil, "unreadable", f.stamp)), size: f.size}, nil
	case errors.Is(err, fs.ErrNotExist), err != nil && c.replaced(f):
		return blob{}, errVanished
	case err != nil:
		return blob{}, fmt.Errorf("cannot snapshot %s; repair it, or add it to .gitignore: %w", f.path, err)
	case huge != nil:
		return *huge, nil
	}
	return c.out.put(c.buf.Bytes())
}

// read leaves a file's content in buf or, if it is too large to store, returns its hash.
func (c *capturer) read(ctx context.Context, f listed) (*blob, error) {
	c.buf.Reset()
	if f.mode == fs.ModeSymlink {
		target, err := c.files.ReadLink(f.path)
		c.buf.WriteString(target)
		return nil, err
	}
	file, err := c.files.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if f.size <= MaxStoredSize {
		// The file may have grown past the limit since it was listed.
		c.buf.Grow(int(f.size) + bytes.MinRead)
		if n, err := c.buf.ReadFrom(io.LimitReader(file, MaxStoredSize+1)); err != nil || n <= MaxStoredSize {
			return nil, err
		}
	}
	h := sha256.New()
	size, err := io.Copy(h, interruptible{ctx, io.MultiReader(&c.buf, file)})
	return &blob{sum: digest(h.Sum(nil)), size: size}, err
}

// replaced reports whether f's name no longer leads to the kind of thing that was listed.
func (c *capturer) replaced(f listed) bool {
	info, err := c.files.Lstat(f.path)
	return err != nil || info.Mode().Type() != f.mode.Type()
}

// interruptible is a reader that fails once its context ends.
type interruptible struct {
	ctx context.Context
	r   io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.r.Read(p)
}
