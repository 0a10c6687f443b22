package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
)

var errNothingToSave = errors.New("there is no file to save")

// save writes a card's file into the current folder, and returns the name that it got.
func save(ctx context.Context, svc api.Service, session string, card event.Card) (string, error) {
	file, err := createNew(card.File.Name)
	if err != nil {
		return "", err
	}
	if err := errors.Join(svc.File(ctx, session, card.ID, file), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// createNew does not trust name, which the agent chose. The file is in the current
// folder, is not hidden, and replaces nothing.
func createNew(name string) (*os.File, error) {
	name = path.Base(strings.NewReplacer(`\`, "/", ":", "_").Replace(oneLine(name)))
	name = cmp.Or(strings.TrimLeft(name, "./- "), "file")
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	for n := 2; ; n++ {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

// saved records that a card's file now has a name in the current folder.
func (t *transcript) saved(card event.Card, name string) {
	t.unsaved = slices.DeleteFunc(t.unsaved, func(c event.Card) bool { return c.ID == card.ID })
	t.step(t.note(green, "Saved "+name))
}
