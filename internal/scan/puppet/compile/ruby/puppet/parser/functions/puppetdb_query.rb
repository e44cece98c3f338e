# frozen_string_literal: true

require 'puppet/util/puppetdb'

# Puppet looks for this kind of function on RUBYLIB, and only when it has found no other of the name.
Puppet::Parser::Functions.newfunction(:puppetdb_query, type: :rvalue, arity: 1) do |(query)|
  Puppet::Util::Puppetdb.query_puppetdb(query)
end
