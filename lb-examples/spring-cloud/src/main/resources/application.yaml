server: {address: 127.0.0.1, port: 8080}
spring:
  cloud:
    gateway.server.webflux.routes:
      - {id: orders, uri: "lb://orders", predicates: ["Path=/**"]}
    discovery.client.simple.instances.orders:
      - uri: http://127.0.0.1:8001
      - uri: http://127.0.0.1:8002
