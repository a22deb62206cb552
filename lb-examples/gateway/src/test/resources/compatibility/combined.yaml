listeners: [{bind: "127.0.0.1:8080", pool: app}]
pools: {app: {upstreams: ["127.0.0.1:8001"]}}
access-log: {file: "-", format: combined}
