# Keeps two servers ready in the fleet of fleet.yaml, beyond those in use.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: switchback
spec:
  fleetName: switchback
  policy:
    # A List policy would count the free places of draining servers, and start none to replace them.
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 100
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 10
