# Reserves one match. It prefers a server that is in use and has room, and otherwise takes an empty one.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  selectors:
    - gameServerState: Allocated
      matchLabels:
        agones.dev/fleet: tickbox
      matchExpressions:
        - { key: tickbox/retiring, operator: DoesNotExist }
      counters:
        matches: { minAvailable: 1 }
    - gameServerState: Ready
      matchLabels:
        agones.dev/fleet: tickbox
      counters:
        matches: { minAvailable: 1 }
  priorities: # prefer the fullest server, so that the others can empty
    - { type: Counter, key: matches, order: Ascending }
  counters:
    matches: { action: Increment, amount: 1 }
