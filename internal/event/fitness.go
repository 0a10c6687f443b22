package event

// Fitness says how well a goal suits a loop. It only ever advises.
type Fitness struct {
	Points []Point `json:"points"` // always the five, in order
	Score  int     `json:"score"`  // how many are a yes
	// Warning is set if fewer than four are.
	Warning string   `json:"warning,omitempty"`
	Advice  []Advice `json:"advice,omitempty"`
	// Suggested are checks that the project's files offer to a goal that has none.
	Suggested []string `json:"suggested_checks,omitempty"`
}

// Point is one thing that a loop needs, and whether the goal has it.
type Point struct {
	Name   PointName `json:"name"`
	Holds  Holds     `json:"holds"`
	Reason string    `json:"reason"`
	// Opinion means that a model said so, where facts could not.
	Opinion bool `json:"opinion,omitempty"`
}

// PointName names a point.
type PointName string

// The points.
const (
	ClearObjective PointName = "objective"
	Verifiable     PointName = "verification"
	Divisible      PointName = "steps"
	Reversible     PointName = "reversible"
	BoundedRisk    PointName = "risk"
)

// Holds is the answer on a point.
type Holds string

// The answers.
const (
	Yes     Holds = "yes"
	No      Holds = "no"
	Unknown Holds = "unknown"
)

// Advice is a way to a better goal. PoorFit is set if it is of a kind that loops do badly.
type Advice struct {
	PoorFit PoorFit `json:"poor_fit,omitempty"`
	Text    string  `json:"text"`
}

// PoorFit is a kind of goal that loops do badly.
type PoorFit string

// The poor fits.
const (
	NoFinishLine   PoorFit = "no_finish_line" // or a matter of taste
	OutsideService PoorFit = "outside_service"
	SmallJob       PoorFit = "small_job"
	Upkeep         PoorFit = "upkeep"
)

// ChecksDoubted has some checks run a second time before the work, to see whether they vary.
type ChecksDoubted struct {
	Checks []Check `json:"checks"`
}

// OpinionWanted has a model weigh the points of a goal's fitness that facts leave open.
type OpinionWanted struct{}

// Assessed is the verdict on the goal as it was last set or edited.
type Assessed struct {
	Fitness Fitness `json:"fitness"`
}

// Type implements Body.
func (ChecksDoubted) Type() string { return "checks_doubted" }

// Type implements Body.
func (OpinionWanted) Type() string { return "opinion_wanted" }

// Type implements Body.
func (Assessed) Type() string { return "assessed" }
