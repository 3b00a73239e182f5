# An Agones fleet of servers. docs/guides/fleets.md has the steps, and the Secret that this needs.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: switchback
spec:
  replicas: 2 # to start with; the autoscaler then sets it
  scheduling: Packed
  # An update replaces no server in use. It labels them, and allocation.yaml passes over them.
  allocationOverflow:
    labels:
      switchback/draining: "true"
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      health:
        # Time to load the level: the server is healthy only once it ticks.
        initialDelaySeconds: 30
        periodSeconds: 2
        failureThreshold: 3
      lists:
        players:
          capacity: 64 # as SWITCHBACK_MAX_PLAYERS
      template:
        metadata:
          labels:
            app.kubernetes.io/name: switchback
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7778"
        spec:
          # Otherwise a Service named switchback would set SWITCHBACK_PORT to a URL.
          enableServiceLinks: false
          securityContext:
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: server
              image: registry.example.com/switchback:0.1.0
              env:
                - {name: SWITCHBACK_MAX_PLAYERS, value: "64"}
                - {name: SWITCHBACK_LEVEL, value: valley}
                - {name: SWITCHBACK_LOG_FORMAT, value: json}
                - {name: SWITCHBACK_HTTP, value: "0.0.0.0:7778"}
                - {name: SWITCHBACK_KEY_FILE, value: /secrets/server.key}
                - {name: SWITCHBACK_ADMIN_TOKEN_FILE, value: /secrets/admin-token}
              # No limit on CPU, since a throttled tick is a late one. A server takes a thread for
              # each 250 vehicles, up to the node's cores, so raise the request with the players.
              resources:
                requests: {cpu: 250m, memory: 256Mi}
                limits: {memory: 512Mi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: state, mountPath: /data}
                - {name: secrets, mountPath: /secrets, readOnly: true}
          volumes:
            - name: state
              emptyDir: {sizeLimit: 1Gi}
            - name: secrets
              secret: {secretName: switchback, defaultMode: 0440}
