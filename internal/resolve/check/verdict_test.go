package check_test

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/drift"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

func TestDriftThatNoIssueKnowsIsSplitFromTheChangeAndFails(t *testing.T) {
	u := OnGitHub(t)
	result := judge(u, 1, tagged)
	Equal(t, "the change", result.Change[0].Changes[0].Attribute(), "tags")
	Equal(t, "the drift", result.Drift[0].Changes[0].Path, "desired_capacity")
	Equal(t, "the parts' sizes", []int{len(result.Change[0].Changes), len(result.Drift[0].Changes)}, []int{1, 1})
	Equal(t, "its standing", result.Drift[0].Standing, "unreviewed")
	Contains(t, checks(u, 0, onlyTag), "No drift rides along")
	Equal(t, "writes", u.Site.Writes(), 0)
}

func TestATickCoversJustTheOutsidePartThatWasTicked(t *testing.T) {
	u := OnGitHub(t)
	sweep(u, scaledUp)
	Contains(t, checks(u, 1, tagged), "Not reviewed", "The issue is #1")
	u.Say("ack")
	sweep(u, scaledUp)
	checks(u, 0, scaledUp)
	Contains(t, checks(u, 0, tagged), "as reviewed")
	checks(u, 0, refreshed)

	Contains(t, checks(u, 1, plan{stored: group(2), live: group(9), code: group(2, tag)}), "is for other values")
	checks(u, 1, plan{stored: group(2), live: group(8), code: group(1)})
	checks(u, 1, plan{stored: group(2, `"max_size": 9`), live: group(8, `"max_size": 20`), code: group(2, `"max_size": 9`, tag)})
}

func TestATickDoesNotCoverAnotherHiddenValue(t *testing.T) {
	with := func(live string, more ...string) plan {
		old := `"password": "CANARY-old"`
		return plan{stored: group(2, old), live: group(2, `"password": "`+live+`"`), code: group(2, append(more, old)...)}
	}
	u := OnGitHub(t)
	u.Setenv("DRIFTBOT_FINGERPRINT_KEY=0123456789abcdef")
	decide(u, with("CANARY-ticked"), "ack")
	Lacks(t, checks(u, 0, with("CANARY-ticked", tag, `"token": "CANARY-new"`)), "CANARY", "were not compared")
	Lacks(t, checks(u, 1, with("CANARY-other", tag)), "CANARY")
	checks(u, 1, with("CANARY-other"))

	u.Setenv("DRIFTBOT_FINGERPRINT_KEY=another-key-than-the-bots")
	Contains(t, checks(u, 0, with("CANARY-other", tag)), "were not compared")
}

func TestWhatIsHeldFailsUntilItIsAdopted(t *testing.T) {
	for _, command := range []string{"snooze 7d", "snooze 7d aws_autoscaling_group.web", "ignore aws_autoscaling_group.web"} {
		t.Run(command, func(t *testing.T) {
			u := OnGitHub(t)
			decide(u, scaledUp, "ack")
			decide(u, scaledUp, command+" because the sale is on")
			Contains(t, checks(u, 1, tagged), "alice", "the sale is on")
			checks(u, 0, adopted)
			checks(u, 1, plan{stored: group(2), live: group(8), code: "null"})

			// The state now has the outside change, and then the issue calls it code too.
			Contains(t, checks(u, 1, refreshed), "the sale is on")
			sweep(u, plan{stored: group(8), live: group(8), code: group(2)})
			Contains(t, checks(u, 1, refreshed), "the sale is on")
			checks(u, 0, plan{stored: group(8), live: group(8), code: group(8, tag)})
		})
	}
}

func TestAHoldFollowsAResourceThatIsMoved(t *testing.T) {
	u := OnGitHub(t)
	decide(u, scaledUp, "snooze 7d because the sale is on")
	moved := refreshed
	moved.more = `"previous_address": "aws_autoscaling_group.OLD",`
	u.Stdin = strings.NewReplacer(".web", ".shop", ".OLD", ".web").Replace(moved.json())
	Contains(t, u.Exits(1, "check", "-", "--name", target).Stdout, "the sale is on")
}

func TestAHoldThatTheIssueHadToShortenStillCounts(t *testing.T) {
	many := func(value string) []string {
		var attributes []string
		for _, name := range []string{"default_cooldown", "default_instance_warmup", "health_check_grace_period", "max_instance_lifetime", "max_size", "min_size"} {
			attributes = append(attributes, `"`+name+`": `+value)
		}
		return attributes
	}
	live := group(8, many("600")...)
	u := OnGitHub(t)
	decide(u, plan{stored: group(2, many("300")...), live: live, code: group(2, many("300")...)}, "snooze 7d aws_autoscaling_group.web")
	checks(u, 1, plan{stored: live, live: live, code: strings.Replace(live, `"min_size": 600`, `"min_size": 300`, 1)})
	checks(u, 0, plan{stored: group(2, many("300")...), live: live, code: group(8, append(many("600"), tag)...)})
}

