package report

// Opened describes the document that a request made or opened.
type Opened struct {
	Answer
	Type          string `json:"type" enum:"part,assembly,drawing"`
	FilePath      string `json:"filePath"`
	ReadOnly      bool   `json:"readOnly"`
	AlreadyOpen   bool   `json:"alreadyOpen" doc:"it was open before, and stays whose it was"`
	Configuration string `json:"configuration,omitempty"`
	Units         string `json:"units" doc:"the document's unit of length; swx speaks millimetres whatever it is"`
}

type Design struct {
	Opened
	Configurations []string        `json:"configurations"`
	Material       *string         `json:"material"`
	Components     []ComponentInfo `json:"components" doc:"the top level of an assembly"`
	Bodies         []string        `json:"bodies" doc:"of a part; null if they could not be read"`
	Features       []FeatureInfo   `json:"features"`
}

type Configurations struct {
	Answer
	Configurations []ConfigurationInfo `json:"configurations"`
	DesignTable    [][]string          `json:"designTable,omitempty" doc:"from a file: the rows of its design table, as typed"`
}

// ConfigurationInfo is what sets one configuration apart.
type ConfigurationInfo struct {
	Name       string            `json:"name"`
	Active     bool              `json:"active"`
	Parent     string            `json:"parent,omitempty"`
	PartNumber string            `json:"partNumber"`
	Parameters map[string]string `json:"parameters" doc:"the dimensions that differ between configurations; null if a file does not hold them"`
	Suppressed []string          `json:"suppressed" doc:"features and mates; components too, for the active one; null likewise"`
	Properties map[string]string `json:"properties" doc:"its own, without the file's"`
}
