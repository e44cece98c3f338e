class profile::web (Integer $port) {
  package { 'nginx': ensure => installed }
  -> file { '/etc/nginx/conf.d/site.conf':
    ensure  => file,
    content => epp('profile/site.conf.epp', { port => $port }),
  }
  ~> service { 'nginx': ensure => running }
}
