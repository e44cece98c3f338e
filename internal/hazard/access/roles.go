package access

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/text/lazy"
)

var (
	// ownerRole can do everything. Azure and Entra also name their roles by ID.
	ownerRole = lazy.Match(`^(roles/(owner|admin)|(?i:owner)|.*/8e3af657-a8ff-443c-a75c-2fe8c4bcb635|cluster-admin|system:masters|62e90394-69f5-4237-9190-012177145e10` +
		`|.*policy/(AdministratorAccess|AmazonEKSClusterAdminPolicy))$`)
	// editorRole can do everything but give access.
	editorRole = lazy.Match(`^(roles/(editor|writer)|(?i:contributor)|.*/b24988ac-6180-42a0-ab88-20f7382dd24c|.*policy/PowerUserAccess)$`)
	// grantorRole can give any access, to itself too.
	grantorRole = lazy.Match(`^(roles/(iam\.securityAdmin|resourcemanager\.(projectIam|folder|folderIam|organization)Admin)` +
		`|(User Access|Role Based Access Control|Global|Privileged Role) Administrator` +
		`|.*/(18d7d88d-d35e-4fb5-a5c3-7773c20a72d9|f58310d9-a9f6-439a-9e8d-f62e7b41a168)|.*policy/(IAMFullAccess|AWSOrganizationsFullAccess))$`)
	// raisingRole can act as another identity, or rewrite a role.
	raisingRole = lazy.Match(`^roles/iam\.(serviceAccount(TokenCreator|KeyAdmin|Admin)|(organizationR|r)oleAdmin)$`)
	readerRole  = lazy.Match(`^(roles/(viewer|browser)|Reader)$`)
)

func isAdminRole(role string) bool {
	return mayBeRole(role) && (ownerRole(role) || editorRole(role) || grantorRole(role))
}

// mayBeRole spares the patterns the actions of IAM, such as s3:GetObject, which far outnumber roles.
func mayBeRole(name string) bool { return strings.Count(name, ":") != 1 || name == "system:masters" }

// includesRole reports whether the names alone say that one role can do all that another can.
func includesRole(wide, narrow string) bool {
	switch {
	case !mayBeRole(wide) || !mayBeRole(narrow):
		return false
	case ownerRole(wide):
		return true
	case editorRole(wide):
		return readerRole(narrow)
	}
	if service, found := strings.CutSuffix(wide, ".admin"); found {
		return strings.HasPrefix(narrow, service+".")
	}
	if service, found := strings.CutSuffix(wide, "FullAccess"); found {
		return narrow == service+"ReadOnlyAccess"
	}
	return false
}

var (
	// rewriting actions change what an identity may do, so they are a way up on any resource.
	rewriting = []string{
		"iam:attachrolepolicy", "iam:attachuserpolicy", "iam:attachgrouppolicy", "iam:putrolepolicy", "iam:putuserpolicy", "iam:putgrouppolicy",
		"iam:createpolicyversion", "iam:setdefaultpolicyversion", "iam:updateassumerolepolicy", "iam:deleterolepermissionsboundary", "iam:deleteuserpermissionsboundary",
		"resourcemanager.projects.setiampolicy", "resourcemanager.folders.setiampolicy", "resourcemanager.organizations.setiampolicy", "iam.roles.update",
		"iam.serviceaccounts.setiampolicy", "iam.serviceaccounts.getaccesstoken", "iam.serviceaccounts.signjwt", "iam.serviceaccounts.signblob", "iam.serviceaccountkeys.create",
		"microsoft.authorization/roleassignments/write", "microsoft.authorization/roledefinitions/write", "microsoft.authorization/elevateaccess/action",
		"escalate", "bind", "impersonate",
	}
	// borrowing actions use another identity. That is everyday practice when the identity is named.
	borrowing = []string{
		"iam:passrole", "sts:assumerole", "iam:createaccesskey", "iam:createloginprofile", "iam:updateloginprofile", "iam:addusertogroup",
		"iam.serviceaccounts.actas", "roles/iam.serviceaccountuser",
	}
	anyIdentity = lazy.Match(`^(\*|arn:[^:]*:iam::[^:]*:((role|user|group)/?)?\*)$`)
	// aboutDelegation is a key that limits which policy, service or role such an action may involve.
	aboutDelegation = lazy.Match(`(?i)^(iam:(PermissionsBoundary|PolicyARN|PassedToService|AssociatedResourceArn)|(iam|aws):ResourceTag/.*|resourceNames)$`)
)

