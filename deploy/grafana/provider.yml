# Tells Grafana to load the dashboard from its file.
apiVersion: 1
providers:
  - name: tickbox
    type: file
    options:
      path: /etc/grafana/dashboards
