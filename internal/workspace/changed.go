package workspace

import (
	"fmt"
	"io/fs"
	"path"
	"time"
)

// ChangedAt is when a file was last changed in any way, by a clock that no
// program can set back. For a file that is gone it is that of its folder.
func (w *Workspace) ChangedAt(name string) time.Time {
	for {
		info, err := w.files.Lstat(name)
		if err == nil {
			return time.Unix(0, stampOf(info).ctime)
		}
		if name == "." {
			return time.Time{}
		}
		name = path.Dir(name)
	}
}

// Stamp differs whenever a file has changed, even if its time was set back.
func Stamp(info fs.FileInfo) string { return fmt.Sprint(stampOf(info)) }
