package command_test

import (
	"strings"
	"testing"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	. "driftbot/internal/lab/forgelab"
	. "driftbot/internal/lab/userlab"
)

func called(kind, name, address string) drift.Item {
	item := Changed(address, "5", "2")
	item.Object = drift.Object{Kind: kind, Name: name}
	return item
}

var (
	bucket = called("bucket", "acme-prod", "aws_s3_bucket.main")
	queue  = called("queue", "acme-prod", "aws_sqs_queue.main")
	orders = called("queue", "acme-orders", "aws_sqs_queue.orders")
)

func held(u *User) string {
	issue := u.Issue()
	return strings.Join(drift.Addresses(page.Read(issue.Title, issue.Body).Record.Held()), " ")
}

func TestCommandsTakeRealNames(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", bucket, queue, orders))
	answer := func(command string, reaction forge.Reaction) string {
		return u.Answer(Writer, "/driftbot "+command, reaction, "sync", u.Path("report.json"))
	}
	Contains(t, answer("snooze 7d acme-orders acme-prod", forge.Confused), "bucket `aws_s3_bucket.main`", "queue `aws_sqs_queue.main`")
	Contains(t, answer("adopt acme-prod", forge.Confused), "bucket `aws_s3_bucket.main`", "queue `aws_sqs_queue.main`")
	Contains(t, answer("ignore acme-ordres", forge.Confused), "Did you mean `acme-orders`?")
	Contains(t, answer("ignore bucket acme-orders", forge.Confused), "Did you mean `queue acme-orders`?")
	Equal(t, "held after mistakes", held(u), "")

	answer("snooze 7d Bucket `acme-prod`", forge.ThumbsUp)
	Equal(t, "snoozed", held(u), bucket.Address)
	Contains(t, answer("ignore acme-orders attributes size", forge.ThumbsUp), `address: "aws_sqs_queue.orders"`)
	answer("resume bucket acme-prod", forge.ThumbsUp)
	Equal(t, "held after resume", held(u), orders.Address)
	Contains(t, answer("ack queue acme-prod", forge.ThumbsUp), queue.Address)
	Lacks(t, answer("explain queue acme-prod", forge.ThumbsUp), bucket.Address)
}

func TestANameCoversNoFindingThatCameLater(t *testing.T) {
	u := OnGitHub(t)
	u.Sync(Scanned("net", bucket, Web))
	// Another run writes new findings while the commands wait.
	u.Say("snooze 7d acme-prod")
	early := u.Site.Comment(Writer, 1, "/driftbot adopt acme-orders")
	issue := u.Issue()
	shown := page.Read(issue.Title, issue.Body)
	shown.Record.Report.Items = []drift.Item{Web, bucket, queue, orders}
	shown.Record = shown.Record.ShownAfter(early, record.Unseen{Findings: []drift.Item{queue, orders}})
	u.Site.EditBody(Bot, 1, shown.Remarked())

	u.Sync(Scanned("net", Web, bucket, queue, orders))
	Equal(t, "snoozed", held(u), bucket.Address)
	Equal(t, "the adoption", u.ReactionTo(early), []forge.Reaction{forge.Confused})
	Contains(t, u.LastSaid(), "has changed since you wrote this")
}

func TestAJobIsGivenTheAddressOfAName(t *testing.T) {
	r := record.Record{Report: Scanned("net", bucket, queue, orders)}
	addresses, problem := chatops.JobAddresses(r, chatops.Call{Addresses: []string{"bucket", "acme-prod", "aws_sqs_queue.*", "unlisted"}})
	Equal(t, "problem", problem, "")
	Equal(t, "addresses", addresses, []string{bucket.Address, "aws_sqs_queue.*", "unlisted"})
}
