# The conformance scenarios of what Dogged does not offer. The suite fails if one of them passes.
client:
  # A server's questions to the person.
  - elicitation-sep1034-client-defaults
  - sep-2322-client-request-state
  # Extensions of OAuth.
  - auth/client-credentials-jwt
  - auth/client-credentials-basic
  - auth/enterprise-managed-authorization
  - auth/dpop
  - auth/dpop-nonce
  - auth/wif-jwt-bearer
