package plan

import (
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/text/lazy"
)

// This file finds code or a secret that was replaced by hand, which the AWS provider does not plan to put back.

const (
	lambda        = "aws_lambda_function"
	secretVersion = "aws_secretsmanager_secret_version"
	currentStage  = "AWSCURRENT"
)

func canBeSwapped(resourceType string) bool {
	return resourceType == lambda || resourceType == secretVersion
}

// codeAttributes deploy a function's code.
var codeAttributes = []string{"source_code_hash", "code_sha256", "filename", "s3_key", "s3_object_version", "image_uri"}

// restoreSwapped puts what the code deployed into wanted, and names that attribute. It returns "" when nothing was replaced.
func (r *reader) restoreSwapped(c *resourceChange, wanted, live map[string]any) string {
	declaration := r.declarationOf(c.Address)
	ignores := func(attributes ...string) bool {
		return declaration != nil && declaration.IgnoresChangesTo(attributes...)
	}
	switch {
	case c.Type == lambda && !ignores(codeAttributes...):
		if hash := live["source_code_hash"]; !diff.IsEmpty(hash) && (hash == live["code_sha256"] || r.hashesPackage(c)) {
			wanted["code_sha256"] = hash
		}
		if !diff.IsEmpty(wanted["code_sha256"]) && wanted["code_sha256"] != live["code_sha256"] {
			return "code_sha256"
		}
	case c.Type == secretVersion && !ignores("secret_string", "secret_binary", "version_stages"):
		choosesStages := r.configured[declared(c.Address)].expression(diff.Path{diff.Key("version_stages")}).set
		if !choosesStages && !isCurrent(live) && !r.isSecretKeptCurrent(diff.Text(live["arn"])) {
			wanted["version_stages"] = []any{currentStage}
			return "version_stages"
		}
	}
	return ""
}

// packageHash is an expression for the hash that Lambda itself computes. Any other text only triggers a deployment.
var packageHash = lazy.Match(`^filebase64sha256\(.*(\.zip|\.jar|output_path)"?\)$|\.output_base64sha256$`)

func (r *reader) hashesPackage(c *resourceChange) bool {
	if declaration := r.declarationOf(c.Address); declaration != nil {
		return packageHash(declaration.Source("source_code_hash"))
	}
	hash := r.configured[declared(c.Address)].expression(diff.Path{diff.Key("source_code_hash")})
	return slices.ContainsFunc(hash.references, func(reference string) bool { return strings.HasSuffix(reference, ".output_base64sha256") })
}

func isCurrent(version any) bool {
	stages, isKnown := diff.Get(version, "version_stages").([]any)
	return !isKnown || slices.Contains(stages, currentStage)
}

// isSecretKeptCurrent reports whether the stack rotates the secret, or has its current version under another address.
func (r *reader) isSecretKeptCurrent(arn string) bool {
	return slices.ContainsFunc(r.plan.Changes, func(c resourceChange) bool {
		if c.Type != secretVersion && c.Type != "aws_secretsmanager_secret_rotation" {
			return false
		}
		after := value(c.Change.After)
		id := diff.Text(diff.Get(after, "secret_id"))
		return (id == arn || strings.Contains(arn, ":secret:"+id+"-")) && isCurrent(after)
	})
}
