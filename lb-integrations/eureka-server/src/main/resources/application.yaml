server: {address: 127.0.0.1, port: 0}
eureka:
  instance: {hostname: 127.0.0.1}
  client:
    register-with-eureka: false
    fetch-registry: false
    # It would otherwise copy each change to a peer on port 8761.
    service-url: {defaultZone: ""}
  server: {use-read-only-response-cache: false, wait-time-in-ms-when-sync-empty: 0}
