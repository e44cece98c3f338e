// Package bigplan generates plan JSON of any size, for benchmarks.
//
// The plan has every part that `tofu show -json` writes. Of each ten changes,
// four update an instance (one of them changed outside), two update a policy,
// and one each updates Helm values, creates a security group, replaces a
// database that has a marked password, and deletes a queue.
package bigplan

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// A kind is one declaration. In its JSON, # stands for the instance's number.
type kind struct {
	resourceType, actions string
	// stored is the state's view, where it differs from before.
	stored, before, after string
	unknown, sensitive    string
}

func instance(size, team string) string {
	return `{"ami":"ami-0ff8a91507f77f867","arn":"arn:aws:ec2:eu-west-1:111122223333:instance/i-#","id":"i-#","instance_type":"` + size +
		`","availability_zone":"eu-west-1a","ebs_optimized":true,"monitoring":false,"key_name":null,"private_ip":"10.0.1.20","subnet_id":"subnet-0a1b2c3d",` +
		`"root_block_device":[{"encrypted":true,"iops":3000,"volume_id":"vol-#","volume_size":40,"volume_type":"gp3"}],"vpc_security_group_ids":["sg-1","sg-2"],` +
		`"tags":{"Name":"web-#","team":"` + team + `"},"tags_all":{"Name":"web-#","team":"` + team + `"}}`
}

func policy(actions string) string {
	document := `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":[` + actions + `],"Resource":"arn:aws:s3:::data-#/*"}]}`
	return `{"id":"policy-#","name":"reader-#","path":"/","policy":` + strconv.Quote(document) + `,"tags":{}}`
}

func release(replicas string) string {
	values := "replicaCount: " + replicas + "\nimage:\n  repository: nginx\n  tag: 1.27.0\ningress:\n  host: app-#.example.test\n"
	return `{"id":"app-#","name":"app-#","namespace":"apps","chart":"app","version":"1.2.3","wait":true,"values":[` + strconv.Quote(values) + `]}`
}

func database(engine string) string {
	return `{"identifier":"db-#","engine":"` + engine + `","instance_class":"db.t3.micro","allocated_storage":20,"username":"app","password":"CANARY-#-q7Zp"}`
}

var (
	resized = kind{resourceType: "aws_instance", actions: `"update"`, before: instance("t3.micro", "a"), after: instance("t3.small", "b")}
	widened = kind{resourceType: "aws_iam_policy", actions: `"update"`, before: policy(`"s3:GetObject"`), after: policy(`"s3:GetObject","s3:PutObject"`)}
	kinds   = []kind{
		resized, resized, resized, widened, widened,
		{resourceType: "aws_instance", actions: `"update"`, stored: instance("t3.micro", "a"), before: instance("t3.large", "a"), after: instance("t3.micro", "a")},
		{resourceType: "helm_release", actions: `"update"`, before: release("2"), after: release("3")},
		{resourceType: "aws_security_group", actions: `"create"`, before: "null", unknown: `{"id":true,"arn":true}`,
			after: `{"name":"web-#","ingress":[{"from_port":22,"to_port":22,"protocol":"tcp","cidr_blocks":["10.0.0.0/8"],"self":false}],` +
				`"egress":[{"from_port":0,"to_port":0,"protocol":"-1","cidr_blocks":["0.0.0.0/0"],"self":false}]}`},
		{resourceType: "aws_db_instance", actions: `"delete","create"`, before: database("mysql"), after: database("postgres"), sensitive: `{"password":true}`},
		{resourceType: "aws_sqs_queue", actions: `"delete"`, before: `{"id":"queue-#","name":"queue-#","delay_seconds":0,"max_message_size":262144}`, after: "null"},
	}
)

// Generate returns a plan with this many changes. Every secret in it starts with "CANARY-".
func Generate(changes int) []byte {
	var planned, drifted, changed, state, configured []string
	for i := range changes {
		k := kinds[i%len(kinds)]
		name := "r" + strconv.Itoa(i%len(kinds))
		add := func(list *[]string, fields string) {
			*list = append(*list, fmt.Sprintf(`{"address":"%s.%s[%d]","mode":"managed","type":%[1]q,"name":%[2]q,"index":%[3]d,"provider_name":"registry.opentofu.org/hashicorp/aws",%s}`,
				k.resourceType, name, i, strings.ReplaceAll(fields, "#", strconv.Itoa(i))))
		}
		add(&changed, k.change(k.actions, k.before, k.after))
		if k.stored != "" {
			add(&drifted, k.change(`"update"`, k.stored, k.before))
		}
		if k.after != "null" {
			add(&planned, k.values(k.after))
		}
		if k.before != "null" {
			add(&state, k.values(k.before))
		}
		if i < len(kinds) && k.after != "null" {
			configured = append(configured, `{"address":"`+k.resourceType+"."+name+`","expressions":{"name":{"references":["count.index"]},"tags":{"references":["local.tags"]}}}`)
		}
	}
	list := func(entries []string) string { return "[" + strings.Join(entries, ",") + "]" }
	return fmt.Appendf(nil, `{"format_version":"1.2","terraform_version":"1.11.5","planned_values":{"root_module":{"resources":%s}},"resource_drift":%s,"resource_changes":%s,`+
		`"prior_state":{"values":{"root_module":{"resources":%s}}},"configuration":{"root_module":{"resources":%s}},"errored":false}`+"\n",
		list(planned), list(drifted), list(changed), list(state), list(configured))
}

func (k kind) change(actions, before, after string) string {
	return fmt.Sprintf(`"change":{"actions":[%s],"before":%s,"after":%s,"after_unknown":%s,"before_sensitive":%s,"after_sensitive":%[5]s}`,
		actions, before, after, cmp.Or(k.unknown, "{}"), cmp.Or(k.sensitive, "{}"))
}

func (k kind) values(values string) string {
	return `"schema_version":1,"values":` + values + `,"sensitive_values":` + cmp.Or(k.sensitive, "{}")
}
