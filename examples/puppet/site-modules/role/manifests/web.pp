class role::web {
  include profile::ssh, profile::web
}
