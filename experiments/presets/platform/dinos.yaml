# DiNOS: one operating system over a rack, with a controller and replicated page tables
# (Hunhoff, CU Boulder 2025, §6.4). DiNOS* sets `host_choice.policy`.
base: ideal
rack: {policy: rack_wide}
rack_controller: {enabled: true}
page_tables: {enabled: true}
