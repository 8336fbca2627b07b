# WabashOS's gang scheduling: the cells of jobs take turns, each on all its cores (Pemberton, UC Berkeley 2022, §5.1.4.2).
base: wabashos-credit
cells: {policy: gang}
