package run

import "path/filepath"

// forbidPrompts makes a download with no credential fail. The tool runs in the background, so nobody could answer.
func forbidPrompts(env map[string]string) {
	env["GIT_TERMINAL_PROMPT"] = "0"
	env["GCM_INTERACTIVE"] = "never" // Git Credential Manager
	// A pipeline's GIT_ASKPASS hands over a token. That of an editor's terminal opens a dialog.
	if editors := env["VSCODE_GIT_ASKPASS_MAIN"]; editors != "" && filepath.Dir(editors) == filepath.Dir(env["GIT_ASKPASS"]) {
		delete(env, "GIT_ASKPASS")
	}
	// ssh then asks this program, and not the terminal, about passphrases and unknown hosts. Git falls back on it too.
	if env["SSH_ASKPASS_REQUIRE"] != "force" || env["SSH_ASKPASS"] == "" {
		env["SSH_ASKPASS"], env["SSH_ASKPASS_REQUIRE"] = "false", "force"
	}
}
