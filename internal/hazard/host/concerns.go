package host

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// This file tells by a change's words what it may govern.

const (
	identity   prose.Text = "what it means for accounts, keys and signing in"
	policy     prose.Text = "what it allows or forbids"
	protection prose.Text = "what it means for logs, backups and the host's defences"
	traffic    prose.Text = "what it means for traffic"
	data       prose.Text = "what it means for stored data"
	commands   prose.Text = "what it runs, and as whom"
)

// concerns maps a word to what it is about. A word also stands for itself with an s or a d after it.
var concerns = sync.OnceValue(func() map[string]prose.Text {
	byWord := map[string]prose.Text{}
	for concern, words := range map[prose.Text]string{
		identity: `account admin anonymous auth authentication authorization authorized ca cert certificate credential gpg group gshadow
			htpasswd ipa kerberos key keycloak keytab krb ldap login nslcd nsswitch oauth oidc openssh openssl pam pass passwd password pki radius
			root saml secret shadow slapd ssh ssl sso sssd subgid subuid sudo sudoer tls token user vault winbind`,
		policy: `access acl allow allowed allowlist apparmor capabilities cors deny denylist hba insecure limits permission permit policy polkit
			privileged rbac seccomp secure security securetty selinux sepolicy shells trust trusted umask verify whitelist`,
		protection: `aide audit auditbeat backup bacula borg clamav crowdsec encrypt encryption fail falco filebeat journal
			logrotate ossec osquery restic retention rsyslog snapshot syslog tripwire unattended upgrades wazuh`,
		traffic: `apache bind bird caddy cni consul coredns dhcp dhclient dns dnsmasq dovecot envoy exim firewall frr ftp gateway haproxy hostname
			http inet interfaces ipsec keepalived lighttpd listen named netplan network nginx openvpn port postfix proftpd proxy resolv resolve route
			rsh snmp squid strongswan stunnel telnet tftp traefik unbound upstream varnish vpn vsftpd wireguard xinetd`,
		data: `cassandra ceph clickhouse database datadir db elasticsearch etcd exports fstab gluster influxdb kafka lvm mariadb memcached minio
			mongo mongodb cnf mount mysql nfs opensearch pgbouncer pgsql postgres postgresql rabbitmq redis rsync samba smb volume zfs zookeeper`,
		commands: `anacrontab bash bashrc bin boot cmd command container cron crontab docker environment exec grub hook init kube
			kubelet kubernetes ld preload profile puppet puppetlabs rc sbin script sh supervisor systemd tmpfiles udev zshrc`,
	} {
		for word := range strings.FieldsSeq(words) {
			byWord[word] = concern
		}
	}
	return byWord
})

var isHostsFile = lazy.Match(`(^|/)etc/hosts(\.equiv)?$`)

// concernOf says what to look at in a step that may govern something, and is "" for any other.
func concernOf(s Step, subject *hazard.Subject) prose.Text {
	switch {
	case s.Runs:
		return commands
	case s.Kind == User, s.Kind == Group, Keys.HasPath(s.Name):
		return identity
	case isHostsFile(s.Name), Firewall.HasPath(s.Name), Network.HasPath(s.Name):
		return traffic
	case Sudo.HasPath(s.Name), Sysctl.HasPath(s.Name), KernelModules.HasPath(s.Name), PackageSources.HasPath(s.Name):
		return policy
	case Mounts.HasPath(s.Name):
		return data
	}
	for _, text := range slices.Concat([]string{subject.Type, s.Name}, settingsThatDiffer(s)) {
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r < 'a' || r > 'z' }) {
			concern := cmp.Or(concerns()[word], concerns()[strings.TrimSuffix(word, "s")], concerns()[strings.TrimSuffix(word, "d")])
			if concern != "" {
				return concern
			}
		}
	}
	return ""
}

// settingsThatDiffer names what each line sets that comes or goes. Values and comments are left out.
func settingsThatDiffer(s Step) []string {
	from, to := strings.Split(s.From.Text, "\n"), strings.Split(s.To.Text, "\n")
	var names []string
	for _, line := range slices.Concat(drift.Without(to, from), drift.Without(from, to)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' && line[0] != ';' {
			names = append(names, wordStart().ReplaceAllString(settingName().FindString(line), "$1 $2"))
		}
	}
	return names
}

var (
	settingName = lazy.Regexp(`^[^=:]*[=:]|^\S+`)
	wordStart   = lazy.Regexp(`([a-z])([A-Z])`)
)
