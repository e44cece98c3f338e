package safety

import (
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// This file holds what is true of a host whichever tool configures it.

// A hostArea is a part of a host where a mistake has a known cost.
type hostArea struct {
	// paths finds the area's files. names finds its services, packages, resource types and modules. commands finds what acts on it.
	paths, names, commands func() *regexp.Regexp
}

func areaOf(paths, names, commands string) hostArea {
	lazy := func(pattern string) func() *regexp.Regexp {
		return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	}
	return hostArea{lazy(paths), lazy(`^(` + names + `)$`), lazy(`(^|[\s/;|&("'])(` + commands + `)($|[\s;"'])`)}
}

var (
	hostFirewall = areaOf(
		`^(/usr/local)?/etc/(ferm|ip6?tables|nftables|firewalld|ufw|shorewall6?|csf|ipset|pf\.conf|hosts\.(allow|deny)|(sysconfig|default)/(ip6?tables|nftables|ufw|ferm))`,
		`ferm|ip6?tables.*|nftables.*|firewall.*|ufw.*|shorewall6?|netfilter-persistent|ipset|pf|windows_firewall.*|win_firewall.*`,
		`ip6?tables(-restore)?|nft|ufw|firewall-cmd|ferm|pfctl|ipset`)
	hostSysctl        = areaOf(`^(/etc|/run|(/usr(/local)?)?/lib)/sysctl\.(conf$|d/)|^/proc/sys/`, `sysctl`, `sysctl`)
	hostKernelModules = areaOf(
		`^(/etc|/run|(/usr(/local)?)?/lib)/(modprobe\.(conf$|d/)|modules-load\.d/)|^/etc/(modules$|sysconfig/modules/|initramfs-tools/modules$)`,
		`kmod|kern(el)?_module|modprobe|kernel_blacklist`, `modprobe|rmmod|insmod`)
	hostPackageSources = areaOf(
		`^/etc/(apt/(sources\.list|preferences|trusted\.gpg|keyrings/|auth\.conf)|yum\.repos\.d/|zypp/repos\.d/|apk/(repositories|keys/)|pki/rpm-gpg/|pacman\.d/mirrorlist)|^/usr/share/keyrings/`,
		`yumrepo|zypprepo|apt_key|rpm_key|(apt|yum|zypper|deb822)_repository|chocolateysource|rh_repo|rhsm_repo.*`,
		`add-apt-repository|apt-add-repository|apt-key|yum-config-manager|config-manager|zypper (ar|addrepo)|rpm --import`)
	// The commands are those that make or sign a key or certificate, not those that read one.
	hostKeys = areaOf(
		`\.(pem|crt|cer|key|p12|pfx|jks|keystore|keytab)$|/ssh_host_\w+_key$|/id_(rsa|dsa|ecdsa|ed25519)$|^/etc/(ssl|pki/tls)/private/.`,
		`x509_(cert|certificate|request)|ssl_pkey|java_ks|openssl_(privatekey|certificate|csr|pkcs12)|openssh_(keypair|cert)|acme_certificate`,
		`openssl (req|gen\w+|ecparam|ca|x509 [^|;&]*-req)|cfssl (gencert|genkey|sign|selfsign)|ssh-keygen|certbot|acme\.sh|dehydrated|keytool [^|;&]*-genkey\w*`+
			`|easyrsa|certtool|wg genkey|make-ssl-cert|kubeadm certs renew|step (ca|certificate) (certificate|create|renew)`)
)

// hasPath reports whether the file belongs to the area.
func (a hostArea) hasPath(file string) bool {
	return file != "" && a.paths().MatchString(path.Clean(file))
}

// hasName reports whether a service, package, resource type or module of this name belongs to the area.
func (a hostArea) hasName(name string) bool {
	return a.names().MatchString(strings.TrimSuffix(strings.ToLower(name), ".service"))
}

// hasCommand reports whether the command line acts on the area.
func (a hostArea) hasCommand(command string) bool { return a.commands().MatchString(command) }

const (
	othersWrite = 0o002
	setID       = 0o6000
	sticky      = 0o1000
)

// modeLoosened reports whether the new mode, octal or symbolic, lets the group or others do more, or sets a user or group ID.
// With no old mode to go by, only writing by everyone counts.
func modeLoosened(before, after string) bool {
	old, known := modeBits(before, 0)
	bits, valid := modeBits(after, old)
	if !known {
		return valid && modeWorldWritable(after)
	}
	return valid && (bits&^old&(0o077|setID) != 0 || old&sticky != 0 && modeWorldWritable(after))
}

// modeWorldWritable reports whether everyone may write, with no sticky bit to protect what others wrote.
func modeWorldWritable(mode string) bool {
	bits, _ := modeBits(mode, 0)
	return bits&othersWrite != 0 && bits&sticky == 0
}

var modeClause = regexp.MustCompile(`^([ugoa]*)([-+=])([rwxXst]*)$`)

// modeBits reads a mode. A symbolic one is applied to base.
func modeBits(mode string, base uint64) (bits uint64, valid bool) {
	if octal, err := strconv.ParseUint(strings.TrimPrefix(mode, "0o"), 8, 32); err == nil {
		return octal, true
	}
	sum := func(letters string, values map[rune]uint64) (total uint64) {
		for _, letter := range letters {
			total |= values[letter]
		}
		return total
	}
	for clause := range strings.SplitSeq(mode, ",") {
		match := modeClause.FindStringSubmatch(strings.TrimSpace(clause))
		if match == nil {
			return 0, false
		}
		who := sum(match[1], map[rune]uint64{'u': 0o4700, 'g': 0o2070, 'o': 0o1007, 'a': 0o7777})
		if who == 0 {
			who = 0o7777
		}
		what := who & sum(match[3], map[rune]uint64{'r': 0o444, 'w': 0o222, 'x': 0o111, 'X': 0o111, 's': setID, 't': sticky})
		switch match[2] {
		case "+":
			base |= what
		case "-":
			base &^= what
		default:
			base = base&^who | what
		}
	}
	return base, true
}
