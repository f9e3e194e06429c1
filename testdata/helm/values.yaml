version: v1.31.4
audit: false
args:
  feature-gates: ValidatingAdmissionPolicy=true
