# frozen_string_literal: true

# Facter's ec2, gce, az and cloud facts ask a metadata address, all through this one module.
# They would describe the machine that compiles, which is never the node.
require 'facter'

if defined?(Facter::Util::Resolvers::Http)
  %i[get_request put_request].each do |name|
    Facter::Util::Resolvers::Http.define_singleton_method(name) { |*| '' }
  end
end
