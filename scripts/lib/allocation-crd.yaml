# For check-manifests. Agones serves GameServerAllocation from its own code and has no schema for it,
# so this one is ours: the selectors' fields, as in Agones' pkg/apis/allocation/v1.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gameserverallocations.allocation.agones.dev
spec:
  group: allocation.agones.dev
  names: {kind: GameServerAllocation, plural: gameserverallocations}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                selectors:
                  type: array
                  items:
                    type: object
                    properties:
                      matchLabels: {type: object, additionalProperties: {type: string}}
                      matchExpressions:
                        type: array
                        items:
                          type: object
                          required: [key, operator]
                          properties:
                            key: {type: string}
                            operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                            values: {type: array, items: {type: string}}
                      gameServerState: {type: string, enum: [Ready, Allocated]}
                      lists:
                        type: object
                        additionalProperties:
                          type: object
                          properties:
                            containsValue: {type: string}
                            minAvailable: {type: integer, minimum: 0}
                            maxAvailable: {type: integer, minimum: 0}
