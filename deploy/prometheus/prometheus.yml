# Scrapes the compose file's server. The alerts and the dashboard expect the job name "tickbox".
global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: tickbox
    static_configs:
      - targets: ["tickbox:7780"]
