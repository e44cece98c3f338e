# frozen_string_literal: true

# Gives both revisions the same time and the same random numbers, so that a template which writes them is no difference.
#
# The clock stands still only in a template and for Puppet's Timestamp. A Hiera backend needs the real one to sign its requests.
module DriftbotSteady
  class << self
    attr_accessor :moment, :seed, :in_template

    def install(setting)
      nanoseconds, self.seed = setting.to_s.split.map(&:to_i)
      return unless seed

      self.moment = Time.at(0, nanoseconds, :nsec)
      Time.singleton_class.prepend(Clock)
      Puppet::Pops::Time::Timestamp.singleton_class.prepend(Timestamp)
      Puppet::Parser::TemplateWrapper.prepend(Template)
    end
  end

  module Clock
    def now(**zone)
      DriftbotSteady.in_template && zone.empty? ? DriftbotSteady.moment.dup : super
    end

    def new(*parts, **zone)
      DriftbotSteady.in_template && parts.empty? && zone.empty? ? DriftbotSteady.moment.dup : super
    end
  end

  module Timestamp
    def now
      from_time(DriftbotSteady.moment)
    end
  end

  module Template
    def result(*)
      was_in_template = DriftbotSteady.in_template
      DriftbotSteady.in_template = true
      srand(DriftbotSteady.seed) unless was_in_template
      super
    ensure
      DriftbotSteady.in_template = was_in_template
      srand unless was_in_template
    end
  end
end
