profile::web::port: 8080
