class profile::database (String $version, Sensitive[String] $password) {
  package { 'postgresql': ensure => $version }
  file { '/root/.pgpass':
    ensure  => file,
    mode    => '0600',
    content => Sensitive("localhost:5432:*:app:${password.unwrap}\n"),
  }
}
