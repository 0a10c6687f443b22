package event

// Lesson is something that the agent would have all its sessions take on trust.
type Lesson struct {
	Kind LessonKind `json:"kind"`
	Name string     `json:"name,omitempty"` // of a skill or a job
	// Text replaces Old, if that is set. With no Text, Old is forgotten.
	Text string `json:"text,omitempty"`
	Old  string `json:"old,omitempty"`
}

// LessonKind says where a lesson is kept.
type LessonKind string

// The kinds of lesson.
const (
	Fact  LessonKind = "fact" // about the owner
	Rule  LessonKind = "rule" // of the owner's
	Skill LessonKind = "skill"
	// Schedule is a job. Its Text is a Trigger in JSON, and without one the job is paused.
	Schedule LessonKind = "schedule"
)

// Learned is the intent to keep a lesson that was approved, or needed no approval.
type Learned struct {
	Lesson Lesson `json:"lesson"`
}

// Kept says that the oldest lesson that was Learned has been written, or why it could not be.
type Kept struct {
	Failure string `json:"failure,omitempty"`
}

// Type implements Body.
func (Learned) Type() string { return "learned" }

// Type implements Body.
func (Kept) Type() string { return "kept" }
