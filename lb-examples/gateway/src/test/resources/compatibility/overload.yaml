listeners:
  - bind: 127.0.0.1:8080
    pool: app
    routes:
      - {match: {path-prefix: /search}, pool: app, idempotent: true, priority: -2, hedge: {budget: 0.1, after: 200ms}}
      - {match: {path-prefix: /poll}, pool: app, hedge: off}
pools:
  app:
    upstreams: ["127.0.0.1:8001", "127.0.0.1:8002"]
    balancer: adaptive
    hedge: {}
    max-in-flight: adaptive