// raisingActions returns the actions with which the holder can get more than it was given.
func (s Statement) raisingActions() []string {
	if slices.ContainsFunc(s.Conditions, func(c Condition) bool { return c.demands() && aboutDelegation(c.Key) }) {
		return nil
	}
	onAnyIdentity := s.Resources.Except || slices.ContainsFunc(s.Resources.Patterns, anyIdentity)
	return pie.Filter(s.Actions.Patterns, func(action string) bool {
		pattern := strings.ToLower(action)
		isCovered := func(known string) bool { return matches(pattern, known) }
		return raisingRole(action) || slices.ContainsFunc(rewriting, isCovered) || onAnyIdentity && slices.ContainsFunc(borrowing, isCovered)
	})
}

// Roles lists the roles, managed policies and groups that the policy binds.
func (p Policy) Roles() []string {
	var roles []string
	for _, s := range p.Allowing() {
		roles = append(roles, pie.Filter(s.Actions.Patterns, func(action string) bool { return slices.Contains(s.roles, action) })...)
	}
	return drift.SortedSet(roles)
}

var (
	// modestRole is a cloud's own, and lets its holder look, or do the everyday work of a service.
	modestRole = lazy.Match(`^(roles/(\w+\.)*\w*` +
		`(?i:viewer|reader|browser|logWriter|metricWriter|publisher|subscriber|invoker|client|jobUser)` +
		`|roles/(\w+\.agent|storage\.objectCreator|iam\.workloadIdentityUser)` +
		`|READER|view|AcrPull|([\w ]+ )?Reader|[\w ]+ (Sender|Receiver|Publisher)` +
		`|arn:[\w-]+:(iam|eks)::aws:[\w-]*policy/(service-role/AWSLambda\w+ExecutionRole|service-role/AmazonECSTaskExecutionRolePolicy` +
		`|[\w/]*(ReadOnly|View)\w*|SecurityAudit|AmazonSSMManagedInstanceCore|CloudWatchAgentServerPolicy|AWSXRayDaemonWriteAccess` +
		`|AmazonEKS(Cluster|WorkerNode|_CNI_)Policy))$`)
	adminWord = lazy.Match(`(?i)admin|owner|full[-_ ]?access|super[-_ ]?user|power[-_ ]?user|break[-_ ]?glass`)
)

// IsKnownRole reports whether a role's name alone says enough of what it allows.
func IsKnownRole(role string) bool {
	return modestRole(role) || isAdminRole(role) || raisingRole(role)
}

// SaysAdmin reports whether a role is named like an administrator's, of everything or of one service.
func SaysAdmin(role string) bool { return adminWord(role[strings.LastIndex(role, "/")+1:]) }

// ReadsSecrets reports whether a Kubernetes role can get or list Secrets, whatever their names are.
func (p Policy) ReadsSecrets() bool {
	return slices.ContainsFunc(p.Allowing(), func(s Statement) bool {
		reads := slices.Contains(s.Actions.Patterns, "get") || slices.Contains(s.Actions.Patterns, "list")
		isLimited := slices.ContainsFunc(s.Conditions, func(c Condition) bool {
			isCoreGroup := c.isUnspoken && (slices.Contains(c.Values, "") || slices.Contains(c.Values, "*"))
			return !isCoreGroup
		})
		return reads && slices.Contains(s.Resources.Patterns, "secrets") && !isLimited
	})
}
