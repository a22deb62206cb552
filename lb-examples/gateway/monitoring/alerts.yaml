groups:
  - name: evenkeel
    rules:
      - alert: EvenkeelPoolDown
        expr: evenkeel_pool_upstreams{state="available"} == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "Pool {{ $labels.pool }} has no available upstream."}
      - alert: EvenkeelServerErrors
        expr: >
          sum by (listener, route) (rate(evenkeel_http_requests_total{status="5xx"}[5m]))
          / sum by (listener, route) (rate(evenkeel_http_requests_total[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "Over 5% of the responses on route {{ $labels.route }} are 5xx."}
      - alert: EvenkeelUpstreamsOut
        expr: sum without (state) (evenkeel_pool_upstreams{state=~"unhealthy|ejected"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Pool {{ $labels.pool }} has upstreams out of rotation."}
      - alert: EvenkeelShedding
        expr: rate(evenkeel_pool_refusals_total{reason="busy"}[2m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Pool {{ $labels.pool }} is at its limit, and refuses requests."}
      - alert: EvenkeelOutOfBudget
        expr: increase(evenkeel_memory_refused_total[5m]) + increase(evenkeel_memory_aborted_total[5m]) > 0
        labels: {severity: warning}
        annotations: {summary: "The memory budget has turned requests away."}
      - alert: EvenkeelCertificateExpires
        expr: evenkeel_certificate_remaining_seconds < 7 * 86400
        labels: {severity: warning}
        annotations: {summary: "The certificate of {{ $labels.subject }} has under a week left."}
      - alert: EvenkeelAccessLogLosesLines
        expr: increase(evenkeel_access_log_dropped_total[10m]) > 0
        labels: {severity: warning}
        annotations: {summary: "The access log cannot keep up, or cannot be written."}
