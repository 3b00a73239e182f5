# Finds a place for one player, on a server that matches the first selector that any does.
#   kubectl create -f docker/allocation.yaml -o jsonpath='{.status.address}:{.status.ports[0].port}'
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    # In use, with room, and not left over from before an update.
    - matchLabels:
        agones.dev/fleet: switchback
      matchExpressions:
        - {key: switchback/draining, operator: DoesNotExist}
      gameServerState: Allocated
      lists:
        players:
          minAvailable: 1
    # Not yet in use.
    - matchLabels:
        agones.dev/fleet: switchback
      gameServerState: Ready
    # Any with room, rather than turn a player away while new servers start.
    - matchLabels:
        agones.dev/fleet: switchback
      gameServerState: Allocated
      lists:
        players:
          minAvailable: 1
