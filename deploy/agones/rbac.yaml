# Lets a backend's pods reserve matches. Give them `serviceAccountName: tickbox-backend`, in the Fleet's namespace.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: tickbox-backend
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: tickbox-allocator
rules:
  - apiGroups: [allocation.agones.dev]
    resources: [gameserverallocations]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: tickbox-backend
subjects:
  - { kind: ServiceAccount, name: tickbox-backend }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: tickbox-allocator }
