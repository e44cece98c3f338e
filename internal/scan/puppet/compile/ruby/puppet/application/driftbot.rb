# frozen_string_literal: true

require 'json'
require 'socket'
require 'puppet/application'
require_relative '../../quick_load'
require_relative '../../collection'
require_relative '../../no_cloud'
require_relative '../../secrets'
require_relative '../../steady'

# `puppet driftbot` compiles catalogs for one environment.
#
# Standard input is a socket over which a connection arrives for each node. A
# fork reads the request from it and writes its queries, a line of JSON, then the catalog.
# This process never sees a node, so nothing of one node can reach another.
class Puppet::Application::Driftbot < Puppet::Application
  run_mode :server

  # Uses the parts of Puppet that nearly every catalog does, so that each fork finds them loaded.
  WARM_UP = <<~'PUPPET'
    define driftbot_warm_up (Optional[Variant[String[1], Enum[a], Array[Integer], Hash]] $value = undef) {
      file { '/warm-up': content => inline_epp('<%= 1 %>') } ~> service { 'warm-up': }
      exec { '/warm-up': } -> package { 'warm-up': } -> user { 'warm-up': } -> group { 'warm-up': }
      notify { inline_template('<%= 1 %>'): }
    }
    [1].each |$one| { driftbot_warm_up { "${one}": } }
  PUPPET

  # A config_version script expects the server's own checkout, and its answer is never compared.
  module FixedVersion
    def version
      'driftbot'
    end
  end

  def setup
    Puppet::Util::Log.level = :warning
  end

  def main
    connections = UNIXSocket.for_fd($stdin.dup.tap { |io| io.autoclose = false }.fileno)
    $stdin.reopen(File::NULL)
    $stdout.reopen(File::NULL, 'w')
    Puppet::Resource::TypeCollection.prepend(FixedVersion)
    DriftbotCollection.install
    warm_up
    DriftbotSecrets.install
    DriftbotSteady.install(ENV.delete('DRIFTBOT_STEADY'))
    while (connection = accept(connections))
      Process.detach(fork { answer(connection) })
      connection.close
    end
  end

  private

  def accept(connections)
    connections.recv_io
  rescue SocketError, SystemCallError
    nil # driftbot has closed its end
  end

  def environment
    @environment ||= Puppet.lookup(:environments).get!(Puppet[:environment])
  end

  def warm_up
    manifest = File.join(Puppet[:vardir], 'warm_up.pp')
    File.write(manifest, WARM_UP)
    node = Puppet::Node.new('warm-up', environment: Puppet::Node::Environment.create(:driftbot_warm_up, [], manifest))
    serialize(Puppet.override(current_environment: node.environment) { Puppet::Parser::Compiler.compile(node) })
    environment.modules
    GC.start
  end

  def answer(connection)
    connection.binmode
    logs = []
    Puppet::Util::Log.close_all
    Puppet::Util::Log.newdestination(Puppet::Test::LogCollector.new(logs))
    reply = { version: Puppet.version }
    begin
      request = JSON.parse(connection.gets.force_encoding('UTF-8'), max_nesting: false)
      DriftbotSecrets.start(request['secret_hints'])
      Puppet::Util::Puppetdb.connection = connection
      compiled, reply[:collects_own] = compile(request)
      catalog = serialize(compiled)
      reply[:queried] = Puppet::Util::Puppetdb.queried
      reply[:modules] = environment.modules.to_h { |found| [found.name, found.path] }
      reply[:exports] = !Puppet[:storeconfigs] && logs.any? { |log| log.message.include?('storeconfigs') }
    rescue Exception => e # the repository's Ruby can raise anything, or call exit
      reply[:error] = e.message.dup.force_encoding('UTF-8').scrub
    end
    reply[:secrets] = DriftbotSecrets.to_h
    reply[:size] = catalog.to_s.bytesize
    connection.write(JSON.generate(reply), "\n", catalog)
    connection.flush
  ensure
    exit!(0)
  end

  def compile(request)
    name = request['name']
    values = { 'clientcert' => name, 'clientversion' => Puppet.version, 'clientnoop' => false }.merge(request['facts'])
    trusted = Puppet::Context::TrustedInformation.new('remote', name, request['extensions'] || {}, request['external'] || {})
    Puppet.override(trusted_information: trusted, current_environment: environment) do
      node = Puppet::Node.indirection.find(name, environment: environment, facts: Puppet::Node::Facts.new(name, values))
      raise Puppet::Error, "The ENC does not know #{name}, or failed" unless node

      node.environment = environment
      node.add_server_facts({ 'serverversion' => Puppet.version, 'servername' => 'localhost', 'serverip' => '127.0.0.1' }.merge(request['server_facts'] || {}))
      node.trusted_data = trusted.to_h
      DriftbotCollection.finish(environment.with_text_domain { Puppet::Parser::Compiler.compile(node) })
    end
  end

  # The same input gives the same bytes, which the cache of baselines relies on.
  def serialize(catalog)
    catalog.catalog_uuid = nil
    Puppet.override(rich_data: true, current_environment: catalog.environment_instance) { JSON.generate(catalog.to_data_hash, max_nesting: false) }
  rescue JSON::GeneratorError, EncodingError
    Puppet.override(rich_data: true, current_environment: catalog.environment_instance) { JSON.generate(as_text(catalog.to_data_hash), max_nesting: false) }
  end

  # JSON cannot hold a file that is not UTF-8, so that goes as Puppet's own Binary.
  def as_text(value)
    case value
    when Hash then value.transform_values { |inner| as_text(inner) }
    when Array then value.map { |inner| as_text(inner) }
    when String then value.dup.force_encoding('UTF-8').valid_encoding? ? value : { '__ptype' => 'Binary', '__pvalue' => [value].pack('m0') }
    else value
    end
  end
end
