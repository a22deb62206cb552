listeners:
  - {bind: "127.0.0.1:8080", pool: app}
  - {bind: "127.0.0.1:8081", protocol: tcp, pool: app}
pools:
  app:
    upstreams: ["127.0.0.1:8001"]
    discovery: {dns: "app.test:8001"}
    health-check: {path: /health}
admin: {bind: "127.0.0.1:9901"}
