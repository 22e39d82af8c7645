// This program plays two parts under Wine. Run as "answer <title> <button id>" it is a user who
// answers a message box. Run otherwise it is Chrome's installer on a machine where only the second
// attempt, the elevated one, succeeds; it notes each in the file that SETUP_LOG names.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

func main() {
	play := install
	if os.Args[1] == "answer" {
		play = answer
	}
	if err := play(); err != nil {
		log.Fatal(err)
	}
}

func install() error {
	earlier, _ := os.ReadFile(os.Getenv("SETUP_LOG"))
	err := os.WriteFile(os.Getenv("SETUP_LOG"), fmt.Appendln(earlier, strings.Join(os.Args[1:], " ")), 0o600)
	if len(earlier) == 0 {
		return errors.Join(err, errors.New("elevation is needed"))
	}
	dir := filepath.Join(os.Getenv("LOCALAPPDATA"), `Google\Chrome\Application`)
	return errors.Join(err, os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "chrome.exe"), nil, 0o600))
}

func answer() error {
	const wmCommand = 0x111
	user32 := windows.NewLazySystemDLL("user32.dll")
	button, err := strconv.Atoi(os.Args[3])
	for giveUp := time.Now().Add(time.Minute); err == nil && time.Now().Before(giveUp); time.Sleep(20 * time.Millisecond) {
		box, _, _ := user32.NewProc("FindWindowW").Call(0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(os.Args[2]))))
		if box != 0 && windows.IsWindowVisible(windows.HWND(box)) {
			_, _, _ = user32.NewProc("SendMessageW").Call(box, wmCommand, uintptr(button), 0)
			return nil
		}
	}
	return errors.Join(err, errors.New("no such box appeared"))
}
