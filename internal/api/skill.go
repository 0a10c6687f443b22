package api

// Skills are those that the agent has in one folder.
type Skills struct {
	Skills   []Skill  `json:"skills"`
	Problems []string `json:"problems"` // why others were passed over
}

// Skill is a folder with a SKILL.md.
type Skill struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Own         bool     `json:"own"` // it is the agent's, and not the project's
	Path        string   `json:"path"`
	Manual      bool     `json:"manual,omitempty"`   // it is used only when a person names it
	Warnings    []string `json:"warnings,omitempty"` // how it departs from the specification
}

// SkillText is a skill with its SKILL.md.
type SkillText struct {
	Skill    Skill    `json:"skill"`
	Text     string   `json:"text"`
	Body     string   `json:"body"` // the text without its front matter
	Files    []string `json:"files"`
	Revision string   `json:"revision"`
}

// NewSkill adds one to the agent's own.
type NewSkill struct {
	Name         string `json:"name"`
	Description  string `json:"description"`
	Instructions string `json:"instructions"`
}

// SkillEdit replaces the SKILL.md of one of the agent's own, unless that has changed meanwhile.
type SkillEdit struct {
	Text     string `json:"text"`
	Revision string `json:"revision"` // of the text that was edited
}
