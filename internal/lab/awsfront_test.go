package lab

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestTheFrontCountsDeniesAndRecords(t *testing.T) {
	behind := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, "<groupId>sg-12345678</groupId>")
	}))
	defer behind.Close()
	front := (&AWS{URL: behind.URL}).Front()
	defer front.Stop()

	front.Deny("iam:List*")
	if _, err := front.Do("iam", "ListUsers", nil); err == nil || !strings.Contains(err.Error(), "AccessDenied") {
		t.Errorf("got %v, want a denial", err)
	}
	for _, action := range []string{"CreateSecurityGroup", "DescribeSecurityGroups"} {
		if _, err := front.As("oncall").Do("ec2", action, nil); err != nil {
			t.Fatal(err)
		}
	}
	if all, own := len(front.Requests("*")), len(front.Requests("ec2:*")); all != 3 || own != 2 {
		t.Errorf("counted %d requests and %d to EC2, want 3 and 2", all, own)
	}
	events := front.matching(awsRegion, []lookupAttribute{{"ResourceName", "sg-12345678"}})
	if len(events) != 1 || events[0].User != "oncall" || events[0].Name != "CreateSecurityGroup" {
		t.Errorf("got %+v, want only the call that made the group", events)
	}
	for at, region := range []string{awsRegion, awsRegion, "eu-west-1", awsRegion} {
		if isOver := front.isOverRate(region); isOver != (at == 3) {
			t.Errorf("lookup %d: over the rate is %t", at, isOver)
		}
	}
}
