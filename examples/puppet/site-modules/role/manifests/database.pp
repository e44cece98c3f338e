class role::database {
  include profile::ssh, profile::database
}
