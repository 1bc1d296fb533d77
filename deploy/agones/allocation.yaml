# Books one match: on a server in use that has room, or else on an empty one.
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
  priorities: # the fullest first, so that the others can empty
    - { type: Counter, key: matches, order: Ascending }
  counters:
    matches: { action: Increment, amount: 1 }
