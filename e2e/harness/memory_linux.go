package harness

import (
	"fmt"
	"math"
	"os"
)

// ResidentMB is the memory that a process has in RAM, or NaN if that cannot be read.
func ResidentMB(pid int) float64 {
	statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	var size, resident int
	if _, err := fmt.Sscan(string(statm), &size, &resident); err != nil {
		return math.NaN()
	}
	return float64(resident*os.Getpagesize()) / 1e6
}
