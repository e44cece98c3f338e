--- !ruby/object:Puppet::Node::Facts
name: db1.example.test
values:
  kernel: Linux
  networking: {fqdn: db1.example.test, hostname: db1, domain: example.test}
  os: {family: Debian, name: Debian, release: {major: '12'}}
