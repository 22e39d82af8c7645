package packages

import (
	"os"
	"strings"
	"testing"

	. "deskhand/e2e/harness"
)

// onRecord is each verb that the original bridges are known to have, with its known arguments.
var onRecord = map[string][]string{
	"pup": {
		"open_window url sessionId profile reason nativeBrowser nativeProfile foreground foregroundReason userRequestedForeground wikiView",
		"close_window sessionId", "list_windows", "switch_window sessionId", "navigate url sessionId", "reload sessionId", "errors sessionId",
		"screenshot sessionId", "eval sessionId expr js expression", "click selector", "type selector text", "input_dispatch type x y",
		"record_start sessionId", "record_stop sessionId", "open_tab", "switch_tab", "alert_window sessionId stop",
		"raise_os_window sessionId foregroundReason", "focus_window sessionId foregroundReason", "lower_os_window sessionId",
		"readiness", "prewarm", "use browser install", "describe", "wiki_set_view sessionId view", "login sessionId url username reason",
		"credentials", "credential_reveal host reason", "import_browser_logins hostFilter", "credential_set host username password",
	},
	"swx": {
		"status", "start reason signIn app waitSeconds", "readiness", "describe", "progress", "find_files", "action_ledger", "verb_times",
		"uninstall", "stop userAuthorized maxRung", "kill reason confirm", "shutdown", "reset_workspace", "close_import_temps",
		"sign_in reason userAuthorized window", "user_presence", "state", "new_document type keepUnsaved", "open filePath readOnly",
		"docs", "activate_document", "import", "show_part", "show_assembly", "show_drawing", "add_component", "save", "save_as copy",
		"close_doc targetDocument save", "close_all_documents", "close_all_safely", "recover_list", "check_recovery",
		"export outputPath format", "export_step outputPath format", "bom format", "interference", "props_set", "set_parameter",
		"set_preference", "rebuild_check", "pack_and_go", "run_script", "run_macro", "com_eval expr reason", "window_info",
		"screenshot hwnd", "dismiss_blocking_dialogs close", "close_window hwnd",
	},
}

func TestAllThatIsOnRecordIsAcceptedOrADocumentedDifference(t *testing.T) {
	t.Parallel()
	_, differences, _ := strings.Cut(string(Must(os.ReadFile(Root()+"/docs/ab.md"))), "## Differences")
	s := newShell(t, bin)
	// A value of the wrong type stops the call before it does anything, with an error that shows whether the name is known.
	accepts := func(program, verb, argument string) bool {
		prefix := map[string]string{"swx": "swx_", "pup": "browser_"}[program]
		said := s.run(program + " call " + prefix + verb + ` '{"` + argument + `":[[{}]]}' || true`)
		Contains(t, said, `"success": false`)
		return !strings.Contains(said, "unknown_verb") && !strings.Contains(said, "unknown argument")
	}
	if accepts("swx", "bom", "nonsense") || accepts("pup", "nonsense", "reason") {
		t.Fatal("this check cannot fail")
	}
	for program, verbs := range onRecord {
		for _, entry := range verbs {
			names := strings.Fields(entry)
			for _, argument := range append(names[1:], "reason") {
				if !accepts(program, names[0], argument) && !strings.Contains(differences, "`"+argument+"`") {
					t.Errorf("%s %s does not accept %s", program, names[0], argument)
				}
			}
		}
	}
}
