package lab

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// This file answers LookupEvents by the API's model. It was not held against a real CloudTrail.

const (
	lookupEvents = "cloudtrail:LookupEvents"
	awsJSON      = "application/x-amz-json-1.1"
)

// The source address and the key of every event, which no output may have.
const (
	TrailAddress = "203.0.113.77"
	TrailKey     = "AKIACANARYKEYOFEVENT"
)

// A TrailEvent is one call in the trail.
type TrailEvent struct {
	// At is now, and Region us-east-1, unless they are set.
	At                    time.Time
	Name, Service, Region string
	Resources             []string
	// User is an IAM user's name. Identity, if set, is the whole userIdentity in its place.
	User       string
	Identity   json.RawMessage
	Agent      string
	Parameters map[string]string
	// Error is the code of a call that failed.
	Error                 string
	ReadOnly, FromConsole bool
}

// Record adds events that did not pass through the front.
func (f *AWSFront) Record(events ...TrailEvent) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, event := range events {
		event.At = cmp.Or(event.At, time.Now())
		event.Region = cmp.Or(event.Region, awsRegion)
		f.events = append(f.events, event)
	}
}

// isOverRate counts a lookup, unless its region has had two within a second.
func (f *AWSFront) isOverRate(region string) bool {
	const perSecond = 2
	recent := slices.DeleteFunc(f.lookups[region], func(at time.Time) bool { return time.Since(at) >= time.Second })
	f.lookups[region] = recent
	if len(recent) >= perSecond {
		return true
	}
	f.lookups[region] = append(recent, time.Now())
	return false
}

type lookupAttribute struct{ AttributeKey, AttributeValue string }

type lookedUp struct {
	EventName, EventSource, ReadOnly, CloudTrailEvent string
	EventTime                                         int64
	Resources                                         []trailResource
}

type trailResource struct{ ResourceName string }

func (f *AWSFront) lookUp(w http.ResponseWriter, region string, body []byte) {
	const pageSize = 50
	request := struct {
		LookupAttributes []lookupAttribute
		MaxResults       int
		NextToken        string
	}{MaxResults: pageSize, NextToken: "0"}
	if json.Unmarshal(body, &request) != nil || len(request.LookupAttributes) > 1 {
		writeAWSError(w, "InvalidLookupAttributesException", "You cannot specify more than one lookup attribute.")
		return
	}
	if request.MaxResults < 1 || request.MaxResults > pageSize {
		writeAWSError(w, "InvalidMaxResultsException", "MaxResults must be from 1 to 50.")
		return
	}
	events := f.matching(region, request.LookupAttributes)
	start, err := strconv.Atoi(request.NextToken)
	if err != nil || start < 0 || start > len(events) {
		writeAWSError(w, "InvalidNextTokenException", "The token is not valid.")
		return
	}
	var reply struct {
		Events    []lookedUp
		NextToken string `json:",omitempty"`
	}
	end := min(start+request.MaxResults, len(events))
	for _, event := range events[start:end] {
		reply.Events = append(reply.Events, event.lookedUp())
	}
	if end < len(events) {
		reply.NextToken = strconv.Itoa(end)
	}
	w.Header().Set("Content-Type", awsJSON)
	_ = json.NewEncoder(w).Encode(reply) // the client may have gone
}

// matching lists the latest first.
func (f *AWSFront) matching(region string, attributes []lookupAttribute) []TrailEvent {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	events := slices.DeleteFunc(slices.Clone(f.events), func(event TrailEvent) bool {
		return event.Region != region || len(attributes) > 0 && !event.has(attributes[0])
	})
	slices.Reverse(events)
	slices.SortStableFunc(events, func(a, b TrailEvent) int { return b.At.Compare(a.At) })
	return events
}

func (e TrailEvent) has(attribute lookupAttribute) bool {
	values := map[string][]string{
		"ResourceName": e.Resources, "EventName": {e.Name}, "Username": {e.User}, "ReadOnly": {strconv.FormatBool(e.ReadOnly)},
	}
	return slices.Contains(values[attribute.AttributeKey], attribute.AttributeValue)
}

func (e TrailEvent) lookedUp() lookedUp {
	if e.Identity == nil {
		e.Identity, _ = json.Marshal(map[string]string{ // texts always encode
			"type": "IAMUser", "userName": e.User, "arn": "arn:aws:iam::123456789012:user/" + e.User, "accessKeyId": TrailKey,
		})
	}
	source := e.Service + ".amazonaws.com"
	whole := map[string]any{
		"eventTime": e.At.UTC().Format(time.RFC3339), "eventName": e.Name, "eventSource": source, "awsRegion": e.Region,
		"userIdentity": e.Identity, "userAgent": e.Agent, "sourceIPAddress": TrailAddress, "requestParameters": e.Parameters,
		"readOnly": e.ReadOnly,
	}
	if e.Error != "" {
		whole["errorCode"] = e.Error
	}
	if e.FromConsole {
		whole["sessionCredentialFromConsole"] = "true"
	}
	text, _ := json.Marshal(whole) // a test with a bad Identity gets an empty event
	found := lookedUp{EventName: e.Name, EventSource: source, EventTime: e.At.Unix(), CloudTrailEvent: string(text)}
	found.ReadOnly = strconv.FormatBool(e.ReadOnly)
	for _, name := range e.Resources {
		found.Resources = append(found.Resources, trailResource{name})
	}
	return found
}
