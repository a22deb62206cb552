server: {address: 127.0.0.1, port: 0}
eureka:
  instance: {hostname: 127.0.0.1}
  client:
    register-with-eureka: false
    fetch-registry: false
    # Naming its own host leaves it no peer to copy changes to.
    service-url: {defaultZone: "http://127.0.0.1:0/eureka/"}
  server: {use-read-only-response-cache: false, wait-time-in-ms-when-sync-empty: 0}
