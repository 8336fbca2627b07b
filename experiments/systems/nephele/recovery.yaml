name: One recovery of more and more pages
base: commit.yaml
platform:
  failures: {enabled: true, outages: [{node: 0, at: 30 s, lasts: 1 ns}]}
