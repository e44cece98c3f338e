profile::database::version: "15.4"
profile::database::password: not-a-real-password
