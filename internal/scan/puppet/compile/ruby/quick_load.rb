# frozen_string_literal: true

# Puppet's autoloader adds each file to $LOADED_FEATURES by hand, after which Ruby 3.1 resolves the path of
# every loaded file again. `require` keeps that list at no such cost, so Puppet's own files are loaded with it.
module DriftbotQuickLoad
  OWN = File.join(File.dirname(Puppet.method(:version).source_location.first), '')

  def load_file(name, env)
    file = get_file(name.to_s, env)
    return super unless file&.start_with?(OWN) && !$LOADED_FEATURES.include?(file)

    loaded[cleanpath(name).chomp('.rb')] = [file, File.mtime(file)]
    require(file) || super
  end
end

Puppet::Util::Autoload.singleton_class.prepend(DriftbotQuickLoad) if RUBY_VERSION.start_with?('3.1.')
