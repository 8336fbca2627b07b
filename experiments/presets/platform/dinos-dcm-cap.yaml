# DiNOS* with a constraint solver that balances the hosts (Hunhoff, CU Boulder 2025, §6.7.2.3).
base: dinos
host_choice: {policy: least_loaded}
rack_controller:
  decide: 5 ms  # assumed: the source asks for milliseconds
