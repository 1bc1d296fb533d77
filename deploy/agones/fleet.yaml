# Servers that each host up to 32 matches on two threads. docs/agones.md has the steps.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tickbox
spec:
  # No `replicas`: autoscaler.yaml sets it, and a number here would undo that each time this file is applied.
  scheduling: Packed
  # Labels the old servers that are still in use after an update, so that allocation.yaml skips them and they empty.
  allocationOverflow:
    labels:
      tickbox/retiring: "true"
  template:
    spec:
      ports: # one for each thread, in order; clients connect to any
        - { name: udp-0, portPolicy: Dynamic, protocol: UDP, containerPort: 7777 }
        - { name: udp-1, portPolicy: Dynamic, protocol: UDP, containerPort: 7778 }
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      counters:
        matches: { count: 0, capacity: 32 }
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7780"
        spec:
          # Otherwise a Service named tickbox would set TICKBOX_PORT to tcp://..., and the server would not start.
          enableServiceLinks: false
          terminationGracePeriodSeconds: 150 # must be longer than TICKBOX_DRAIN_TIMEOUT
          containers:
            - name: tickbox
              image: registry.example.com/tickbox:0.1.0
              args: [serve, coins]
              env:
                - { name: TICKBOX_THREADS, value: "2" }
                - { name: TICKBOX_DRAIN_TIMEOUT, value: "120" }
                - { name: TICKBOX_SECRET_FILE, value: /run/secrets/tickbox/secret }
                - { name: TICKBOX_ADMIN_TOKEN_FILE, value: /run/secrets/tickbox/admin-token }
                - { name: TICKBOX_KEY_FILE, value: /run/secrets/tickbox/server.key }
                - { name: TICKBOX_PUBLIC_METRICS, value: "true" } # the HTTP port is inside the cluster only
              volumeMounts:
                - { name: secrets, mountPath: /run/secrets/tickbox, readOnly: true }
              resources: # no CPU limit, because throttling makes ticks late
                requests: { cpu: "2", memory: 256Mi }
                limits: { memory: 1Gi }
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
                seccompProfile: { type: RuntimeDefault }
          volumes:
            - name: secrets
              secret: { secretName: tickbox }
