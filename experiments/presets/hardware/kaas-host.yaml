# An EC2 p3.8xlarge under Ray: 32 vCPUs and four V100s (Pemberton, UC Berkeley 2022, §5.2.4.1).
cores: 32
gpu:
  enabled: true
  count: 4
  dispatch: 1 ms  # assumed: Ray's dispatch of a task
