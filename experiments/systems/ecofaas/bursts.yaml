name: EcoFaaS and its baselines under bursts
description: A stand-in for the twelve most popular functions of an Azure trace. Popularity follows Zipf's law, from the shortest.
base: ecofaas/poisson
hardware: {nodes: 5}
workload:
  arrivals:
    process: bursty  # assumed, with the default bursts
    peaks: staggered
    rate: 375/s  # published: 50 to 100 requests/s for each node (§10.7.1)
  duration: 150 s
  mix: {LRServ: 27720, WebServ: 13860, ImgProc: 9240, eBank: 6930, eBook: 5544, RNNServ: 4620, CNNServ: 3960, DataAn: 3465, MLTune: 3080, VidProc: 2772, MLTrain: 2520, VidAn: 2310}
sweep: null
