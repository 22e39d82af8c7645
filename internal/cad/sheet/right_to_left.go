package sheet

import (
	"slices"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
)

// leftToRight puts letters in the order in which they stand. The line as a whole runs backward if rightToLeft is set.
func leftToRight(letters []letter, rightToLeft bool) []letter {
	if !slices.ContainsFunc(letters, func(l letter) bool { return unicode.In(l.typed, unicode.Hebrew, unicode.Arabic) }) && !rightToLeft {
		return letters
	}
	markBackward(letters, rightToLeft)
	if rightToLeft {
		reverse(letters)
		return letters
	}
	// A stretch that runs backward takes in the numbers within it and after it.
	for start := 0; start < len(letters); start++ {
		end := start
		for i := start; letters[start].backward && i < len(letters) && (letters[i].backward || !unicode.IsLetter(letters[i].typed)); i++ {
			if letters[i].backward || unicode.IsDigit(letters[i].typed) {
				end = i + 1
			}
		}
		reverse(letters[start:end])
		start = max(start, end-1)
	}
	return letters
}

func markBackward(letters []letter, rightToLeft bool) {
	// A leading mark sets the direction of the line, which would otherwise be that of its first letter.
	typed := []rune{'\u200E'}
	if rightToLeft {
		typed[0] = '\u200F'
	}
	for _, l := range letters {
		typed = append(typed, l.typed)
	}
	var paragraph bidi.Paragraph
	_, _ = paragraph.SetString(string(typed)) // it fails only for bytes that are no UTF-8
	order, _ := paragraph.Order()             // and has no runs then
	for i := range order.NumRuns() {
		run := order.Run(i)
		first, last := run.Pos()
		for at := max(1, first); at <= min(last, len(letters)) && run.Direction() == bidi.RightToLeft; at++ {
			l := &letters[at-1]
			if l.backward = true; unicode.In(l.shown, unicode.Ps, unicode.Pe) {
				l.shown = []rune(bidi.ReverseString(string(l.shown)))[0] // a bracket is mirrored
			}
		}
	}
}

// reverse turns a stretch round, and leaves the order within each word or number that runs forward.
func reverse(letters []letter) {
	slices.Reverse(letters)
	for start := 0; start < len(letters); start++ {
		end := start
		for end < len(letters) && !letters[end].backward {
			end++
		}
		slices.Reverse(letters[start:end])
		start = end
	}
}

// The forms of an Arabic letter, in Unicode's order. A letter that joins only the one before it has the first two.
const isolated, final, initial, medial = 0, 1, 2, 3

// arabicForms has the forms of each letter, and of lam with an alef after it.
var arabicForms = sync.OnceValue(func() map[string][]rune {
	forms := map[string][]rune{}
	for _, block := range [][2]rune{{0xFE80, 0xFEFC}, {0xFB50, 0xFBB1}, {0xFBFC, 0xFBFF}} {
		for form := block[0]; form <= block[1]; form++ {
			plain := norm.NFKC.String(string(form))
			forms[plain] = append(forms[plain], form)
		}
	}
	return forms
})

// joinArabic gives the form in which each character is shown. An alef that is part of a ligature has 0.
func joinArabic(typed []rune) []rune {
	const tatweel = '\u0640'
	shown, joinsNext := slices.Clone(typed), false
	// waiting are the forms of the letter at last, which takes another once the next one joins it.
	var waiting []rune
	last := 0
	for i := 0; i < len(typed); i++ {
		if typed[i] < '\u0600' || unicode.Is(unicode.Mn, typed[i]) {
			joinsNext = joinsNext && typed[i] >= '\u0600'
			continue
		}
		forms, at := arabicForms()[string(typed[i])], i
		if ligature := arabicForms()[string(typed[i:min(len(typed), i+2)])]; i+1 < len(typed) && ligature != nil {
			forms, i, shown[i+1] = ligature, i+1, 0
		} else if typed[i] == tatweel {
			forms = []rune{tatweel, tatweel, tatweel, tatweel}
		}
		form := isolated
		if joinsNext && len(forms) > final {
			form, shown[last] = final, waiting[initial+slices.Index(waiting, shown[last])]
		}
		if forms != nil {
			shown[at] = forms[form]
		}
		waiting, last, joinsNext = forms, at, len(forms) > medial
	}
	return shown
}
