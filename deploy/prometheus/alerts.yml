# Alerts for servers that Prometheus scrapes as the job "tickbox".
groups:
  - name: tickbox
    rules:
      - alert: TickboxDown
        expr: up{job="tickbox"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: TickboxStalled
        # Each thread should tick at the game's rate, so a stuck thread lowers the total by one whole tick rate.
        expr: >
          count without (worker) (tickbox_worker_load) - rate(tickbox_tick_seconds_count[1m]) / tickbox_tick_rate_hertz
          > 0.5 and time() - process_start_time_seconds > 60
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "A thread of {{ $labels.instance }} has stopped ticking, or runs at under half speed."

      - alert: TickboxRestarting
        expr: changes(process_start_time_seconds{job="tickbox"}[15m]) > 2
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} keeps restarting."

      - alert: TickboxTurningPlayersAway
        expr: increase(tickbox_refusals_total{reason=~"clients|matches|load"}[5m]) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} refuses players at --max-{{ $labels.reason }}."

      - alert: TickboxCannotStoreResults
        expr: increase(tickbox_store_failures_total[2m]) > 0 or increase(tickbox_results_dropped_total[10m]) > 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot write results: its disk may be full."

      - alert: TickboxTicksLate
        expr: histogram_quantile(0.99, rate(tickbox_tick_lateness_seconds_bucket[5m])) > 0.5 / tickbox_tick_rate_hertz
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Over 1% of ticks on {{ $labels.instance }} start half a tick late: it is short of CPU."

      - alert: TickboxThreadBusy
        expr: avg_over_time(tickbox_worker_load[5m]) > 0.7
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Thread {{ $labels.worker }} of {{ $labels.instance }} is over 70% busy."

      - alert: TickboxNearlyFull
        expr: >
          (tickbox_players + tickbox_spectators) / tickbox_max_clients > 0.9
          or tickbox_matches / tickbox_max_matches > 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is past 90% of its limit of clients or matches."

      - alert: TickboxLosingSnapshots
        # Needs a minimum of players, or one bad connection could fire the alert.
        expr: >
          rate(tickbox_snapshots_lost_total[5m]) / rate(tickbox_snapshots_sent_total[5m]) > 0.05
          and tickbox_players >= 16
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Over 5% of the snapshots of {{ $labels.instance }} are lost."

      - alert: TickboxRefusingTokens
        expr: >
          sum without (reason) (rate(tickbox_refusals_total{reason=~"token_invalid|token_expired"}[5m]))
          > rate(tickbox_joins_total[5m])
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} refuses more tokens than it admits: check the backend's secret and clock."
