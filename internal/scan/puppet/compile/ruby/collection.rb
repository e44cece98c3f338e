# frozen_string_literal: true

require 'puppet/util/puppetdb'

# Lets a compile collect what other nodes have exported, and keeps it from storing anything.
module DriftbotCollection
  class << self
    def install
      # The setting storeconfigs has made these save to PuppetDB.
      [Puppet::Resource::Catalog, Puppet::Node::Facts, Puppet::Node].each { |kind| kind.indirection.cache_class = nil }
      Puppet::Resource.indirection.define_singleton_method(:search) { |type, options| DriftbotCollection.search(type, **options) }
    end

    # The node's own rows are dropped here, so that all nodes ask the same question and share its answer.
    def search(type, host:, filter:, scope:)
      wanted = ['and', ['=', 'type', type], ['=', 'exported', true], condition(filter)].compact
      rows = Puppet::Util::Puppetdb.query_puppetdb(['from', 'resources', wanted]).reject { |row| row['certname'] == host }
      rows.sort_by { |row| row.values_at('title', 'certname') }.map { |row| resource_of(row, scope) }
    end

    # Drops the virtual resources, and keeps the exported ones as a server does for PuppetDB.
    # It returns those that the node also collects, which lose their mark since the node applies them.
    def finish(catalog)
      own = catalog.resources.select { |resource| resource.exported? && !resource.virtual? }
      own.each { |resource| resource.exported = false }
      [catalog.filter { |resource| resource.virtual? && !(Puppet[:storeconfigs] && resource.exported?) }, own.map(&:ref)]
    end

    private

    def condition(filter)
      left, operator, right = filter
      case operator
      when nil then nil
      when 'and', 'or' then [operator, condition(left), condition(right)]
      when '!=' then ['not', condition([left, '==', right])]
      else equality(left, right)
      end
    end

    def equality(field, value)
      return ['=', 'tag', value.to_s.downcase] if field == 'tag'

      ['=', field == 'title' ? field : ['parameter', field], value]
    end

    def resource_of(row, scope)
      type = Puppet::Pops::Evaluator::Runtime3ResourceSupport.find_resource_type(scope, row['type'])
      parameters = row['parameters'].to_h.map { |name, value| Puppet::Parser::Resource::Param.new(name: name, value: value) }
      resource = Puppet::Parser::Resource.new(type || row['type'], row['title'], parameters: parameters, scope: scope)
      # Puppet takes two of one title for the same resource only if this is equal.
      resource.collector_id = row.values_at('certname', 'type', 'title').join('|')
      resource
    end
  end
end