func TestATickOnADeletionCoversWhateverIsMadeAgain(t *testing.T) {
	u := OnGitHub(t)
	deleted := plan{stored: group(2), live: "null", code: group(2, tag)}
	checks(u, 1, deleted)
	decide(u, plan{stored: group(2), live: "null", code: group(2)}, "ack")
	checks(u, 0, deleted)
}

func TestWhatTheConfigurationIgnoresFails(t *testing.T) {
	for _, entry := range []string{"address: aws_autoscaling_group.web", "attributes: [desired_capacity]"} {
		u := NewUser(t, GitHub(t))
		u.Write(map[string]string{".driftbot.yaml": "ignore: [{" + entry + ", reason: it scales itself}]\n"})
		t.Chdir(u.Dir)
		Contains(t, checks(u, 1, tagged), "Ignored in .driftbot.yaml", "it scales itself")
		Contains(t, checks(u, 0, onlyTag), "What this change does (1)")
	}
}

func TestAPlanWithAnUnknownNameIsToldWhichToGive(t *testing.T) {
	u := OnGitHub(t)
	decide(u, scaledUp, "ack")
	Contains(t, checks(u, 1, tagged, "--name", "tfplan"), "--name stacks/net")
	checks(u, 0, tagged, "--name", "./stacks/net/")
	decide(u, scaledUp, "snooze 7d")
	Contains(t, checks(u, 1, refreshed, "--name", "tfplan"), "--name stacks/net")
	Contains(t, checks(u, 0, onlyTag, "--name", "tfplan"), "--name stacks/net")
}

func TestWhatIsNotKnownFails(t *testing.T) {
	u := OnGitHub(t)
	sweep(u, scaledUp)
	for top, phrase := range map[string]string{`"complete": false,`: "is incomplete", `"errored": true,`: "stopped with an error", `{`: "cannot read"} {
		broken := onlyTag
		broken.top = top
		Contains(t, checks(u, 1, broken), "could not be checked", phrase)
	}
	body := u.Issue().Body
	for phrase, spoilt := range map[string]string{
		"is damaged":       strings.Replace(body, "state=", "state=AAAA", 1),
		"A newer driftbot": strings.ReplaceAll(body, "driftbot:v1", "driftbot:v99"),
	} {
		u.Site.EditBody(Writer, 1, spoilt)
		Contains(t, checks(u, 1, onlyTag), phrase)
		Contains(t, checks(u, 1, onlyTag, "--name", "tfplan"), phrase)
	}
	u.Site.Intercept(Refuse(500))
	Contains(t, checks(u, 1, onlyTag), "cannot read the issues")
}

// acl has a list of rules, each given as its number, its action and its network.
func acl(more string, rules ...string) string {
	for at, rule := range rules {
		fields := strings.Fields(rule)
		rules[at] = fmt.Sprintf(`{"rule_no": %s, "action": %q, "cidr_block": %q, "protocol": "-1", "from_port": 0, "to_port": 0}`, fields[0], fields[1], fields[2])
	}
	return `{"id": "edge", ` + more + ` "ingress": [` + strings.Join(rules, ", ") + `]}`
}

const (
	open    = "100 allow 0.0.0.0/0"
	block   = "10 deny 198.51.100.0/24"
	another = "5 allow 10.0.0.0/8"
)

func blocked(code string) plan {
	return plan{kind: "aws_network_acl", stored: acl("", open), live: acl("", block, open), code: code}
}

func TestAChangeThatAdoptsAHeldRuleMayDoMore(t *testing.T) {
	u := OnGitHub(t)
	decide(u, blocked(acl("", open)), "snooze 7d aws_network_acl.web")
	Equal(t, "the tag's risk", judge(u, 1, blocked(acl(tag+",", open))).Change[0].Risk, drift.Low)
	checks(u, 0, blocked(acl(tag+",", block, open)))
	checks(u, 0, blocked(acl("", another, block, open)))
	stale := blocked(acl("", another, open))
	stale.stored = stale.live
	checks(u, 1, stale)
}

func TestATickOnARuleCountsWhenTheChangeAddsAnother(t *testing.T) {
	u := OnGitHub(t)
	decide(u, blocked(acl("", open)), "ack")
	added := blocked(acl("", another, open))
	Equal(t, "the change's items", len(judge(u, 0, added).Change), 1)
	added.live = acl("", "10 deny 203.0.113.0/24", open)
	checks(u, 1, added)
	added.live = strings.Replace(acl("", block, open), `"-1"`, `"6"`, 1)
	checks(u, 1, added)
	added.live = acl("", block, "11 deny 203.0.113.0/24", open)
	checks(u, 1, added)
}
