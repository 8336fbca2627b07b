# A what-if that nobody has measured: the same rack with CXL between its hosts.
base: dinos-rack
numa:
  remote_miss: 325 ns  # assumed: the middle of 250 to 400 ns
  remote_line: 325 ns  # assumed: likewise
