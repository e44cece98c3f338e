# frozen_string_literal: true

require 'set'

# Gathers what may be secret among the values that a compile looks up or assigns. A catalog
# holds such a value in a title or a file's text, where nothing says what it was called.
module DriftbotSecrets
  class << self
    # hints matches some key of every value that its name can make a secret.
    def start(hints)
      @hints = Regexp.new(hints, Regexp::IGNORECASE)
      @hinted = Hash.new { |known, key| known[key] = @hints.match?(key) }
      @named = Set.new
      @marked = Set.new
    end

    def to_h
      { named: @named.to_a.map { |keys, value| { keys: keys, value: value } }, marked: @marked.to_a }
    end

    def note(name, value)
      walk([name.to_s], value, false) if @hints
    end

    def mark(value)
      walk([], value, true) if @hints
    end

    private

    def walk(keys, value, marked)
      case value
      when Hash
        value.each { |key, child| walk(keys + [key == 'value' && value['name'].is_a?(String) ? value['name'] : key.to_s], child, marked) }
      when Array
        value.each { |child| walk(keys, child, marked) }
      when Puppet::Pops::Types::PSensitiveType::Sensitive
        walk(keys, value.unwrap, true)
      when String, Integer
        @marked << text(value) if marked
        @named << [keys.map { |key| text(key) }, text(value)] if keys.any? { |key| @hinted[text(key)] }
      end
    end

    def text(value)
      string = value.to_s
      string.ascii_only? ? string : string.dup.force_encoding('UTF-8').scrub
    end
  end

  # Every lookup passes here, whatever its layer and its backend.
  module Lookups
    def lookup(key, *)
      super.tap { |value| DriftbotSecrets.note(key, value) }
    end
  end

  # Variables include class parameters, facts and what the ENC sets.
  module Variables
    def setvar(name, value, *)
      DriftbotSecrets.note(name, value)
      super
    end
  end

  # What eyaml decrypts is secret under any name.
  module Decryptions
    def to_plain_text
      super.tap { |text| DriftbotSecrets.mark(text) }
    end
  end

  def self.install
    Puppet::Pops::Lookup::LookupAdapter.prepend(Lookups)
    Puppet::Parser::Scope.prepend(Variables)
    return unless Puppet.features.hiera_eyaml?

    require 'hiera/backend/eyaml/parser/encrypted_tokens'
    Hiera::Backend::Eyaml::Parser::EncToken.prepend(Decryptions)
  end
end
