# frozen_string_literal: true

require 'json'

# Passes queries to driftbot, which holds PuppetDB's address and credentials.
#
# This file hides the one of PuppetDB's own package, whose puppetdb_query then ends up here too.
module Puppet::Util::Puppetdb
  class << self
    attr_accessor :connection, :queried

    def query_puppetdb(query)
      self.queried = true
      connection.write('?', JSON.generate(query, max_nesting: false), "\n")
      connection.flush
      JSON.parse(connection.gets.force_encoding('UTF-8'), max_nesting: false) || raise(Puppet::Error, 'The query to PuppetDB failed')
    end
  end
end
