package sldfile

import (
	"bytes"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"
)

// node starts each feature, dimension and mate in the binary streams. Objects there do not state
// their length, so nodes are found by their pattern.
type node struct {
	name string
	// id is -1 for a dimension.
	id int
	// The first node of a class states it. Later ones have only its tag, until nameClasses has run.
	class string
	tag   int
	// at is where the node starts, and body is all of the stream after its header.
	at   int
	body []byte
	// findStatuses sets the rest. suppressed is nil if it could not be read.
	suppressed *bool
	// holder is the id of the node that this one is written inside, or 0. For a dimension, it is that of its feature.
	holder int
}

const (
	dimensionID = -1
	isClassTag  = 0x8000
	// longTag announces a tag or pointer of 32 bits.
	longTag = 0x7FFF
)

// stringsIn gives the place of all that may be a string. Filler can look like one, so none is skipped over.
func stringsIn(data []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at++ {
			found := bytes.Index(data[at:], []byte(stringMark))
			if at += found; found < 0 || !yield(at) {
				return
			}
		}
	}
}

func findNodes(data []byte, version Version) []node {
	const nameClass, classHeader, usualFlag, longestName = "moNodeName_c", 6, 0x40000000, 1024
	var nodes []node
	var nameTags []int // 0 where the name's class is stated
	votes := map[int]int{}
	for at := range stringsIn(data) {
		start, nameTag := at-len(nameClass)-classHeader, 0
		if at >= 2 && !bytes.HasSuffix(data[:at], []byte(nameClass)) {
			if start, nameTag = at-2, int(little.Uint16(data[at-2:])); nameTag&isClassTag == 0 || nameTag == 0xFFFF {
				continue
			}
		}
		in := cursor{data: data[at:]}
		name, state, flags, id := in.rawString(), in.uint32(), in.uint32(), int(int32(in.uint32()))
		if version >= 6000 {
			in.take(4)
		}
		if bytes.HasPrefix(in.data, []byte(stringMark)) {
			in.rawString()
		}
		if in.take(2); in.failed || start < 2 || len(name) > longestName || id < dimensionID || id >= 1_000_000 || state >= 1<<24 {
			continue
		}
		if flags&usualFlag != 0 && nameTag != 0 {
			votes[nameTag]++
		}
		n := node{name: fromUTF16(name), id: id, at: start, body: in.data}
		n.class, n.tag = classBefore(data[:start])
		nodes, nameTags = append(nodes, n), append(nameTags, nameTag)
	}
	usual, kept := commonest(votes), nodes[:0]
	for i, n := range nodes {
		if nameTags[i] == 0 || nameTags[i] == usual {
			kept = append(kept, n)
		}
	}
	return kept
}

// commonest gives the lowest of equals, and 0 if there are no votes.
func commonest(votes map[int]int) (winner int) {
	for _, candidate := range slices.Sorted(maps.Keys(votes)) {
		if votes[candidate] > votes[winner] {
			winner = candidate
		}
	}
	return winner
}

// classBefore reads the name or the tag of a class from the end of data. It may find neither.
func classBefore(data []byte) (class string, tag int) {
	end := len(data)
	if tag = int(little.Uint16(data[end-2:])); tag&isClassTag != 0 {
		if end >= 6 && little.Uint16(data[end-6:]) == longTag {
			return "", int(little.Uint32(data[end-4:]) &^ (isClassTag << 16))
		}
		return "", tag &^ isClassTag
	}
	for length := 1; length < 64 && length+6 <= end && data[end-length] > ' ' && data[end-length] < 0x7F; length++ {
		if header := data[end-length-6:]; little.Uint16(header) == 0xFFFF && int(little.Uint16(header[4:])) == length {
			return string(data[end-length:]), 0
		}
	}
	return "", 0
}

// number is a dimension's value, unless that is a count.
func (n node) number() float64 {
	if len(n.body) < 8 {
		return math.NaN()
	}
	return math.Float64frombits(little.Uint64(n.body))
}

// stem is a name without the number that SOLIDWORKS gave it.
func stem(name string) string { return strings.TrimRight(name, "0123456789") }

// nameClasses gives a class to the nodes that have only a tag, where that can be told. A tag probably
// belongs to the class whose first node shares its nodes' traits, and tags surely rise in the order in
// which their classes were stated. The clearest case is settled first, which narrows the others.
func nameClasses(nodes []node, traits func(node) []string) {
	const mostClasses = 200
	var classes []string
	withTrait := map[string][]int{}
	// votes has an entry for each class that was stated before the tag's first use.
	votes := map[int][]int{}
	for _, n := range nodes {
		switch {
		case n.id == dimensionID:
		case n.class != "" && len(classes) < mostClasses:
			for _, trait := range traits(n) {
				withTrait[trait] = append(withTrait[trait], len(classes))
			}
			classes = append(classes, n.class)
		case n.tag != 0 && (votes[n.tag] != nil || len(votes) < mostClasses):
			if votes[n.tag] == nil {
				votes[n.tag] = make([]int, len(classes))
			}
			for _, trait := range traits(n) {
				for _, class := range withTrait[trait] {
					if class < len(votes[n.tag]) {
						votes[n.tag][class]++
					}
				}
			}
		}
	}
	settled, open := map[int]int{}, slices.Sorted(maps.Keys(votes))
	for {
		clearest, itsClass, widest := -1, 0, 0
		for i, tag := range open {
			if class, margin := likeliestClass(tag, votes[tag], settled); margin > widest {
				clearest, itsClass, widest = i, class, margin
			}
		}
		if clearest < 0 {
			break
		}
		settled[open[clearest]] = itsClass
		open = slices.Delete(open, clearest, clearest+1)
	}
	for i, n := range nodes {
		if class, known := settled[n.tag]; known && n.id != dimensionID {
			nodes[i].class = classes[class]
		}
	}
}

// likeliestClass chooses among the classes that the settled tags leave room for. A margin of 0 means that it cannot.
func likeliestClass(tag int, votes []int, settled map[int]int) (class, margin int) {
	from, to := 0, len(votes)
	for other, itsClass := range settled {
		if other < tag {
			from = max(from, itsClass+1)
		} else {
			to = min(to, itsClass)
		}
	}
	best, second := 0, 0
	for i := from; i < to; i++ {
		if votes[i] > best {
			class, best, second = i, votes[i], best
		} else {
			second = max(second, votes[i])
		}
	}
	// With no lower tag settled, the class may have been stated in an earlier stream.
	if best == 0 && from > 0 && to == from+1 {
		return from, 1
	}
	return class, 2 * (best - second)
}
