package design

// OrNull gives null for a text that is not known.
func OrNull(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

// OrBlank is the reverse of OrNull.
func OrBlank(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}
