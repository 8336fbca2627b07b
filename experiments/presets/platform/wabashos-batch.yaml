# WabashOS with the least noise: each job's cell has cores of its own (Pemberton, UC Berkeley 2022, §5.1.3.1).
base: wabashos-credit
cells: {policy: batch}
