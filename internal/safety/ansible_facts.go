package safety

import (
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
)

// AnsibleFacts is what a check run says about a task beyond its change. The
// subject's Type is the module without its collection, and After its arguments.
type AnsibleFacts struct {
	// Path is the file that the task acts on, if any.
	Path string
	// Handlers are those that the change sets off.
	Handlers []AnsibleHandler
	// ForReal means that the task ran with check mode off.
	ForReal bool
	// Guessed means that the task read the empty result of one that check mode skipped.
	Guessed bool
}

// AnsibleHandler is a handler that would run. Only its Address may be shown.
type AnsibleHandler struct {
	Address, Module string
	Args            any
}

var (
	ansiblePackages = classOf(`package|apt|apt_rpm|dnf5?|yum|zypper|apk|pacman|portage|pkgng|snap|flatpak|homebrew|pip|pipx|npm|gem|win_chocolatey`)
	ansibleServices = classOf(`service|systemd(_service)?|sysvinit|supervisorctl|runit|openrc|launchd|win_service`)
	ansibleAccounts = classOf(`(win_)?(user|group)`)
	ansibleCommands = classOf(`(win_)?(command|shell)|raw|script|expect`)
	ansibleDisks    = classOf(`filesystem|parted|lvg|lvol|zfs|zpool|luks_device|btrfs_subvolume|vdo|win_(format|partition)`)
	ansibleData     = classOf(`(mysql|mariadb|postgresql|mssql)_(db|schema|table)|(docker|podman)_volume|.*_bucket`)

	ansibleUnits = areaOf(`/systemd/(system|user)(\.control)?/.*(\.(service|socket|timer|mount|automount|path|slice|target)|\.d/[^/]+\.conf)$|^/etc/init\.d/.`,
		ansibleNone, ansibleNone)
	ansibleMounts = areaOf(`^/etc/(fstab$|crypttab$|exports|auto\.master|multipath|lvm/|mdadm|iscsi/)|/systemd/system/[^/]+\.(auto)?mount$`,
		`mount|crypttab|open_iscsi`, `u?mount|swapo(n|ff)`)
	ansibleSSH = areaOf(`^/etc/ssh/(sshd_config|ssh_host_|authorized_)|/authorized_keys2?$|^/etc/(pam\.d/.|security/access\.conf$)`,
		`sshd?|openssh(-server)?|authorized_key|pamd`, ansibleNone)
	ansibleSudo    = areaOf(`^/etc/(sudoers|doas\.conf|polkit-1/)`, `sudoers`, ansibleNone)
	ansibleNetwork = areaOf(`^/etc/(netplan/|network/interfaces|systemd/network/|sysconfig/network|NetworkManager/|resolv\.conf$)`,
		`nmcli|interfaces_file|networking|networkmanager|systemd-networkd`, `netplan apply|ifdown|nmcli`)

	ansibleRestart  = regexp.MustCompile(`\b(restart(ed)?|stop(ped)?)\b`)
	ansibleReboot   = regexp.MustCompile(`(^|[\s/;&|])(reboot|shutdown -r|kexec)($|[\s;"'])`)
	ansibleFormat   = regexp.MustCompile(`(^|[\s/;&|])(mkfs(\.\w+)?|mkswap|wipefs|sgdisk|parted|[pvl][vg](create|remove)|zpool (create|destroy)|cryptsetup luksFormat)\s`)
	ansibleDataPath = regexp.MustCompile(`/(var/lib|srv|home|data|mnt)(/|$)`)
)

// ansibleNone is a pattern that nothing matches.
const ansibleNone = `\b\B`

// AnsibleManagesPackages reports whether the module installs and removes packages.
func AnsibleManagesPackages(module string) bool { return ansiblePackages.has(module) }

// ansibleWords returns the named arguments as text.
func ansibleWords(args any, names ...string) []string {
	var words []string
	for _, name := range names {
		diff.Walk(diff.Get(args, name), func(_ diff.Path, scalar any) { words = append(words, diff.Text(scalar)) })
	}
	return words
}

func ansibleCommandLine(module string, args any) string {
	if !ansibleCommands.has(module) {
		return ""
	}
	return strings.Join(ansibleWords(args, "_raw_params", "cmd", "argv"), " ")
}

// ansibleTouches reports whether the task acts on the area: by its module, its file, its service or package, or its command.
func (s *Subject) ansibleTouches(area hostArea) bool {
	// A playbook that prepares an image or a chroot keeps its /etc under a prefix.
	underPrefix := s.Ansible.Path[max(0, strings.Index(s.Ansible.Path, "/etc/")):]
	return area.hasName(s.Type) || area.hasPath(s.Ansible.Path) || area.hasPath(underPrefix) || area.hasCommand(ansibleCommandLine(s.Type, s.After)) ||
		(s.in(ansibleServices) || s.in(ansiblePackages)) && slices.ContainsFunc(ansibleWords(s.After, "name"), area.hasName)
}

func ansibleTouching(area hostArea) func(*Subject) bool {
	return func(s *Subject) bool { return s.ansibleTouches(area) }
}

// ansibleWants reports whether the task's state is one of these.
func (s *Subject) ansibleWants(states ...string) bool {
	return slices.Contains(states, diff.Text(diff.Get(s.After, "state")))
}

func (s *Subject) ansibleRemovesFolder() bool {
	return s.is(drift.Delete) && diff.Get(s.Before, "state") == "directory"
}

// AnsibleFlag reads a flag in any spelling that Ansible takes.
func AnsibleFlag(value any) bool {
	return slices.Contains([]string{"true", "yes", "on", "y", "t", "1"}, strings.ToLower(diff.Text(value)))
}

func (s *Subject) ansibleIsOn(argument string) bool { return AnsibleFlag(diff.Get(s.After, argument)) }

// ansibleHandlers returns the addresses of the notified handlers that pass the test.
func (s *Subject) ansibleHandlers(test func(AnsibleHandler) bool) []string {
	var addresses []string
	for _, handler := range s.Ansible.Handlers {
		if test(handler) {
			addresses = append(addresses, handler.Address)
		}
	}
	slices.Sort(addresses)
	return addresses
}

// ansibleSelf lets the tests for handlers judge the task itself.
func (s *Subject) ansibleSelf() AnsibleHandler { return AnsibleHandler{Module: s.Type, Args: s.After} }

func (h AnsibleHandler) reboots() bool {
	return strings.TrimPrefix(h.Module, "win_") == "reboot" || ansibleReboot.MatchString(ansibleCommandLine(h.Module, h.Args))
}

// restarts also goes by the handler's name, since a script or an included file says nothing else.
func (h AnsibleHandler) restarts() bool {
	if ansibleServices.has(h.Module) {
		return slices.ContainsFunc(ansibleWords(h.Args, "state"), ansibleRestart.MatchString)
	}
	return ansibleRestart.MatchString(ansibleCommandLine(h.Module, h.Args) + " " + strings.ToLower(strings.ReplaceAll(h.Address, "_", " ")))
}

func ansibleLoosensMode(leaf diff.Leaf) bool {
	return len(leaf.Path) == 1 && leaf.Path.Name() == "mode" && modeLoosened(diff.Text(leaf.Before), diff.Text(leaf.After))
}
