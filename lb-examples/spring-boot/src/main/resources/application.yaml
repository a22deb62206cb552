server:
  address: 127.0.0.1
  port: 8081

evenkeel:
  pools:
    orders:
      upstreams: ["127.0.0.1:8001", "127.0.0.1:8002"]
      health-path: /
    catalog:
      upstreams: ["127.0.0.1:8003"]
      balancer: round-robin
  proxy:
    port: 8080
    routes:
      - {path-prefix: /orders, pool: orders}
      - {path-prefix: /catalog, pool: catalog}

management:
  endpoints.web.exposure.include: health, metrics
  # The details name the upstreams. Reconsider this if the server leaves loopback.
  endpoint.health.show-details: always
  endpoint.health.probes.enabled: true
