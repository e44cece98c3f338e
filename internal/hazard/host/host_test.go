package host_test

import (
	"strings"
	"testing"

	"driftbot/internal/hazard/host"
)

// The order is that of `dpkg --compare-versions`.
func TestVersionsAreInTheOrderOfThePackageManagers(t *testing.T) {
	ascending := strings.Fields("0.9 1.0~rc1 1.0~rc2 1.0 1.0a 1.0.1 1.2-9.el9 1.2-10.el9 1.2-rc1-1 1.9 1.10 99999999999999999999 1:0.1 2:0.1")
	for i, a := range ascending {
		for j, b := range ascending {
			if got := host.IsOlder(a, b); got != (i < j) {
				t.Errorf("IsOlder(%q, %q) is %t", a, b, got)
			}
		}
	}
	for _, c := range [][2]string{{"1.2", "1.2-3"}, {"1.01", "1.1"}, {"0:1.0", "1.0"}, {"1.0", "latest"}, {"installed", "1.0"}, {"", "1.0"}} {
		if host.IsOlder(c[0], c[1]) || host.IsOlder(c[1], c[0]) {
			t.Errorf("neither of %q is the older", c)
		}
	}
}

func TestAModeIsLooserWhenOthersCanDoMore(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          bool
	}{
		{"0600", "0640", true},
		{"0640", "0604", true},
		{"0755", "2755", true},
		{"1777", "0777", true},
		{"0600", "g+r", true},
		{"0700", "u+s", true},
		{"u=rw,go=", "a=r", true},
		{"0644", "644", false},
		{"0444", "0744", false},
		{"0666", "go-w", false},
		{"0644", "u=rwx,g=r,o=", false},
		{"0600", "preserve", false},
		{"", "0644", false},
		{"", "1777", false},
		{"", "0666", true},
		{"", "o+w", true},
	} {
		if got := host.ModeLoosened(c.before, c.after); got != c.want {
			t.Errorf("from %q to %q: got %t", c.before, c.after, got)
		}
	}
}

func TestWhatBelongsToAnArea(t *testing.T) {
	for _, c := range []struct {
		has     func(string) bool
		yes, no []string
	}{
		{
			host.Firewall.HasPath, []string{"/etc/nftables.conf", "/etc/sysconfig/iptables", "/etc//ufw/user.rules"},
			[]string{"/srv/etc/ufw/a", ""},
		},
		{host.Firewall.HasName, []string{"firewalld.service", "Firewall", "iptables-persistent"}, []string{"fermenter"}},
		{host.Firewall.HasCommand, []string{"/sbin/iptables -F", "true && ufw enable"}, []string{"cat iptables.txt"}},
		{host.SSH.HasPath, []string{"/etc/ssh/sshd_config.d/a.conf", "/root/.ssh/authorized_keys"}, []string{"/etc/ssh/ssh_config"}},
		{host.Sudo.HasPath, []string{"/etc/sudoers", "/etc/sudoers.d/ops", "/etc/doas.conf"}, []string{"/etc/subuid"}},
		{host.Sysctl.HasPath, []string{"/etc/sysctl.conf", "/usr/lib/sysctl.d/50-a.conf"}, []string{"/etc/sysctl.conf.bak"}},
		{host.KernelModules.HasPath, []string{"/etc/modules", "/etc/modprobe.d/a.conf"}, []string{"/etc/modules.txt"}},
		{host.PackageSources.HasPath, []string{"/etc/apt/sources.list.d/a.list", "/etc/yum.repos.d/a.repo"}, []string{"/etc/apt/apt.conf"}},
		{host.Keys.HasPath, []string{"/etc/nginx/a.pem", "/root/.ssh/id_ed25519"}, []string{"/root/.ssh/id_ed25519.pub"}},
		{host.Keys.HasCommand, []string{"openssl x509 -req -in a.csr", "ssh-keygen -f k"}, []string{"openssl x509 -noout -in a.crt"}},
		{host.Units.HasPath, []string{"/etc/systemd/system/a.service.d/b.conf"}, []string{"/etc/systemd/journald.conf"}},
		{host.Mounts.HasCommand, []string{"umount /data", "swapoff -a"}, []string{"mountpoint -q /data"}},
		{host.Network.HasPath, []string{"/etc/netplan/01.yaml", "/etc/resolv.conf"}, []string{"/etc/networks"}},
		{host.Reboots, []string{"/sbin/reboot", "sleep 2 && shutdown -r now"}, []string{"test -f /var/run/reboot-required"}},
		{host.Formats, []string{"mkfs.ext4 /dev/sdb", "lvremove -f vg/a"}, []string{"lvdisplay vg/a"}},
		{host.Interrupts, []string{"systemctl restart a", "stopped"}, []string{"reloaded", "started"}},
		{host.HoldsData, []string{"/var/lib/mysql", "/srv"}, []string{"/var/library", "/tmp/a"}},
	} {
		for _, text := range c.yes {
			if !c.has(text) {
				t.Errorf("%q is missed", text)
			}
		}
		for _, text := range c.no {
			if c.has(text) {
				t.Errorf("%q is taken for one like %q", text, c.yes[0])
			}
		}
	}
}
