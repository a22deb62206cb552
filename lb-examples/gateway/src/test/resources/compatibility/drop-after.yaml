listeners:
  - {bind: "127.0.0.1:8080", pool: app}
pools:
  app:
    discovery: {dns: "app.test:8001", drop-after: 2m}
