// Package host knows what is dangerous on a server, whichever tool configures it:
// its sensitive files, services and commands, file modes and package versions.
//
// A harm is judged once and asked both ways: of what applying does, and of the reverse,
// which says what is wrong on the host now. A change that no rule understands is low only on evidence.
// A note's words come from this package's tables, and never from a file's text.
// It names no tool's own syntax, does no I/O and reads no clock.
package host

import (
	"path"
	"regexp"
	"strings"

	"driftbot/internal/text/lazy"
)

// An Area is a part of a host where a mistake has a known cost.
type Area struct {
	// paths finds the area's files. names finds its services, packages, resource types and modules. commands finds what acts on it.
	paths, names, commands func() *regexp.Regexp
}

func areaOf(paths, names, commands string) Area {
	return Area{lazy.Regexp(paths), lazy.Regexp(`^(` + names + `)$`), lazy.Regexp(`(^|[\s/;|&("'])(` + commands + `)($|[\s;"'])`)}
}

// The areas.
var (
	Firewall = areaOf(
		`^(/usr/local)?/etc/(ferm|ip6?tables|nftables|firewalld|ufw|shorewall6?|csf|ipset|pf\.conf|hosts\.(allow|deny)|(sysconfig|default)/(ip6?tables|nftables|ufw|ferm))`,
		`ferm|ip6?tables.*|nftables.*|firewall.*|ufw.*|shorewall6?|netfilter-persistent|ipset|pf|windows_firewall.*|win_firewall.*`,
		`ip6?tables(-restore)?|nft|ufw|firewall-cmd|ferm|pfctl|ipset`)
	Sysctl        = areaOf(`^(/etc|/run|(/usr(/local)?)?/lib)/sysctl\.(conf$|d/)|^/proc/sys/`, `sysctl`, `sysctl`)
	KernelModules = areaOf(
		`^(/etc|/run|(/usr(/local)?)?/lib)/(modprobe\.(conf$|d/)|modules-load\.d/)|^/etc/(modules$|sysconfig/modules/|initramfs-tools/modules$)`,
		`kmod|kern(el)?_module|modprobe|kernel_blacklist`, `modprobe|rmmod|insmod`)
	PackageSources = areaOf(
		`^/etc/(apt/(sources\.list|preferences|trusted\.gpg|keyrings/|auth\.conf)|yum\.repos\.d/|zypp/repos\.d/|apk/(repositories|keys/)|pki/rpm-gpg/|pacman\.d/mirrorlist)|^/usr/share/keyrings/`,
		`yumrepo|zypprepo|apt_key|rpm_key|(apt|yum|zypper|deb822)_repository|chocolateysource|rh_repo|rhsm_repo.*`,
		`add-apt-repository|apt-add-repository|apt-key|yum-config-manager|config-manager|zypper (ar|addrepo)|rpm --import`)
	// The commands are those that make or sign a key or certificate, not those that read one.
	Keys = areaOf(
		`\.(pem|crt|cer|key|p12|pfx|jks|keystore|keytab)$|/ssh_host_\w+_key$|/id_(rsa|dsa|ecdsa|ed25519)$|^/etc/(ssl|pki/tls)/private/.`,
		`x509_(cert|certificate|request)|ssl_pkey|java_ks|openssl_(privatekey|certificate|csr|pkcs12)|openssh_(keypair|cert)|acme_certificate`,
		`openssl (req|gen\w+|ecparam|ca|x509 [^|;&]*-req)|cfssl (gencert|genkey|sign|selfsign)|ssh-keygen|certbot|acme\.sh|dehydrated|keytool [^|;&]*-genkey\w*`+
			`|easyrsa|certtool|wg genkey|make-ssl-cert|kubeadm certs renew|step (ca|certificate) (certificate|create|renew)`)
	Units = areaOf(
		`/systemd/(system|user)(\.control)?/.*(\.(service|socket|timer|mount|automount|path|slice|target)|\.d/[^/]+\.conf)$|^/etc/init\.d/.`,
		nothing, nothing)
	Mounts = areaOf(
		`^/etc/(fstab$|crypttab$|exports|auto\.master|multipath|lvm/|mdadm|iscsi/)|/systemd/system/[^/]+\.(auto)?mount$`,
		`mount|crypttab|open_iscsi`, `u?mount|swapo(n|ff)`)
	SSH = areaOf(
		`^/etc/ssh/(sshd_config|ssh_host_|authorized_)|/authorized_keys2?$|^/etc/(pam\.d/.|security/access\.conf$)`,
		`sshd?|openssh(-server)?|authorized_key|pamd`, nothing)
	Sudo    = areaOf(`^/etc/(sudoers|doas\.conf|polkit-1/)`, `sudoers`, nothing)
	Network = areaOf(
		`^/etc/(netplan/|network/interfaces|systemd/network/|sysconfig/network|NetworkManager/|resolv\.conf$)`,
		`nmcli|interfaces_file|networking|networkmanager|systemd-networkd`, `netplan apply|ifdown|nmcli`)
)

// HasPath reports whether the file belongs to the area.
func (a Area) HasPath(file string) bool {
	return file != "" && a.paths().MatchString(path.Clean(file))
}

// HasName reports whether a service, package, resource type or module of this name belongs to the area.
func (a Area) HasName(name string) bool {
	return a.names().MatchString(strings.TrimSuffix(strings.ToLower(name), ".service"))
}

// HasCommand reports whether the command line acts on the area.
func (a Area) HasCommand(command string) bool { return a.commands().MatchString(command) }

// nothing is a pattern that no text matches.
const nothing = `\b\B`

var (
	restart  = lazy.Match(`\b(restart(ed)?|stop(ped)?)\b`)
	reboot   = lazy.Match(`(^|[\s/;&|])(reboot|shutdown -r|kexec)($|[\s;"'])`)
	format   = lazy.Match(`(^|[\s/;&|])(mkfs(\.\w+)?|mkswap|wipefs|sgdisk|parted|[pvl][vg](create|remove)|zpool (create|destroy)|cryptsetup luksFormat)\s`)
	dataPath = lazy.Match(`/(var/lib|srv|home|data|mnt)(/|$)`)
)

// Interrupts reports whether a command line, a state or a name says to restart or stop a service.
func Interrupts(text string) bool { return restart(text) }

// Reboots reports whether the command line reboots the host.
func Reboots(command string) bool { return reboot(command) }

// Formats reports whether the command line partitions or formats storage.
func Formats(command string) bool { return format(command) }

// HoldsData reports whether the folder is where data is usually kept.
func HoldsData(folder string) bool { return dataPath(folder) }
