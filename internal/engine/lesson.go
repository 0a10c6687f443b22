package engine

import (
	"context"
	"fmt"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
)

func (d *Driver) keepLesson(ctx context.Context, a session.Keep) error {
	if err := d.commit(ctx); err != nil {
		return err
	}
	err := d.keep(ctx, a.Lesson)
	d.outcome(func() { d.decide(event.Runtime, d.state.Kept(err)...) })
	return nil
}

// keep writes a lesson down. A crash repeats it, so doing it twice must be as doing it once.
func (d *Driver) keep(ctx context.Context, lesson event.Lesson) error {
	switch lesson.Kind {
	case event.Skill:
		return d.keepSkill(lesson)
	case event.Schedule:
		return d.keepSchedule(ctx, lesson)
	case event.Fact:
		return d.keepFact(lesson)
	case event.Rule:
		return d.keepRule(lesson)
	default:
		return fmt.Errorf("this release cannot keep a %s; upgrade Dogged", lesson.Kind)
	}
}
