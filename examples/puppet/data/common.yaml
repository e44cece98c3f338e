lookup_options:
  profile::database::password: {convert_to: Sensitive}
