# Finds a place for one player: on a server that is in use, and else on a new one.
#   kubectl create -f docker/allocation.yaml -o jsonpath='{.status.address}:{.status.ports[0].port}'
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: switchback
      gameServerState: Allocated
      lists:
        players:
          minAvailable: 1
    - matchLabels:
        agones.dev/fleet: switchback
      gameServerState: Ready
