# Keeps free places for two servers' worth of players in the fleet of fleet.yaml.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: switchback
spec:
  fleetName: switchback
  policy:
    type: List
    list:
      key: players
      bufferSize: 128
      minCapacity: 128
      maxCapacity: 6400 # 100 servers
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 10
