# Keeps two empty servers ready. It counts servers instead of free match slots, because the free slots of a retiring
# server cannot be allocated.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: tickbox
spec:
  fleetName: tickbox
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 20
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 10
