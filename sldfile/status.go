package sldfile

import (
	"bytes"
	"slices"
)

// A feature's node lists its children, and goes on with its status. A child can be written out in that list, as a hole's sketches are.
// Children do not state their length, so the status of such a holder is found from the pattern that follows every status.

// status gives the bytes from the node's status on, or nil if a child is written out before that. It also counts the children.
func (n node) status() (rest []byte, children int) {
	in := cursor{data: n.body}
	in.take(4)
	children = in.uint16()
	for range children {
		if in.uint16() >= longTag || in.failed {
			return nil, children
		}
	}
	if in.take(4); len(in.data) < 4 {
		return nil, children
	}
	return in.data, children
}

func isSuppressed(status []byte) *bool { return new(status[0]&1 != 0) }

// findStatuses sets suppressed and holder in the nodes of data.
func findStatuses(data []byte, nodes []node, version Version) {
	const farthest = 100
	taken, distances, holders := map[int]bool{}, map[int]int{}, 0
	for i, n := range nodes {
		if n.id == dimensionID {
			continue
		}
		status, _ := n.status()
		if status == nil {
			holders++
			continue
		}
		nodes[i].suppressed, taken[len(data)-len(status)] = isSuppressed(status), true
		if distance := bytes.Index(status[:min(len(status), farthest)], []byte(stringMark)); distance > 0 {
			distances[distance]++
		}
	}
	var free []int
	if holders > 0 && len(distances) > 0 {
		free = statusesIn(data, commonest(distances))
	}
	closeHolders(data, nodes, slices.DeleteFunc(free, func(at int) bool { return taken[at] || followsHeader(data[:at], version) }))
}

// closeHolders pairs holders with the statuses that no other node has, which nest like brackets.
func closeHolders(data []byte, nodes []node, statuses []int) {
	type holder struct {
		index, room int
		held        []int
	}
	var open []holder
	owner := 0 // a feature's dimensions come after its status
	closeUpTo := func(end int) {
		for ; len(statuses) > 0 && statuses[0] < end; statuses = statuses[1:] {
			if len(open) == 0 {
				continue
			}
			last := open[len(open)-1]
			open, nodes[last.index].suppressed = open[:len(open)-1], isSuppressed(data[statuses[0]:])
			owner = nodes[last.index].id
			for _, i := range last.held {
				nodes[i].holder = owner
			}
		}
	}
	for i, n := range nodes {
		if closeUpTo(n.at); n.id == dimensionID {
			nodes[i].holder = owner
			continue
		}
		if owner = n.id; len(open) > 0 {
			last := &open[len(open)-1]
			if last.held = append(last.held, i); len(last.held) > last.room { // its status was missed
				open = nil
			}
		}
		if status, children := n.status(); status == nil {
			open = append(open, holder{index: i, room: children})
		}
	}
	closeUpTo(len(data))
}

// statusesIn finds each status by what comes at that distance after it: a string, and then fixed bytes.
func statusesIn(data []byte, distance int) (found []int) {
	for at := range stringsIn(data) {
		in := cursor{data: data[at:]}
		if in.rawString(); at < distance || !in.skip("\x00\xFF\xFF\x00\x00") {
			continue
		}
		if in.take(1); in.skip("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x00\x00\x80\xBF") {
			found = append(found, at-distance)
		}
	}
	return found
}

// followsHeader reports whether data ends as a node with no children does before its status.
// Annotations and some settings are such nodes, and have no name to be found by.
func followsHeader(data []byte, version Version) bool {
	const usualFlag, idAndCounts = 0x40, 4 + 12
	length := 1 + idAndCounts
	if version >= 6000 {
		length += 4
	}
	if bytes.HasSuffix(data[:max(0, len(data)-12)], []byte(stringMark+"\x00")) {
		length += 4
	}
	if len(data) < length {
		return false
	}
	header := data[len(data)-length:]
	id := int32(little.Uint32(header[1:]))
	return header[0]&^0x80 == usualFlag && id >= dimensionID && id < 1_000_000 && little.Uint16(data[len(data)-6:]) == 0
}
