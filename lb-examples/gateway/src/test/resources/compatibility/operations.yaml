handover-socket: handover.sock
listeners: [{bind: "127.0.0.1:8080", pool: app}]
pools: {app: {upstreams: ["http://127.0.0.1:8001"]}}
access-log: {file: "-", format: json, fields: [status, header.x-team]}
