# All that the discovery needs, for the service account "evenkeel" in the namespace "shop".
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: watch-endpoints, namespace: shop}
rules:
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: watch-endpoints, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: watch-endpoints}
subjects:
  - {kind: ServiceAccount, name: evenkeel, namespace: shop}
