# DiNOS* with a constraint solver that also keeps a process together (Hunhoff, CU Boulder 2025, §6.7.2.3).
base: dinos
host_choice: {policy: together}
rack_controller:
  decide: 5 ms  # assumed: the source asks for milliseconds
