# SocialNet beside MLTrain, which keeps every core of 14 servers busy. With `hardware.memory: 32 GB`, each
# virtual machine has a server to itself.
base: smartoclock-socialnet
background:
  mltrain:
    threads: 896
    replicas: 14
    steps: [{compute: {uniform: [10 s, 30 s]}}]  # assumed: a round's length
