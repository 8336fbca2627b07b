# The ordinary server under Linux's fair scheduler, which matters where several replicas compete for a core.
base: server-40
scheduler: {policy: fair, time_slice: null}
