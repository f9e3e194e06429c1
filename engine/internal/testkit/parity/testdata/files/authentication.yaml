apiVersion: apiserver.config.k8s.io/v1beta1
kind: AuthenticationConfiguration
jwt:
  - issuer:
      url: https://127.0.0.1:8443
      audiences: [kubernetes, dashboard]
      audienceMatchPolicy: MatchAny
    claimValidationRules:
      - claim: tenant
        requiredValue: example
    claimMappings:
      username:
        claim: sub
        prefix: "oidc:"
      groups:
        expression: claims.roles
      extra:
        - key: example.com/tenant
          valueExpression: claims.tenant
    userValidationRules:
      - expression: "!user.username.startsWith('system:')"
