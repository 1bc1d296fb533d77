# Tests for `promtool test rules`. In each test, server a has the problem and server b does not.
rule_files: [alerts.yml]
evaluation_interval: 15s

tests:
  - interval: 15s
    input_series:
      - { series: 'up{job="tickbox",instance="a"}', values: 1 0x10 }
      - { series: 'up{job="tickbox",instance="b"}', values: 1 0 0 1x8 }
    alert_rule_test:
      - { alertname: TickboxDown, eval_time: 30s, exp_alerts: [] }
      - alertname: TickboxDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: critical, job: tickbox, instance: a }
            exp_annotations: { summary: a does not answer. }

  - interval: 15s
    input_series:
      - { series: 'tickbox_tick_seconds_count{instance="a"}', values: 0+900x20 }
      - { series: 'tickbox_tick_seconds_count{instance="b"}', values: 0+1800x20 }
      - { series: 'tickbox_worker_load{instance="a",worker="0"}', values: 0x20 }
      - { series: 'tickbox_worker_load{instance="a",worker="1"}', values: 0x20 }
      - { series: 'tickbox_worker_load{instance="b",worker="0"}', values: 0x20 }
      - { series: 'tickbox_worker_load{instance="b",worker="1"}', values: 0x20 }
      - { series: 'tickbox_tick_rate_hertz{instance="a"}', values: 60x20 }
      - { series: 'tickbox_tick_rate_hertz{instance="b"}', values: 60x20 }
      - { series: 'process_start_time_seconds{instance="a"}', values: 0x20 }
      - { series: 'process_start_time_seconds{instance="b"}', values: 0x20 }
    alert_rule_test:
      - alertname: TickboxStalled
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations: { summary: "A thread of a has stopped ticking, or runs at under half speed." }

  - interval: 1m
    input_series:
      - { series: 'tickbox_refusals_total{instance="a",reason="load"}', values: 0 0 3 3 }
      - { series: 'tickbox_refusals_total{instance="b",reason="junk"}', values: 0+1000x3 }
    alert_rule_test:
      - alertname: TickboxTurningPlayersAway
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a, reason: load }
            exp_annotations: { summary: a refuses players at --max-load. }

  - interval: 1m
    input_series:
      - { series: 'tickbox_tick_lateness_seconds_bucket{instance="a",le="0.001"}', values: 0+3400x15 }
      - { series: 'tickbox_tick_lateness_seconds_bucket{instance="a",le="0.017"}', values: 0+3600x15 }
      - { series: 'tickbox_tick_lateness_seconds_bucket{instance="a",le="+Inf"}', values: 0+3600x15 }
      - { series: 'tickbox_tick_lateness_seconds_bucket{instance="b",le="0.001"}', values: 0+3590x15 }
      - { series: 'tickbox_tick_lateness_seconds_bucket{instance="b",le="0.017"}', values: 0+3600x15 }
      - { series: 'tickbox_tick_lateness_seconds_bucket{instance="b",le="+Inf"}', values: 0+3600x15 }
      - { series: 'tickbox_tick_rate_hertz{instance="a"}', values: 60x15 }
      - { series: 'tickbox_tick_rate_hertz{instance="b"}', values: 60x15 }
    alert_rule_test:
      - alertname: TickboxTicksLate
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: "Over 1% of ticks on a start half a tick late: it is short of CPU." }
