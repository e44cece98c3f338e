class profile::ssh {
  file { '/etc/ssh/sshd_config':
    ensure => file,
    mode   => '0600',
    source => 'puppet:///modules/profile/sshd_config',
  }
  ~> service { 'ssh': ensure => running }
}
