# Nephele's plainest baseline: a call that fails starts again from the beginning.
base: ideal
calls: {enabled: true, retries: 100}  # assumed: the source restarts a job until it ends
